"""Factors from interactions and tags, for use outside a study."""

import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import pandas as pd
from pydantic import ValidationError

from recprism.datasets import stages
from recprism.datasets.plan import DatasetPlan
from recprism.datasets.settings import DatasetSettings
from recprism.errors import InputError
from recprism.factors.settings import FactorSettings
from recprism.factors.users import factors_from_tags
from recprism.interactions.matrices import encode, indicator
from recprism.messages import describe

Data: TypeAlias = pd.DataFrame | str | os.PathLike[str]


def make_factors(interactions: Data, tags: Data, seed: int = 0, **settings: Any) -> pd.DataFrame:
    """Which user has which factor: a frame of booleans indexed by user id, as text.

    `interactions` holds the histories that the codes were made from, and `tags` item and tag.
    `settings` are a dataset's keys (`min_rating`, `columns`, `drop_tags` …) and those of its
    `factors` (`clusters`, `min_share` …). `attrs["factors"]` lists each candidate's tags and fate.
    """
    with TemporaryDirectory(prefix="recprism-") as folder:
        try:
            paths = _as_file(interactions, folder, "interactions"), _as_file(tags, folder, "tags")
            plan = DatasetPlan(_dataset(*paths, settings))
            pairs, _ = stages.filter_rows(plan, *stages.load_rows(plan))
            (users, rows), (items, columns) = encode(pairs["user"]), encode(pairs["item"])
            metadata = stages.load_items(plan, pairs)
        except InputError as error:
            message = str(error).replace(f"{folder}/", "the frame of ")
            raise InputError(message.replace(".frame.parquet", "")) from None
    history = indicator(rows, columns, (len(users), len(items)))
    factors = factors_from_tags(
        history, users.to_pylist(), items.to_pylist(), metadata.tags, plan.settings.factors, seed
    )
    if factors.report["reason"]:
        raise InputError(f"There are no factors: {factors.report['reason']}.")
    frame = factors.table.to_pandas().set_index("user")
    frame.attrs["factors"] = factors.report["factors"]
    return frame


def _dataset(interactions: Path, tags: Path, settings: dict[str, Any]) -> DatasetSettings:
    own = {key: value for key, value in settings.items() if key in FactorSettings.model_fields}
    rest = {key: value for key, value in settings.items() if key not in own}
    try:
        return DatasetSettings(interactions=interactions, tags=tags, **{"factors": own} | rest)
    except ValidationError as error:
        raise InputError(describe(error, DatasetSettings)) from None


def _as_file(data: Data, folder: str, name: str) -> Path:
    """A frame goes through a file, so that it is understood exactly as in a study."""
    if not isinstance(data, pd.DataFrame):
        return Path(data)
    frame = data.reset_index(drop=not any(data.index.names), allow_duplicates=True)
    frame = frame.rename(columns=str)
    frame = frame.loc[:, ~frame.columns.duplicated()]
    for column in frame.columns[frame.dtypes.map(str) == "object"]:  # it may mix types
        frame[column] = frame[column].map(_as_text, na_action="ignore").astype("string")
    path = Path(folder) / f"{name}.frame.parquet"
    frame.to_parquet(path, index=False)
    return path


def _as_text(cell: object) -> str:
    if isinstance(cell, Iterable) and not isinstance(cell, str):
        return str([str(tag) for tag in cell])
    return str(cell)
