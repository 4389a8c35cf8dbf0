"""A table as the user gives it: a path, data in memory, or either with its reading settings."""

import codecs
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    Field,
    PositiveInt,
    SerializerFunctionWrapHandler,
    ValidationError,
    field_validator,
    model_serializer,
    model_validator,
)

from recprism.errors import InputError
from recprism.messages import describe
from recprism.reading.table_file import TableFile, TableInMemory
from recprism.settings import Settings


def _known_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name.removesuffix("-sig")
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding. Try cp1252 or utf-16.") from None


Encoding = Annotated[str, AfterValidator(_known_encoding)]
Delimiter = Annotated[
    str, Field(min_length=1, max_length=4), AfterValidator(lambda mark: mark.replace("\\t", "\t"))
]
Column = Annotated[str, Field(min_length=1)] | PositiveInt


class FileColumns(Settings):
    """Column names, or positions from 1. Usual names need no entry."""

    user: Column | None = None
    """The users' ids."""
    item: Column | None = None
    """The items' ids."""
    rating: Column | None = None
    """What `min_rating` is compared with."""
    timestamp: Column | Annotated[list[Column], Field(min_length=2, max_length=2)] | None = None
    """Dates or epoch times, for a split by time; or a pair of columns, such as [date, time]."""
    split: Column | None = None
    """train, validation or test, for a given split."""
    tag: Column | None = None
    """The tags in the `tags` file, or their names in `tag_names`."""
    tag_id: Column | None = None
    """The tags' ids in `tag_names`."""
    title: Column | None = None
    """The titles in the `titles` file, or else in the `tags` file."""


class FileSettings(Settings):
    path: Any = None
    """The file. In Python, it may also be a data frame."""
    member: str | None = None
    """The file to read in an archive, or the array in a .npz, .safetensors or .pt file."""
    columns: FileColumns = FileColumns()
    """Which column is which, where the usual names do not settle it."""
    encoding: Encoding | None = None
    """The text's encoding, if it is not UTF-8."""
    delimiter: Delimiter | None = None
    """The column separator. By default a comma, semicolon, tab, bar or space, whichever fits."""
    quoting: Literal["double", "backslash", "none"] | None = None
    """How a quote in a quoted cell is written: double or backslash. With none, quotes are text."""
    header: bool | None = None
    """Whether the first row holds the column names, where the rows do not show it."""
    layout: Literal["table", "lists"] | None = None
    """With lists, each line holds a user and then their items, or an item and then its tags."""
    date_format: str | None = None
    """The spelling of dates, such as "%d/%m/%Y", or seconds for numbers that look like dates."""
    tag_separator: str | None = None
    """The separator of the tags in a cell; "" if each cell is one tag."""

    @model_validator(mode="before")
    @classmethod
    def _from_path_alone(cls, given: Any) -> Any:
        if isinstance(given, FileSettings):
            return {key: getattr(given, key) for key in given.model_fields_set}
        if isinstance(given, Mapping):
            is_mistyped = len(given) == 1 and all(isinstance(v, str) for v in given.values())
            if is_mistyped or given.keys() & cls.model_fields.keys():
                return given
        return {"path": given}

    @field_validator("path")
    @classmethod
    def _path_or_data(cls, given: Any) -> Any:
        if isinstance(given, str | os.PathLike):
            return Path(given).expanduser()
        if given is None or isinstance(given, Mapping) or hasattr(given, "shape"):
            return given
        raise ValueError(f"expected one file or a data frame, not {given!r:.60}.")

    @model_serializer(mode="wrap")
    def _as_given(self, dump: SerializerFunctionWrapHandler) -> Any:
        given = {key: value for key, value in dump(self).items() if key in self.model_fields_set}
        return given["path"] if list(given) == ["path"] else given

    def __str__(self) -> str:
        return str(self.path) if isinstance(self.path, Path) else "data in memory"

    def table(self, key: str, **defaults: Any) -> TableFile:
        """The table called `key`. What is not set here is taken from `defaults`."""
        own = {name: getattr(self, name) for name in FileSettings.model_fields}
        options = {k: v for given in (defaults, own) for k, v in given.items() if v is not None}
        named = self.columns.model_dump(exclude_none=True)
        options["columns"] = defaults.get("columns", {}) | named
        source = options.pop("path", None)
        if source is None:
            raise InputError(f"`{key}:` needs the file as `path:` beside its settings.")
        if isinstance(source, Path):
            return TableFile(str(source), **options)
        return TableInMemory(f"the frame of {key}", content=source, **options)


def as_table(source: Any, key: str) -> TableFile:
    """The table for anything that `FileSettings` accepts."""
    try:
        return FileSettings.model_validate(source).table(key)
    except ValidationError as error:
        raise InputError(describe(error, FileSettings, key)) from None
