"""Which row of a table is its header, and which column plays which role."""

import re
from collections.abc import Iterable, Sequence

from recprism.data.table_file import TableFile
from recprism.errors import InputError

# In order of preference, as `plain` spells them. A `;` parts the names that are equally good.
USUAL_NAMES = {
    "user": "user userid uid useridx reviewerid customerid; customer reviewer username member "
    "memberid visitorid clientid; users",
    "item": "parentasin; item itemid iid itemidx movieid asin businessid bookid productid; "
    "trackid songid articleid gameid isbn sku; artistid movie product book track song items",
    "rating": "rating ratings overall stars; score bookrating",
    "timestamp": "timestamp unixreviewtime; datetime; date; time ts createdat ratedat dateadded",
    "split": "split; set fold partition",
    "tag": "tag tags tagname; genre genres; category categories class; shelf shelves label "
    "labels keyword keywords",
    "title": "title movietitle booktitle itemtitle; name itemname productname",
}
Row = Sequence[str]


def plain(name: str) -> str:
    """A column's name without case, punctuation or RecBole's type: `User ID` is `userid`."""
    return re.sub(r":(token|float)(_seq)?$|[\W_]", "", name.strip().casefold())


def names_for(*roles: str) -> set[str]:
    return {name for role in roles for name in USUAL_NAMES[role].replace(";", "").split()}


def find_header(file: TableFile, rows: Sequence[Row]) -> tuple[int, bool]:
    """The index of the table's first row, below any title, and whether it holds column names."""
    given = [*file.columns.values(), file.item_alias]
    known = names_for(*USUAL_NAMES) | {plain(name) for name in given if isinstance(name, str)}
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = max(set(filled) - {0}, key=lambda count: (filled.count(count), count))
    # A header may leave one cell empty, above the row labels.
    start = next(
        index
        for index, (row, count) in enumerate(zip(rows, filled, strict=True))
        if count >= usual
        or (count == usual - 1 > 1 and not row[0].strip())
        or sum(plain(cell) in known for cell in row) > 1
    )
    named = [sum(plain(cell) in known for cell in row) for row in rows[start : start + 10]]
    if max(named) > 1 and named[0] < 2:
        return start + named.index(max(named)), True
    first, below = rows[start], [row for row in rows[start + 1 :] if len(row) == len(rows[start])]
    if named[0] and any(plain(cell) in known - names_for("tag") for cell in first):
        return start, True
    if any(isinstance(column, int) for column in file.columns.values()):
        return start, False
    if len(first) > 2 and [cell for cell in first if cell] == _counting(first):
        return start, True
    return start, not any(
        _is_data(cell.strip(), [row[index].strip() for row in below])
        for index, cell in enumerate(first)
    )


def _counting(row: Row) -> list[str]:
    """The names that pandas gives to unnamed columns."""
    return [str(number) for number in range(sum(map(bool, row)))]


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?", cell))


def _is_data(cell: str, below: list[str]) -> bool:
    """Whether a cell of the first row looks like those under it, and so is no column name."""
    coded = all(re.search(r"\d", other) for other in [cell, *below])
    return bool(cell) and (
        is_number(cell) or cell in below or (coded and not all(map(is_number, below)))
    )


def find_column(file: TableFile, names: Sequence[str], role: str) -> str | None:
    """The column that the settings, or else the usual names, give a role."""
    given = file.columns.get(role)
    if isinstance(given, int):
        if given > len(names):
            raise InputError(f"{file} has {len(names)} columns, so {role} cannot be in {given}.")
        return names[given - 1]
    if given in names:
        return given
    choices = [[plain(given)]] if given else [part.split() for part in USUAL_NAMES[role].split(";")]
    if role == "item" and file.item_alias and not given:
        choices.insert(0, [plain(file.item_alias)])
    taken = {plain(str(name)) for other, name in file.columns.items() if other != role}
    for choice in choices:
        found = [name for name in names if plain(name) in set(choice) - (set() if given else taken)]
        if len(found) > 1:
            raise InputError(
                f"{file}: the {role} could be in {_listed(found)}. "
                f"Choose one with `columns: {{{role}: NAME}}`."
            )
        if found:
            return found[0]
    if given:
        raise InputError(f"{file} has no column {given!r}. Its columns are {_listed(names)}.")
    return None


def missing_column(file: TableFile, names: Sequence[str], role: str, key: str = "") -> InputError:
    return InputError(
        f"{file} has no {role} column. Its columns are {_listed(names)}. Name it with "
        f"`columns: {{{key or role}: NAME}}`, or by its position from 1 if there is no header."
        + (" If columns are parted by spaces, set `delimiter:`." if len(names) == 1 else "")
    )


def _listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:40]) for name in list(names)[:20])
