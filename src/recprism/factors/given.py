"""A user × factor table that the researcher brings, in place of tags."""

import pandas as pd

from recprism.errors import InputError
from recprism.reading.columns import missing_column
from recprism.reading.table_file import TableFile
from recprism.reading.user_rows import read_user_rows


def read_user_factors(file: TableFile, users: list[str]) -> pd.DataFrame:
    """Typed columns with a row for each of `users`, in their order. Other rows are not used."""
    table = read_user_rows(file, "factors", only=users)
    if table.ids is None or not (table.ids_are_certain or table.notes or file.columns):
        raise missing_column(file, table.names, "user")
    frame = table.frame.set_axis(table.ids.rename("user"))
    frame = frame[~frame.reset_index(allow_duplicates=True).duplicated().to_numpy()]
    if frame.index.has_duplicates:
        twice = frame.index[frame.index.duplicated()][0]
        raise InputError(f"{file} has two different rows for user {twice!r}.")
    if missing := [user for user in users if user not in frame.index]:
        raise InputError(
            f"{file} has no row for {len(missing):,} of the {len(users):,} users, "
            f"such as {missing[:3]}."
        )
    return frame.loc[users]
