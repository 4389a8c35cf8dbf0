"""A dataset in memory: read, filtered and ready to be split."""

import os
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import pandas as pd
import pyarrow as pa
from scipy.sparse import sparray, spmatrix

from recprism.api.split import Split, changed_plan
from recprism.datasets import stages
from recprism.datasets.demo import DEMO_SHAPES, write_demo
from recprism.datasets.describing import describe_items, describe_rows
from recprism.datasets.download import download
from recprism.datasets.plan import DatasetPlan
from recprism.datasets.settings import DatasetSettings
from recprism.factors.settings import FactorSettings
from recprism.interactions.matrices import SplitMatrices
from recprism.interactions.split_settings import SplitMethod
from recprism.items.metadata import ItemMetadata
from recprism.messages import checked
from recprism.settings import checked_seed

type Data = pd.DataFrame | pd.Series | dict[Any, Any] | str | os.PathLike[str]
_THREADS = 2


class Dataset:
    """Interactions after filtering, with the tags and titles of their items.

    `interactions` is a data frame, a file or a SciPy matrix of users × items. `source` names a
    known dataset instead, which is downloaded unless `path` is your copy. Any other key of a
    config's dataset is a keyword too.
    """

    def __init__(
        self,
        interactions: Data | sparray | spmatrix | None = None,
        tags: Data | None = None,
        *,
        titles: Data | None = None,
        source: str | None = None,
        path: str | os.PathLike[str] | None = None,
        min_rating: float | None = None,
        min_user_interactions: int = 1,
        min_item_interactions: int = 1,
        **settings: Any,
    ) -> None:
        given = settings | {
            "interactions": interactions,
            "tags": tags,
            "titles": titles,
            "source": source,
            "path": path,
            "min_rating": min_rating,
            "min_user_interactions": min_user_interactions,
            "min_item_interactions": min_item_interactions,
        }
        values = {key: _as_it_is_now(value) for key, value in given.items() if value is not None}
        self._locate(checked(DatasetSettings, values))
        self.fetch()
        _ = self.metadata  # so that a mistake shows on the line that made it

    @classmethod
    def unread(cls, settings: DatasetSettings) -> Self:
        """A dataset that fetches nothing, and runs each stage when it is first needed."""
        dataset = cls.__new__(cls)
        dataset._locate(settings)
        return dataset

    def _locate(self, settings: DatasetSettings) -> None:
        generated = Path()
        if (demo := settings.source) in DEMO_SHAPES:
            self._scratch = TemporaryDirectory(prefix="recprism-")
            generated = Path(self._scratch.name)
            write_demo(demo, generated / demo / "ratings.csv", generated / demo / "items.csv")
        self.plan = DatasetPlan(settings, generated)
        self._by_reading: dict[str, tuple[pa.Table, stages.Summary, stages.Summary]] = {}

    def fetch(self) -> None:
        """Download the files that are missing."""
        for path, origin in self.plan.downloads.items():
            download(Path(path), **asdict(origin))

    @property
    def interactions(self) -> pd.DataFrame:
        """The distinct pairs of user and item that passed the filters."""
        return self._pairs.to_pandas()

    @property
    def statistics(self) -> dict[str, Any]:
        """The counts of users, items and interactions, and what each filter removed."""
        return self._filtered(self.plan)[2]

    @cached_property
    def metadata(self) -> ItemMetadata:
        return stages.load_items(self.plan, self._pairs, _THREADS)

    @property
    def tags(self) -> pd.DataFrame:
        """Pairs of item and tag, with spellings merged."""
        return self.metadata.tags.to_pandas()

    @property
    def titles(self) -> pd.Series:
        return self.metadata.titles.to_pandas().set_index("item")["title"]

    def split(
        self,
        method: SplitMethod | None = None,
        seed: int = 41,
        *,
        ratios: tuple[float, float, float] | list[float] | None = None,
    ) -> Split:
        """Divide the interactions into train, validation and test, in these `ratios`.

        By default the method is the dataset's `split`, which is "random" unless it was given.
        """
        plan, seed = self.plan, checked_seed(seed)
        if method not in (None, plan.splitting.method) or ratios is not None:
            plan = changed_plan(plan, split=method or plan.splitting.method, ratios=ratios)
        table, summary = stages.split_pairs(plan, self._filtered(plan)[0], seed)
        return Split(SplitMatrices.from_table(table), plan, self.metadata, seed, summary)

    def describe_rows(self) -> list[str]:
        """How the interactions were read, and what each filter removed."""
        return self._without_scratch(describe_rows(*self._filtered(self.plan)[1:]))

    def describe_items(self) -> list[str]:
        """How the tags and titles were read, and how many items have them."""
        return self._without_scratch(describe_items(self.metadata.summary, self.statistics))

    def __repr__(self) -> str:
        return "\n".join(["Dataset", *self.describe_rows(), *self.describe_items()])

    @property
    def _pairs(self) -> pa.Table:
        return self._filtered(self.plan)[0]

    def _filtered(self, plan: DatasetPlan) -> tuple[pa.Table, stages.Summary, stages.Summary]:
        """Times and parts are read only for a split that needs them."""
        key = repr((plan.needs, plan.filtering))
        if key not in self._by_reading:
            rows, loaded = stages.load_rows(plan, _THREADS)
            pairs, statistics = stages.filter_rows(plan, rows, loaded)
            self._by_reading[key] = pairs, loaded, statistics
        return self._by_reading[key]

    def _without_scratch(self, lines: list[str]) -> list[str]:
        folder = self.plan.generated
        return [line.replace(f"{folder}/", "") for line in lines] if folder.name else lines


def make_factors(interactions: Data, tags: Data, seed: int = 0, **settings: Any) -> pd.DataFrame:
    """Which user has which factor, from whole histories: a frame indexed by user id, as text.

    `interactions` holds the histories that the codes were made from, and `tags` item and tag.
    `settings` are a dataset's keys (`min_rating`, `columns`, `drop_tags` …) and those of its
    `factors` (`clusters`, `min_share` …). `attrs["factors"]` lists each candidate's tags and fate.
    """
    own = {key: settings.pop(key) for key in FactorSettings.model_fields if key in settings}
    settings.setdefault("factors", own)
    data = Dataset(interactions, tags, **settings)
    pairs = data._pairs
    whole = pairs.select(["user", "item"]).append_column("split", pa.repeat("train", len(pairs)))
    return Split(SplitMatrices.from_table(whole), data.plan, data.metadata, seed, {}).factors()


def _as_it_is_now(value: Any) -> Any:
    """A frame may be read again for another split, and must not follow later edits."""
    return value.copy(deep=False) if isinstance(value, pd.DataFrame | pd.Series) else value
