"""Dates and epoch times, however they are spelt, as seconds. Day and month are never guessed."""

import re
from datetime import datetime

import numpy as np
import pyarrow as pa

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


def parse_times(table: OpenTable, rows: pa.Table) -> np.ndarray:
    """The seconds of the column `timestamp`, with those of `clock` if there is one."""
    if "clock" in rows.column_names:
        table.database.register("days", rows)
        joined = "replace(timestamp, ' 00:00:00', '') || coalesce(' ' || clock, '')"
        rows = table.fetch(f"SELECT {joined} AS timestamp FROM days")
    cells = rows["timestamp"]
    if cells.null_count:
        row = cells.is_null().index(True).as_py()
        raise table.error("a split by time needs this row's timestamp.", row)
    if matching(cells[:100], CLOCK).all():
        raise table.error(
            f"{cells[0].as_py()!r} is a time of day with no date, which gives the rows no order. "
            f"Name both columns with {table.file.given_as('columns: {timestamp: [DATE, TIME]}')}.",
            0,
        )
    readings = sorted(_readings(table, cells), key=lambda seconds: -np.isfinite(seconds).sum())
    best, other = readings[0], readings[-1]
    for row in np.flatnonzero(~np.isfinite(best)):
        raise table.error(
            f"{cells[row].as_py()!r} is not a date or a time like the others. Mend it, or "
            'give its spelling as `date_format:`, such as "%d/%m/%Y %H:%M".',
            row,
        )
    if np.isfinite(other).all() and len(differ := np.flatnonzero(best != other)):
        raise table.error(
            f"{cells[differ[0]].as_py()!r} could have the day or the month first. "
            'Set `date_format:`, such as "%d/%m/%Y" or "%m/%d/%Y %H:%M".',
            differ[0],
        )
    return best


def _readings(table: OpenTable, cells: pa.ChunkedArray) -> list[np.ndarray]:
    """The seconds that the cells stand for; or two readings, with the day and the month first."""
    if spelling := table.file.date_format or _spelling_in_digits(table, cells):
        return [_read(table, cells, _EPOCH if spelling == "seconds" else _spelt([spelling]))]
    if is_number(cells[0].as_py()) and np.isfinite(epochs := _read(table, cells, _EPOCH)).all():
        return [epochs]
    return [
        _read(table, cells, f"coalesce({_EPOCH}, {_ISO}, {_spelt(_formats(order, marks))})")
        for order, marks in (("%d %m", "/-."), ("%m %d", "/-"))
    ]


def _spelling_in_digits(table: OpenTable, cells: pa.ChunkedArray) -> str | None:
    """The spelling of dates such as 20240131. Those such as 31012024 are refused."""
    first = cells[0].as_py()
    if not first.removesuffix(".0").isdecimal():
        return None
    for spelling in (*_DIGITS_YEAR_FIRST, *_DIGITS_YEAR_LAST):
        dates = (_read(table, some, _spelt([spelling])) for some in (cells[:100], cells))
        if all(((found > _YEAR_1900) & (found < _YEAR_2100)).mean() > 0.6 for found in dates):
            if spelling in _DIGITS_YEAR_FIRST:
                return spelling
            raise table.error(
                f"{first!r} and the others could be dates or numbers of seconds. Say which "
                f'with `date_format:`, such as "{spelling}" or seconds.',
                0,
            )
    return None


def _read(table: OpenTable, cells: pa.ChunkedArray, expression: str) -> np.ndarray:
    table.database.register("timed", pa.table({"timestamp": cells}))
    return table.fetch(f"SELECT {expression} AS seconds FROM timed")[0].to_numpy()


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
