"""A dataset's block of the config."""

import codecs
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from recprism.datasets.sources import DEMOS, find_source
from recprism.factors.settings import FactorSettings
from recprism.interactions.split_settings import Ratios, SplitMethod, SplitSettings
from recprism.settings import Settings

Column = Annotated[str, Field(min_length=1)] | PositiveInt | None


class ColumnSettings(Settings):
    """Column names, or positions from 1 in a file with no header. Usual names need no entry."""

    user: Column = None
    """The users' ids."""
    item: Column = None
    """The items' ids."""
    rating: Column = None
    """What `min_rating` is compared with."""
    timestamp: Column = None
    """Dates or epoch times, for a temporal split."""
    split: Column = None
    """train, validation or test, for a given split."""
    tag: Column = None
    """The tags in the `tags` file."""
    title: Column = None
    """The titles in the `titles` file, or else in the `tags` file."""
    tagged_item: Column = None
    """The items' ids in the `tags` and `titles` files, if not named as in `interactions`."""


class DatasetSettings(Settings):
    source: str | None = None
    """A known dataset, such as ml-1m, amazon-cd, yelp, goodreads-children or demo."""
    path: Path | None = None
    """Your own copy of the source, as an archive or a folder, in place of a download."""
    mirror: str | None = Field(None, pattern="^https?://")
    """A base URL, laid out like resources/downloads, to fetch from in place of the publisher."""
    interactions: Path | None = None
    """A table of user and item, and optionally rating, timestamp and split. Replaces a source's."""
    tags: Path | None = None
    """A table of item and tag, one per row or as a list. Adds to a source's tags."""
    titles: Path | None = None
    """A table of item and title. By default, the title column of `tags` or of the source."""
    genome: bool | Path = False
    """Make factors from MovieLens's tag genome: true, or your own copy's archive or folder."""
    user_factors: Path | None = None
    """A table of user and one 0/1 column per factor, in place of factors made from tags."""
    columns: ColumnSettings = ColumnSettings()
    """Which column of your own files is which, where the usual names do not settle it."""
    encoding: str = "utf-8"
    """The encoding of your own text files."""
    delimiter: str | None = Field(None, min_length=1, max_length=4)
    """What parts the columns of `interactions`, if not a comma, semicolon, tab or bar."""
    date_format: str | None = None
    """The spelling of dates, such as "%d/%m/%Y", where they could be read in two ways."""
    time_ordered: bool = False
    """There are no timestamps, and each user's rows run from oldest to newest."""
    tag_separator: str | None = None
    """What parts the tags in a cell; "" if each cell is one tag. By default |, ; or a comma."""
    tag_list: str | None = None
    """A merge-and-drop list: shelves, movie-tags, none or a YAML file. By default the source's."""
    drop_tags: list[str] = Field(default_factory=list)
    """Further tags to drop, in any spelling; * stands for any text."""
    min_rating: float | None = None
    """Keep ratings of at least this. By default all, but for GoodReads's unrated zeros."""
    min_user_interactions: PositiveInt = 1
    """The k-core's least number of items per user."""
    min_item_interactions: PositiveInt = 1
    """The k-core's least number of users per item."""
    split: SplitMethod = "random"
    """random, temporal, leave_one_out, global_time, held_out_users, or given in the data."""
    ratios: Ratios | None = None
    """The sizes of train, validation and test, such as [8, 1, 1]. By default the split's own."""
    factors: FactorSettings = FactorSettings()
    """How tags become factors."""

    @field_validator("source")
    @classmethod
    def _known_source(cls, name: str | None) -> str | None:
        if name is not None:
            find_source(name)
        return name

    @field_validator("path", "interactions", "tags", "titles", "genome", "user_factors")
    @classmethod
    def _from_home(cls, path: Path | bool | None) -> Path | bool | None:
        return path.expanduser() if isinstance(path, Path) else path

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            return codecs.lookup(name).name.removesuffix("-sig")
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding. Try cp1252 or utf-16.") from None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        SplitSettings(method=self.split, ratios=self.ratios)
        published = self.source not in (None, *DEMOS)
        mistakes = {
            "Give `interactions:` (your own file) or `source:` (a known dataset).": not (
                self.source or self.interactions
            ),
            "`path:` is your copy of a published `source:`. Name that source, or give your own "
            "file as `interactions:`.": self.path and not published,
            "`mirror:` needs something to download: a published `source:` or `genome: true`.": (
                self.mirror and not (published or self.genome is True)
            ),
            "`split: given` needs your own `interactions:` with a split column.": (
                self.split == "given" and not self.interactions
            ),
            "Factors come from `user_factors:` or from `genome:`, not from both.": (
                self.user_factors and self.genome
            ),
            "The tag genome describes MovieLens's movies, which this source does not have.": (
                self.genome and self.source and not self.source.startswith("ml-")
            ),
            "ml-100k numbers its movies unlike the tag genome.": (
                self.genome and self.source == "ml-100k"
            ),
            "`split: global_time` compares different users' times, so it needs timestamps.": (
                self.time_ordered and self.split == "global_time"
            ),
            "`time_ordered: true` is for files with no timestamp column.": (
                self.time_ordered and self.columns.timestamp
            ),
        }
        for message, made in mistakes.items():
            if made:
                raise ValueError(message)
        return self
