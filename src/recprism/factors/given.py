"""A user × factor table that the researcher brings, in place of tags."""

import numpy as np

from recprism.errors import InputError
from recprism.factors.settings import FactorSettings
from recprism.factors.users import Factors, select_factors
from recprism.reading.columns import TRUTHS, missing_column, plain
from recprism.reading.table_file import TableFile
from recprism.reading.tables import open_table


def read_user_factors(file: TableFile, users: list[str], settings: FactorSettings) -> Factors:
    """Every user needs one row of 0s and 1s; rows of other users are not used."""
    with open_table(file) as table:
        names = table.names
        id_column = table.column("user") or (plain(names[0]) in ("id", "column1") and names[0])
        if not id_column or len(names) < 2:
            raise missing_column(file, names, "factor" if id_column else "user")
        # Beside named ids, a column with no name is a row index or a trailing separator.
        unnamed = {f"column{place}" for place in range(1, len(names) + 1) if table.has_header}
        factors = [name for name in names if name != id_column and name not in unnamed]
        cells = table.fetch(
            f"SELECT {', '.join(map(table.text, [id_column, *factors]))} FROM source"
        )
        held: dict[str, list[bool]] = {}
        for user, *row in zip(*(column.to_pylist() for column in cells.columns), strict=True):
            if user is None and not any(row):
                continue
            truths = []
            for name, cell in zip(factors, row, strict=True):
                if (cell or "").casefold() not in TRUTHS:
                    problem = f"{cell or ''!r} in column {name!r} is not 0 or 1."
                    raise table.error(problem, user, cell)
                truths.append(TRUTHS[cell.casefold()])
            if held.setdefault(user, truths) != truths:
                raise InputError(f"{file} has two different rows for user {user!r}.")
    if missing := [user for user in users if user not in held]:
        raise InputError(
            f"{file} has no row for {len(missing):,} of the {len(users):,} users, "
            f"such as {missing[:3]}."
        )
    matrix = np.array([held[user] for user in users], bool)
    candidates = [(name, list[str](), has) for name, has in zip(factors, matrix.T, strict=True)]
    return select_factors(users, candidates, settings)
