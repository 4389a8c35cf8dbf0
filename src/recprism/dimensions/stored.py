"""A model's file with the parts that may lie beside its weights: a lens and the items' labels."""

from pathlib import Path

from recprism.dimensions.coded_model import CodedModel
from recprism.items.labels import ItemLabels
from recprism.lenses.lens import Lens
from recprism.models.storage import TrainedModel, read_model_file, write_model_file


def write_parts(path: Path, *parts: TrainedModel | ItemLabels | Lens | None) -> None:
    contents = [part.to_contents() for part in parts if part]
    header, arrays = (
        {k: v for each in side for k, v in each.items()} for side in zip(*contents, strict=True)
    )
    write_model_file(path, header, arrays)


def read_coded(path: Path, device: str = "cpu") -> CodedModel:
    header, arrays = read_model_file(path)
    trained = TrainedModel.from_contents(header, arrays, device)
    return CodedModel(trained, Lens.from_contents(header, arrays))
