"""Writes config.md from the classes that check a config: `python docs/config_reference.py`."""

import json
from pathlib import Path

from pydantic_core import to_jsonable_python

from recprism.datasets.settings import ColumnSettings, DatasetSettings, InteractionFiles
from recprism.dimensions.settings import SteeringSettings
from recprism.factors.settings import FactorSettings
from recprism.lenses.settings import LensSettings
from recprism.models.base import model_class
from recprism.models.space import Choice, search_space
from recprism.models.table import MODELS
from recprism.reading.settings import FileSettings
from recprism.settings import Settings
from recprism.study.config import ClusterSettings, StudyMeasures, StudySettings
from recprism.study.model_entries import ModelEntry
from recprism.tuning.settings import TuningSettings

PAGE = Path(__file__).with_name("config.md")
INTRODUCTION = """\
# Config reference

A study is one YAML file, and only `datasets` and `models` are required. Paths are relative to the
folder where you run. Unknown keys are refused. `python docs/config_reference.py` writes this page.
"""
BLOCKS = {
    "Study": StudySettings,
    "`datasets.<name>`": DatasetSettings,
    "`datasets.<name>.columns`": ColumnSettings,
    "A file with reading settings": FileSettings,
    "Interactions in three files": InteractionFiles,
    "`datasets.<name>.factors`": FactorSettings,
    "`tuning`": TuningSettings,
    "`measures`": StudyMeasures,
    "`cluster`": ClusterSettings,
    "`steering`": SteeringSettings,
    "`models.<name>`": ModelEntry,
    "`models.<name>.lens`": LensSettings,
}


def meaning(block, name):
    """A setting that a subclass redeclares keeps its parent's description."""
    fields = (getattr(parent, "model_fields", {}).get(name) for parent in block.__mro__)
    text = next(field.description for field in fields if field and field.description)
    return " ".join(text.split()).replace("|", "\\|")


def default(block, name):
    field = block.model_fields[name]
    if searched := search_space(block).get(name):
        if isinstance(searched, Choice):
            values = ", ".join(map(str, searched.values))
        else:
            values = f"{searched.low:.3g} to {searched.high:.3g}{', log' * searched.log}"
        return f"`{field.default}`; tuned: {values}"
    value = None if field.is_required() else field.get_default(call_default_factory=True)
    if value in (None, {}, []) or isinstance(value, Settings) or name == "metrics":
        return ""
    return f"`{json.dumps(to_jsonable_python(value))}`".replace('"', "")


def table(heading, block):
    rows = (
        f"| `{field.alias or name}` | {default(block, name)} | {meaning(block, name)} |\n"
        for name, field in block.model_fields.items()
    )
    return f"\n{heading}\n\n| Key | Default | Meaning |\n|---|---|---|\n{''.join(rows)}"


def page():
    models = {name: model_class(path).Settings for name, path in MODELS.items()}
    return "".join(
        [
            INTRODUCTION,
            *(table(f"## {heading}", block) for heading, block in BLOCKS.items()),
            "\n## Models\n\n`recprism.fit` takes the default of a setting that is left out. "
            "A study and `recprism.tune` search those marked as tuned, and choose `epochs` by "
            "early stopping.\n"
            "A value fixes a setting, and a list or a range replaces its search: "
            "see [Choosing settings](models.md#choosing-settings).\n",
            *(
                table(f"### `{name}`", block)
                for name, block in models.items()
                if block.model_fields
            ),
        ]
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
