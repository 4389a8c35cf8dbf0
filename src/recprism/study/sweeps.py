"""`sweep:` turns one entry under `models:` into an entry for each value of a setting."""

import re
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from recprism.errors import InputError
from recprism.study.model_entries import ModelEntry, make_recipe


@dataclass(frozen=True)
class SweepPoint:
    entry: str
    """The config's entry that this one was made from: the swept one, or a lens of it."""
    setting: str
    value: Any


class SweptEntry(ModelEntry):
    point: SweepPoint = Field(exclude=True)


def expand_sweeps(entries: dict[str, ModelEntry], dataset: str) -> dict[str, ModelEntry]:
    """`betavae` with `sweep: {beta: [1, 2]}` becomes `betavae-beta-1` and `betavae-beta-2`.

    A lens of a swept entry is repeated in the same way. The values are checked on `dataset`.
    """
    expanded: dict[str, ModelEntry] = {}
    for name, entry in entries.items():
        swept = entries.get(entry.of or name)
        if not swept or swept.sweep is None or swept.lens or swept.of:
            expanded[name] = entry
            continue
        setting, values = _checked_sweep(entry.of or name, swept, dataset)
        for ending, value in values.items():
            if name + ending in (*entries, *expanded):
                raise InputError(f"models.{name}{ending}: the sweep of {name} needs this name.")
            if entry.of:
                changes: dict[str, Any] = {"of": entry.of + ending}
            else:
                kind = None if entry.class_ else entry.model or name
                changes = {"model": kind, "sweep": None, setting: value}
            point = SweepPoint(name, setting, value)
            fields = entry.model_dump(by_alias=True) | changes | {"point": point}
            expanded[name + ending] = SweptEntry(**fields)
    return expanded


def _checked_sweep(name: str, entry: ModelEntry, dataset: str) -> tuple[str, dict[str, Any]]:
    """The setting, and its distinct values by the endings of their entries' names."""
    key, sweep = f"models.{name}.sweep", entry.sweep or {}
    if len(sweep) != 1:
        raise InputError(f"{key}: name one setting and its values, as in {{beta: [1, 2, 4]}}.")
    [(setting, given)] = sweep.items()
    if any(setting in block for block in (entry.model_extra or {}, *entry.per_dataset.values())):
        raise InputError(f"{key}.{setting}: the entry also sets {setting}. Keep one of the two.")
    if not given or any(isinstance(value, list | dict) for value in given):
        raise InputError(f"{key}.{setting}: give a list of single values, such as [1, 2, 4].")
    if setting in ModelEntry().model_dump(by_alias=True):
        raise InputError(f"{key}.{setting}: only a hyperparameter can be swept.")
    values: dict[str, Any] = {}
    for each in given:
        alone = entry.model_copy(update={setting: each})
        value = make_recipe(name, alone, dataset, {}).fixed[setting]
        ending = re.sub(r"[^\w.+-]", "_", f"-{setting}-{value_text(value)}")
        if values.setdefault(ending, value) != value:
            raise InputError(f"{key}.{setting}: two values would both be named {name}{ending}.")
    return setting, values


def value_text(value: Any) -> str:
    """As a config has it: 2 and not 2.0, true and not True."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).lower() if isinstance(value, bool) else str(value)
