"""Which column plays which role, by its name."""

import re
from collections.abc import Iterable, Sequence

from recprism.errors import InputError
from recprism.reading.table_file import TableFile

# In order of preference, as `plain` spells them. A `;` separates the names that are equally good.
USUAL_NAMES = {
    "user": "user userid uid useridx reviewerid customerid; customer reviewer username member "
    "memberid visitorid clientid; users",
    "item": "parentasin; item itemid iid itemidx movieid asin businessid bookid productid; "
    "trackid songid articleid gameid isbn sku; artistid movie product book track song items "
    "itemids",
    "rating": "rating ratings overall stars; score bookrating",
    "timestamp": "timestamp unixreviewtime; datetime; date; time ts createdat ratedat dateadded",
    "split": "split; set fold partition",
    "tag": "tag tags tagname; genre genres; category categories class; shelf shelves label "
    "labels keyword keywords; tagvalue; tagid tagids",
    "title": "title movietitle booktitle itemtitle; name itemname productname",
}


def plain(name: str) -> str:
    """A column's name without case, punctuation or RecBole's type: `User ID` is `userid`."""
    return re.sub(r":(token|float)(_seq)?$|[\W_]", "", name.strip().casefold())


def names_for(*roles: str) -> set[str]:
    return {name for role in roles for name in USUAL_NAMES[role].replace(";", "").split()}


def known_names(file: TableFile) -> set[str]:
    given = [*file.columns.values(), file.item_alias]
    return {"id", *names_for(*USUAL_NAMES), *(plain(n) for n in given if isinstance(n, str))}


def distinct_names(header: Iterable[str]) -> list[str]:
    """Columns with no name are called `column1`, `column2` and so on, by their position."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = cell or f"column{position}"
        while name in names:
            name += "_"
        names[name] = None
    return list(names)


def find_column(file: TableFile, names: Sequence[str], role: str) -> str | None:
    """The column that the settings, or else the usual names, give a role."""
    if role in file.columns:
        return given_column(file, names, file.columns[role], role)
    choices = [part.split() for part in USUAL_NAMES.get(role, "").split(";")]
    if role == "item" and file.item_alias:
        choices.insert(0, [plain(file.item_alias)])
    taken = {plain(str(name)) for name in file.columns.values()}
    found = (_named(file, names, set(choice) - taken, role) for choice in choices)
    return next(filter(None, found), None)


def given_column(file: TableFile, names: Sequence[str], given: str | int, role: str) -> str:
    if isinstance(given, int):
        if given > len(names):
            raise InputError(f"{file} has {len(names)} columns, so {role} cannot be in {given}.")
        return names[given - 1]
    if found := given if given in names else _named(file, names, {plain(given)}, role):
        return found
    raise InputError(f"{file} has no column {given!r}. Its columns are {_listed(names)}.")


def _named(file: TableFile, names: Sequence[str], choice: set[str], role: str) -> str | None:
    found = [name for name in names if plain(name) in choice]
    if len(found) > 1:
        raise InputError(
            f"{file}: the {role} could be in {_listed(found)}. "
            f"Choose one with {file.given_as(f'columns: {{{role}: NAME}}')}."
        )
    return found[0] if found else None


def missing_column(file: TableFile, names: Sequence[str], role: str) -> InputError:
    return InputError(
        f"{file} has no {role} column. Its columns are {_listed(names)}. Name it with "
        f"{file.given_as(f'columns: {{{role}: NAME}}')}, or by its position from 1."
        + (" If there are more columns, set `delimiter:` too." if len(names) == 1 else "")
    )


def _listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:40]) for name in list(names)[:20])
