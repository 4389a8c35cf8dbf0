"""Which row of a table is its header, and which column plays which role."""

import re
from collections.abc import Iterable, Sequence

from recprism.errors import InputError
from recprism.reading.table_file import TableFile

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
TRUTHS = {
    **dict.fromkeys(("1", "1.0", "1,0", "true", "t", "yes", "y"), True),
    **dict.fromkeys(("0", "0.0", "0,0", "false", "f", "no", "n"), False),
}
Row = Sequence[str]


def plain(name: str) -> str:
    """A column's name without case, punctuation or RecBole's type: `User ID` is `userid`."""
    return re.sub(r":(token|float)(_seq)?$|[\W_]", "", name.strip().casefold())


def names_for(*roles: str) -> set[str]:
    return {name for role in roles for name in USUAL_NAMES[role].replace(";", "").split()}


def _known_names(file: TableFile) -> set[str]:
    given = [*file.columns.values(), file.item_alias]
    return names_for(*USUAL_NAMES) | {plain(name) for name in given if isinstance(name, str)}


def telling_lines(file: TableFile, lines: list[str]) -> list[str]:
    """The lines to sniff. A header shows the delimiter better than titles and free text do."""
    filled = [line for line in lines if re.search(r"\w", line)]
    cells = {line: [plain(cell) for cell in re.split(r"[,;|\t]", line)] for line in filled[:10]}
    known, ids = _known_names(file), names_for("user") | {"id"}
    headers = [line for line, names in cells.items() if sum(name in known for name in names) > 1]
    headers += [line for line, names in cells.items() if len(names) > 1 and names[0] in ids]
    decimal_commas = re.compile(r"[-+\d,eE]+(;[-+\d,eE]+)+\s*")
    return headers[:1] or [
        line.replace(",", ".") if decimal_commas.fullmatch(line) else line for line in filled
    ]


def find_header(file: TableFile, rows: Sequence[Row]) -> tuple[int, bool]:
    """The index of the table's first row, below any title, and whether it holds column names."""
    known = _known_names(file)
    named = [sum(plain(cell) in known for cell in row) for row in rows]
    filled = [sum(map(bool, row)) for row in rows]
    usual = max(set(filled) - {0}, key=lambda count: (filled.count(count), count))
    # A header may leave one cell empty, above the row labels.
    start = next(
        index
        for index, (row, count) in enumerate(zip(rows, filled, strict=True))
        if count >= usual or (count == usual - 1 > 1 and not row[0]) or named[index] > 1
    )
    for index in range(start, min(start + 10, len(rows))):
        if named[index] > 1:
            return index, True
    first = rows[start]
    if any(plain(cell) in known - names_for("tag") for cell in first):
        return start, True
    has_positions = any(isinstance(column, int) for column in file.columns.values())
    if not has_positions and _is_header(
        first, [r for r in rows[start + 1 :] if len(r) == len(first)]
    ):
        return start, True
    # Rows with gaps above the first full one are data too.
    return next(
        (n for n in range(start) if len(rows[n]) == len(first) and filled[n] > 1), start
    ), False


def _is_header(first: Row, below: Sequence[Row]) -> bool:
    names = [cell for cell in first if cell]
    if names == [str(number) for number in range(len(names))]:  # as pandas numbers its columns
        return len(first) > 2 or any("." in row[0] for row in below)
    return not any(_is_data(cell, [row[n] for row in below]) for n, cell in enumerate(first))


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
