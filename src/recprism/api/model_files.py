"""A model with all that it needs outside a study, in one file or in a study's folders."""

import os
from pathlib import Path

import pyarrow as pa

from recprism.errors import InputError
from recprism.factors.items import factors_of_seen_items
from recprism.factors.settings import FactorSettings
from recprism.files import read_indexed, read_parquet
from recprism.items.labels import ItemLabels
from recprism.messages import as_list
from recprism.models.storage import TrainedModel

_FOLDERS_ABOVE_A_MODEL = 4  # in a study: runs, dataset, model and seed


def model_path(run: str | os.PathLike[str]) -> Path:
    path = Path(run).expanduser()
    if path.is_dir() and not (path / "model.npz").exists():
        patterns = (f"{'*/' * depth}model.npz" for depth in range(1, _FOLDERS_ABOVE_A_MODEL + 1))
        if runs := sorted(str(file.parent) for each in patterns for file in path.glob(each)):
            raise InputError(f"Name one run within {path}, such as:{as_list(runs)}")
    path = path / "model.npz" if path.is_dir() else path
    if not path.exists():
        raise InputError(
            f"{path} does not exist. Give a saved model, or a folder such as "
            "results/demo/runs/films/ama/41."
        )
    return path


def labels_of_run(path: Path, trained: TrainedModel) -> ItemLabels:
    """From the data of the study that a model's file lies in; empty if it lies in none."""
    run = path.resolve().parent
    dataset = run.parent.parent
    data = dataset.parent.parent / "data" / dataset.name
    titles, tags = (_read_or_empty(data / f"{kind}s.parquet", kind) for kind in ("title", "tag"))
    if (stored := data / run.name / "item_factors.parquet").exists():
        factors = read_indexed(stored)
    else:  # a study of ranking metrics alone makes no factors
        seed = trained.model.seed
        factors = factors_of_seen_items(
            trained.history, trained.items, tags, FactorSettings(), seed
        )
    return ItemLabels.of(trained.items, titles, tags, factors)


def _read_or_empty(path: Path, column: str) -> pa.Table:
    if path.exists():
        return read_parquet(path)
    return pa.schema({"item": pa.string(), column: pa.string()}).empty_table()
