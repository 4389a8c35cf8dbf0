"""A table, apart from the format that shows it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

MISSING = "–"


@dataclass(frozen=True)
class Cell:
    value: str | float | None
    spread: float | None = None
    style: str = ".4f"
    """The format of a number, in Python's notation. A percentage is shown without its sign."""
    notes: tuple[str, ...] = ()
    is_best: bool = False
    source: str | None = None
    """`dataset/model/metric`, if the value is a mean of rows of metrics.csv."""
    star: str | None = None
    """What a mark of significance on this value says. It says one thing in a table."""

    @property
    def remarks(self) -> tuple[str, ...]:
        return (*notes_of(self.star), *self.notes)

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, str)

    @property
    def shown(self) -> str:
        if isinstance(self.value, str):
            return " ".join(self.value.split())
        return MISSING if self.value is None else self._number(self.value)

    @property
    def shown_spread(self) -> str:
        return "" if self.spread is None else f" ± {self._number(self.spread).lstrip('+')}"

    def _number(self, number: float) -> str:
        return format(number, self.style).removesuffix("%").replace("-", "−")


@dataclass(frozen=True)
class Table:
    name: str
    """The stem of its files."""
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    is_grouped: bool = False
    """Whether rows with the same first cell belong together."""
    is_rankable: bool = True
    """Whether rows may be ordered by their numbers."""

    @cached_property
    def notes(self) -> dict[str, str]:
        """The footnote mark of each remark: a star, or a letter."""
        cells = [cell for row in self.rows for cell in row]
        notes = dict.fromkeys(note for cell in cells for note in cell.notes)
        letters = {note: chr(ord("a") + at % 26) * (1 + at // 26) for at, note in enumerate(notes)}
        return {cell.star: "*" for cell in cells if cell.star} | letters

    @cached_property
    def groups(self) -> list[list[Sequence[Cell]]]:
        """The rows that belong together."""
        together = groupby(self.rows, lambda row: self.is_grouped and row[0].value)
        return [list(rows) for _, rows in together]

    @cached_property
    def text_columns(self) -> list[bool]:
        return [any(cell.is_text for cell in column) for column in zip(*self.rows, strict=True)]

    def marks(self, cell: Cell) -> str:
        return ",".join(sorted(self.notes[note] for note in cell.remarks))

    def markup(self, cell: Cell, escape: Callable[[str], str], bold: str, raised: str) -> str:
        """A cell in a markup language; `bold` and `raised` wrap their `%s`."""
        text = escape(cell.shown + cell.shown_spread)
        marks = raised % escape(self.marks(cell)) if cell.remarks else ""
        return (bold % text if cell.is_best else text) + marks


def notes_of(*notes: str | None) -> tuple[str, ...]:
    return tuple(filter(None, notes))
