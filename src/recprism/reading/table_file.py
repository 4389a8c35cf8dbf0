"""Where a table is and how to read it: plain data, so that a job can be handed its own slice."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class TableFile:
    """The fields without a description are those of `reading.settings.FileSettings`."""

    path: str
    member: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)
    item_alias: str | None = None
    """One more name that the item column may have."""
    encoding: str = "utf-8"
    delimiter: str | None = None
    quoting: str | None = None
    header: bool | None = None
    layout: str | None = None
    date_format: str | None = None
    tag_separator: str | None = None
    part: str | None = None
    """The part of a given split that all of its rows belong to."""
    known_keys: bool = False
    """It holds JSON Lines, of which `columns` names all that is read."""
    python_literals: bool = False
    """Lines are Python dictionaries, not JSON."""
    tag_layout: str | None = None
    """How a known source nests its tags: a key of `items.tag_cells.LAYOUTS`."""

    def __str__(self) -> str:
        inside = self.member and not Path(self.path).name.startswith(self.member)
        return f"{self.path} ({self.member})" if inside else self.path

    def given_as(self, setting: str) -> str:
        """How to give this file with a setting, for messages."""
        return f"`{{path: {self.path}, {setting}}}`"


@dataclass(frozen=True)
class TableInMemory(TableFile):
    """A data frame, mapping or matrix. `path` is what messages call it."""

    content: Any = field(default=None, compare=False, repr=False)

    def given_as(self, setting: str) -> str:
        return f"`{{path: FRAME, {setting}}}`"
