"""Pairing each user's code with that user's factors."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from recprism.errors import InputError
from recprism.measures.inputs import UserTable
from recprism.reading.ids import refuse_respelt

_REMEDY = "Give both a `user` column, or drop the ids to pair the rows by position."
_LEADING_COLUMNS = 100


@dataclass(frozen=True)
class Pairs:
    """Rows of the codes and of the factors, the users' ids, and a sentence on how they paired."""

    code_rows: np.ndarray
    factor_rows: np.ndarray
    users: pd.Index
    note: str
    one_side_has_ids: bool = False
    """The rows were paired by position although one table has ids, so nothing confirms it."""


def pair(codes: UserTable, factors: UserTable) -> Pairs:
    """By id when both have ids, and else by position. What could be either is refused."""
    numbered = [_is_numbered(table) for table in (codes, factors)]
    certain = codes.ids_are_certain or factors.ids_are_certain
    if codes.ids is None or factors.ids is None or all(numbered) or (any(numbered) and certain):
        return _by_position(codes, factors)
    for table, ids in ((codes, codes.ids), (factors, factors.ids)):
        if ids.has_duplicates:
            raise InputError(f"{table.label} has two rows for user {ids[ids.duplicated()][0]!r}.")
    refuse_respelt("user", codes.ids, codes.label, factors.ids, factors.label)
    found = factors.ids.get_indexer(codes.ids)
    rows = np.flatnonzero(found >= 0)
    # Users may be absent from either, but a slight overlap suggests two different numberings.
    needed = 0.5 if codes.ids_are_certain and factors.ids_are_certain else 1
    if len(rows) < needed * min(len(codes.ids), len(factors.ids)):
        raise InputError(
            f"{codes.label} and {factors.label} share only {len(rows)} of their {len(codes.ids)} "
            f"and {len(factors.ids)} ids, which begin {list(codes.ids[:3])} and "
            f"{list(factors.ids[:3])}. {_REMEDY}"
        )
    note = "Rows were paired by id."
    for table in (codes, factors):
        if left := len(table.frame) - len(rows):
            note += f" Left out: {left} found only in {table.label}."
    return Pairs(rows, found[rows], codes.ids[rows], note)


def _by_position(codes: UserTable, factors: UserTable) -> Pairs:
    if len(codes.frame) != len(factors.frame):
        raise InputError(
            f"{codes.label} has {len(codes.frame)} rows and {factors.label} has "
            f"{len(factors.frame)}. Their lengths must be equal unless both have ids."
        )
    rows = np.arange(len(codes.frame))
    numbers = pd.Index(rows.astype(str))
    for table in (codes, factors):
        if table.ids is not None and table.ids_are_certain:
            if table.ids.isin(numbers).all() and not table.ids.equals(numbers):
                raise InputError(
                    f"Only {table.label} has ids, and they are the row numbers in another order, "
                    f"so it is unclear which rows belong together. {_REMEDY}"
                )
            _refuse_unnamed_ids(factors if table is codes else codes, table)
            note = f"Rows were paired by position, as only {table.label} has ids."
            return Pairs(rows, rows, table.ids, note, one_side_has_ids=True)
    return Pairs(rows, rows, numbers, "Rows were paired by position.")


def _refuse_unnamed_ids(table: UserTable, with_ids: UserTable) -> None:
    """A column of whole numbers counts as a factor, unless it holds the other table's ids."""
    for name, cells in table.frame.iloc[:, :_LEADING_COLUMNS].select_dtypes("number").items():
        if cells.is_unique and cells.map("{:.15g}".format).isin(with_ids.ids).mean() > 0.9:
            raise InputError(
                f"Column {name!r} of {table.label} holds the ids of {with_ids.label}. "
                "Name it `user`."
            )


def _is_numbered(table: UserTable) -> bool:
    """Whether the ids are just 0, 1, 2 and so on, under no name."""
    if table.ids is None or table.ids_are_certain:
        return False
    return list(table.ids) == [str(row) for row in range(len(table.ids))]
