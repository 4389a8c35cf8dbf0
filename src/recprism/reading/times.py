"""Dates and epoch times, however they are spelt, as seconds. Day and month are never guessed."""

import re
from collections.abc import Callable
from datetime import datetime

import numpy as np
import pyarrow as pa

from recprism.errors import InputError
from recprism.reading.cells import CLOCK, is_number, matching
from recprism.reading.delimited import literal
from recprism.reading.tables import OpenTable

_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", ", %H:%M:%S")
_PLAIN_DAYS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d-%b-%y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y"),
    *("%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%A, %B %d, %Y"),
)
_GOODREADS_AND_MAIL = ("%a %b %d %H:%M:%S %z %Y", "%a, %d %b %Y %H:%M:%S %z")
_DIGITS_YEAR_FIRST = ("%Y%m%d", "%Y%m%d%H%M", "%Y%m%d%H%M%S")
_YEARS = ("%Y", "%y", "%Y%H%M", "%Y%H%M%S")
_DIGITS_YEAR_LAST = (*(order + year for order in ("%d%m", "%m%d") for year in _YEARS), "%m%Y")
_YEAR_1900, _YEAR_2100 = -2_208_988_800, 4_102_444_800
_NUMBER = "try_cast(replace(timestamp, ',', '.') AS DOUBLE)"
# Milli-, micro- and nanoseconds are told from seconds by their size.
_EPOCH = f"{_NUMBER} / pow(1000, greatest(0, floor((log10(abs({_NUMBER}) + 1) - 8) / 3)))"
_ISO = "CASE WHEN timestamp[5] = '-' THEN epoch(try_cast(timestamp AS TIMESTAMPTZ)) END"


def joined(date: str, clock: str) -> str:
    """SQL for a date and a time of day as one timestamp."""
    return f"replace({date}, ' 00:00:00', '') || coalesce(' ' || {clock}, '')"


def parse_times(
    table: OpenTable, cells: pa.ChunkedArray, error: Callable[[str, int], InputError]
) -> np.ndarray:
    """`error` makes the message about the cell at an index."""
    file = table.file

    def read(expression: str, rows: int | None = None) -> np.ndarray:
        table.database.register("timed", pa.table({"timestamp": cells[:rows]}))
        return table.fetch(f"SELECT {expression} AS seconds FROM timed")[0].to_numpy()

    def most_fit(spelling: str) -> bool:
        dates = (read(_spelt([spelling]), rows) for rows in (100, None))
        return all(((found > _YEAR_1900) & (found < _YEAR_2100)).mean() > 0.6 for found in dates)

    if cells.null_count:
        raise error(
            "a split by time needs this row's timestamp.", cells.is_null().index(True).as_py()
        )
    first, spelling = cells[0].as_py(), file.date_format
    if matching(cells[:100], CLOCK).all() and matching(cells, CLOCK).all():
        raise error(
            f"{first!r} is a time of day with no date, which gives the rows no order. Name both "
            f"columns with {file.given_as('columns: {timestamp: [DATE, TIME]}')}.",
            0,
        )
    if not spelling and first.removesuffix(".0").isdecimal():
        spelling = next(filter(most_fit, _DIGITS_YEAR_FIRST), None)
        if not spelling and (other := next(filter(most_fit, _DIGITS_YEAR_LAST), None)):
            raise error(
                f"{first!r} and the others could be dates or numbers of seconds. Say which "
                f'with `date_format:`, such as "{other}" or seconds.',
                0,
            )
    if spelling:
        readings = [read(_EPOCH if spelling == "seconds" else _spelt([spelling]))]
    elif is_number(first) and np.isfinite(epochs := read(_EPOCH)).all():
        return epochs
    else:
        readings = [
            read(f"coalesce({_EPOCH}, {_ISO}, {_spelt(_formats(order, marks))})")
            for order, marks in (("%d %m", "/-."), ("%m %d", "/-"))
        ]
    readings.sort(key=lambda seconds: np.count_nonzero(~np.isfinite(seconds)))
    if len(unread := np.flatnonzero(~np.isfinite(readings[0]))):
        raise error(
            f"{cells[unread[0]].as_py()!r} is not a date or a time like the others. Mend it, or "
            'give its spelling as `date_format:`, such as "%d/%m/%Y %H:%M".',
            unread[0],
        )
    if np.isfinite(readings[-1]).all() and len(
        differ := np.flatnonzero(readings[0] != readings[-1])
    ):
        raise error(
            f"{cells[differ[0]].as_py()!r} could have the day or the month first. "
            'Set `date_format:`, such as "%d/%m/%Y" or "%m/%d/%Y %H:%M".',
            differ[0],
        )
    return readings[0]


def _formats(order: str, marks: str) -> list[str]:
    days = [mark.join([*order.split(), year]) for mark in marks for year in ("%y", "%Y")]
    return [
        *_GOODREADS_AND_MAIL,
        *(day + clock for day in (*days, *_PLAIN_DAYS) for clock in _CLOCKS),
    ]


def _spelt(formats: list[str]) -> str:
    cell = "timestamp"
    if re.fullmatch("(%[YymdHMS])+", formats[0]):
        # Saved as a number, 02012023 has lost its zero, and may end in .0.
        width = len(datetime(2000, 1, 1).strftime(formats[0]))
        cell = "regexp_replace(timestamp, '\\.0$', '')"
        cell = f"if(length({cell}) IN ({width - 1}, {width}), lpad({cell}, {width}, '0'), NULL)"
    return f"epoch(try_strptime({cell}, [{', '.join(map(literal, formats))}]))"
