"""Where a table is and how to read it: plain data, so that a job can be handed its own slice."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class TableFile:
    path: str
    member: str | None = None
    """The name of the table's file when `path` is an archive."""
    columns: dict[str, str | int] = field(default_factory=dict)
    """Role to column name or position from 1, where the usual names do not settle it."""
    item_alias: str | None = None
    """One more name that the item column may have."""
    encoding: str = "utf-8"
    delimiter: str | None = None
    date_format: str | None = None
    python_literals: bool = False
    """Lines are Python dictionaries, not JSON."""
    tag_layout: str | None = None
    """How a known source nests its tags: a key of `items.metadata.LAYOUTS`."""
    tag_separator: str | None = None

    def __str__(self) -> str:
        inside = self.member and not Path(self.path).name.startswith(self.member)
        return f"{self.path} ({self.member})" if inside else self.path
