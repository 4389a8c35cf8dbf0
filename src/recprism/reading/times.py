"""Dates and epoch times, however they are spelt, as seconds."""

import numpy as np
import pyarrow as pa

from recprism.reading.tables import OpenTable, literal

_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", ", %H:%M:%S")
_PLAIN_DAYS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d-%b-%y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y"),
    *("%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%A, %B %d, %Y"),
)
_GOODREADS_AND_MAIL = ("%a %b %d %H:%M:%S %z %Y", "%a, %d %b %Y %H:%M:%S %z")


def _formats(order: str, marks: str) -> list[str]:
    days = [mark.join([*order.split(), year]) for mark in marks for year in ("%y", "%Y")]
    return [day + clock for day in (*days, *_PLAIN_DAYS) for clock in _CLOCKS]


def _seconds(formats: list[str], only: bool = False) -> str:
    spelt = f"epoch(try_strptime(timestamp, [{', '.join(map(literal, formats))}]))"
    number = "try_cast(replace(timestamp, ',', '.') AS DOUBLE)"
    # Milli-, micro- and nanoseconds are told from seconds by their size.
    unit = f"pow(1000, greatest(0, floor((log10(abs({number}) + 1) - 8) / 3)))"
    iso = "CASE WHEN timestamp[5] = '-' THEN epoch(try_cast(timestamp AS TIMESTAMPTZ)) END"
    return spelt if only else f"coalesce({number} / {unit}, {iso}, {spelt})"


def parse_times(table: OpenTable, rows: pa.Table) -> np.ndarray:
    """The `timestamp` column in seconds. Day and month are never guessed."""
    table.database.register("timed", rows)

    def read(expression: str) -> np.ndarray:
        return table.fetch(f"SELECT {expression} AS seconds FROM timed")["seconds"].to_numpy()

    if table.file.date_format:
        readings = [read(_seconds([table.file.date_format], only=True))]
    else:
        readings = [
            read(_seconds([*_GOODREADS_AND_MAIL, *_formats(order, marks)]))
            for order, marks in (("%d %m", "/-."), ("%m %d", "/-"))
        ]
    readings.sort(key=lambda seconds: np.count_nonzero(~np.isfinite(seconds)))
    best, other = readings[0], readings[-1]
    if (unread := ~np.isfinite(best)).any():
        row = rows.slice(unread.argmax(), 1).to_pylist()[0]
        if row["timestamp"] is None:
            raise table.error("a temporal split needs this row's timestamp.", *row.values())
        raise table.error(
            f"{row['timestamp']!r} is not a date or a time like the others. Mend it, or "
            'give its spelling as `date_format:`, such as "%d/%m/%Y %H:%M".',
            *row.values(),
        )
    if np.isfinite(other).all() and (differs := best != other).any():
        row = rows.slice(differs.argmax(), 1).to_pylist()[0]
        raise table.error(
            f"{row['timestamp']!r} could have the day or the month first. "
            'Set `date_format:`, such as "%d/%m/%Y" or "%m/%d/%Y %H:%M".',
            *row.values(),
        )
    return best
