"""A table, apart from the format that shows it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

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
        """The footnote letter of each note."""
        notes = dict.fromkeys(note for row in self.rows for cell in row for note in cell.notes)
        return {note: chr(ord("a") + at % 26) * (1 + at // 26) for at, note in enumerate(notes)}

    @cached_property
    def text_columns(self) -> list[bool]:
        return [any(cell.is_text for cell in column) for column in zip(*self.rows, strict=True)]

    def marks(self, cell: Cell) -> str:
        return ",".join(sorted(self.notes[note] for note in cell.notes))

    def markup(self, cell: Cell, escape: Callable[[str], str], bold: str, raised: str) -> str:
        """A cell in a markup language; `bold` and `raised` wrap their `%s`."""
        text = escape(cell.shown + cell.shown_spread)
        marks = raised % self.marks(cell) if cell.notes else ""
        return (bold % text if cell.is_best else text) + marks


def notes_of(*notes: str | None) -> tuple[str, ...]:
    return tuple(filter(None, notes))
