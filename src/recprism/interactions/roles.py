"""Which columns of a table of interactions hold the user, the item, the rating and so on."""

import re

from recprism.errors import InputError
from recprism.reading.cells import CLOCK, is_number
from recprism.reading.columns import given_column, missing_column, plain
from recprism.reading.delimited import lists_advice
from recprism.reading.tables import OpenTable

PART_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_OUTCOME = re.compile(
    r"labels?|target|y|feedback|response|reward|(is|has|was)?"
    r"(click(s|ed)?|liked?|purchased?|bought|buy|recommend(ed)?|positive|relevant|interacted"
    r"|watched|viewed|played|converted)"
)
_NO_ID = re.compile(
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?)([ T].*)?|{CLOCK}"
    r"|(\w+,? )?(\d\d?[ -])?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w*[ -][-+\d ,:]{4,}"
    r"|-?\d{1,3}[.,]\d+|1[0-7]\d{8}(\d{3}|\.\d+)?"
)
"""A date, a time of day, a small decimal or an epoch time."""
_MOST_COLUMNS = 20
_WHY_NEEDED = {
    "rating": "`min_rating` needs ratings. ",
    "timestamp": "A split by time needs timestamps, or `time_ordered: true`. ",
}


def find_roles(table: OpenTable, needs: list[str]) -> dict[str, str]:
    """Beside the roles of `columns:` there may be `clock`, the time of day of a date."""
    file, roles = table.file, {}
    if isinstance(pair := file.columns.get("timestamp"), list) and "timestamp" in needs:
        date, clock = (given_column(file, table.names, column, "timestamp") for column in pair)
        roles = {"timestamp": date, "clock": clock}
    fallbacks = {} if table.has_header else _roles_by_place(table)
    if "rating" in needs and (outcomes := find_outcomes(table)):
        fallbacks["rating"] = outcomes[0] if len(outcomes) == 1 else ""
    needed = ["user", "item", *needs]
    for role in dict.fromkeys([*needed, "rating"]):
        if name := roles.get(role) or table.column(role, role in needed) or fallbacks.get(role):
            roles[role] = name
        elif role in needed:
            problem = missing_column(file, table.names, role)
            raise InputError(f"{_WHY_NEEDED.get(role, '')}{problem}")
    if roles["user"] == roles["item"]:
        raise InputError(f"{file}: user and item are both column {roles['user']!r}.")
    if "timestamp" in roles and "clock" not in roles:
        roles |= _clock_of(table, roles["timestamp"])
    return roles


def find_outcomes(table: OpenTable) -> list[str]:
    """The columns, such as `clicked`, that may say whether a row is an interaction."""
    return [name for name in table.names if _OUTCOME.fullmatch(plain(name))]


def _clock_of(table: OpenTable, date: str) -> dict[str, str]:
    """The column of times of day, if these dates have none of their own."""
    wanted = ("time", "timeofday", "clock", plain(date).replace("date", "time"))
    named = [name for name in table.names if plain(name) in wanted and name != date]
    for name in named if table.has_header else table.names[table.names.index(date) + 1 :][:1]:
        has_clocks = any(re.fullmatch(CLOCK, cell) for cell in table.head(name))
        if has_clocks and all(map(_is_day, table.head(date))):
            return {"clock": name}
    return {}


def _is_day(cell: str) -> bool:
    return len(cell) == 8 if is_number(cell) else ":" not in cell.replace(" 00:00:00", "")


def _roles_by_place(table: OpenTable) -> dict[str, str]:
    """Without a header: user, item, and then what each further column looks like."""
    file = table.file
    given = [place for place in file.columns.values() if not isinstance(place, list)]
    taken = {given_column(file, table.names, place, "a role") for place in given}
    free = {name: table.head(name) for name in table.names if name not in taken}
    ids = [role for role in ("user", "item") if role not in file.columns]
    roles = dict(zip(ids, free, strict=False))
    if roles and len(table.names) > 2:
        _refuse_unlikely_ids(table, roles, free)
    for name in list(free)[len(ids) :]:
        cell = next(iter(free[name]), "")
        if cell.casefold() in PART_NAMES:
            roles.setdefault("split", name)
        elif is_number(cell) and len(cell) < 8 and "rating" not in roles:
            roles["rating"] = name
        elif re.search(r"\d", cell):
            roles.setdefault("timestamp", name)
    return roles


def _refuse_unlikely_ids(
    table: OpenTable, roles: dict[str, str], heads: dict[str, list[str]]
) -> None:
    """`heads` holds the first cells of the columns that have no role in the settings."""
    file, first = table.file, next(iter(heads.values()))
    advice = f"Give positions from 1, as in {file.given_as('columns: {user: 2, item: 3}')}."
    for role, name in roles.items():
        if heads[name] and all(map(_NO_ID.fullmatch, heads[name])):
            problem = f"its {name} holds {heads[name][0]!r}, which looks like no {role} id"
            raise InputError(f"{file} has no header, and {problem}. {advice}")
    are_whole = all(cell.isdecimal() for cells in heads.values() for cell in cells)
    is_wide = len(heads) > (2 if table.delimited and table.delimited.is_spaced else 5)
    may_be_lists = is_wide and are_whole and len(set(first)) == len(first)
    is_counting = len(first) > 4 and first == [str(row) for row in range(len(first))]
    if len(roles) == 2 and (may_be_lists or is_counting):
        problem = f"no value of its first column repeats. {lists_advice(file)} Is it a table?"
        raise InputError(f"{file} has no header, and {problem} {advice}")
    if len(roles) == 2 and len(heads) > _MOST_COLUMNS:
        problem = "may be a matrix of users × items. Give one row for each pair. Is it a table?"
        raise InputError(f"{file} has no header, and {problem} {advice}")
