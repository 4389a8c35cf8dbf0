"""A dataset's block of the config."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from recprism.datasets.sources import DEMOS, find_source
from recprism.factors.settings import FactorSettings
from recprism.interactions.split_settings import Ratios, SplitMethod, SplitSettings
from recprism.reading.settings import Column, Delimiter, Encoding, FileColumns, FileSettings
from recprism.settings import Settings


class InteractionFiles(FileSettings):
    """One table as `path`, or a ready split. The other settings hold for each of its files."""

    train: FileSettings | None = None
    """The training interactions of a ready split, in place of `path`."""
    validation: FileSettings | None = None
    """Its validation interactions. Without them, some are drawn from `train`."""
    test: FileSettings | None = None
    """Its test interactions."""

    @model_validator(mode="after")
    def _whole_or_in_parts(self) -> Self:
        if self.parts and (self.path is not None or not (self.train and self.test)):
            raise ValueError("give one table, or else train, test and optionally validation.")
        return self

    @property
    def parts(self) -> dict[str, FileSettings]:
        given = {"train": self.train, "validation": self.validation, "test": self.test}
        return {part: file for part, file in given.items() if file}


class ColumnSettings(FileColumns):
    tagged_item: Column | None = None
    """The items' ids in the `tags` and `titles` files, if not named as in `interactions`."""


class DatasetSettings(Settings):
    source: str | None = None
    """A known dataset, such as ml-1m, amazon-cd, yelp, goodreads-children or demo."""
    path: Path | None = None
    """Your own copy of the source, as an archive or a folder, in place of a download."""
    mirror: str | None = Field(None, pattern="^https?://")
    """A base URL, laid out like resources/downloads, to fetch from in place of the publisher."""
    checksums: bool = True
    """Hold downloads against the publisher's checksums. Set false if a mirror has repacked them."""
    interactions: InteractionFiles | None = None
    """A table of user and item, and optionally rating, timestamp and split. Replaces a source's."""
    tags: FileSettings | None = None
    """A table of item and tag, one per row or as a list. Adds to a source's tags."""
    tag_names: FileSettings | None = None
    """A table of tag id and name, if `tags` holds ids."""
    titles: FileSettings | None = None
    """A table of item and title. By default, the title column of `tags` or of the source."""
    genome: bool | Path = False
    """Make factors from MovieLens's tag genome: true, or your own copy's archive or folder."""
    user_factors: FileSettings | None = None
    """A table of user and one column per factor, in place of factors made from tags."""
    columns: ColumnSettings = ColumnSettings()
    """Which column of your own files is which, where the usual names do not settle it."""
    encoding: Encoding = "utf-8"
    """The encoding of your own text files."""
    delimiter: Delimiter | None = None
    """The column separator of `interactions`, if not a comma, semicolon, tab, bar or space."""
    date_format: str | None = None
    """The spelling of dates, such as "%d/%m/%Y", where they could be read in two ways."""
    time_ordered: bool = False
    """There are no timestamps, and each user's rows run from oldest to newest."""
    tag_separator: str | None = None
    """The separator of the tags in a cell; "" if each is one tag. By default |, ; or a comma."""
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

    @field_validator("path", "genome")
    @classmethod
    def _from_home(cls, path: Path | bool | None) -> Path | bool | None:
        return path.expanduser() if isinstance(path, Path) else path

    @model_validator(mode="before")
    @classmethod
    def _parts_are_a_given_split(cls, given: Any) -> Any:
        files = given.get("interactions") if isinstance(given, dict) else None
        has_parts = (
            "train" in files
            if isinstance(files, dict)
            else isinstance(files, InteractionFiles) and files.parts
        )
        return {"split": "given"} | given if has_parts else given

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
            "`split: given` needs your own `interactions:` with a split column or in parts.": (
                self.split == "given" and not self.interactions
            ),
            "`tag_names:` names the ids in your own `tags:`.": self.tag_names and not self.tags,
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
