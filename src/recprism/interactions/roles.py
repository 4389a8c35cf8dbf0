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
_WHY_NEEDED = {
    "rating": "`min_rating` needs ratings. ",
    "timestamp": "A split by time needs timestamps, or `time_ordered: true`. ",
}


def find_roles(table: OpenTable, needs: list[str]) -> dict[str, str]:
    """Beside the roles of `columns:` there may be two more.

    `clock` is the time of day of the timestamp's date, and `outcome` a column such as `clicked`,
    which may mark some rows as no interactions.
    """
    file, roles = table.file, {}
    if isinstance(pair := file.columns.get("timestamp"), list) and "timestamp" in needs:
        roles["timestamp"], roles["clock"] = (
            given_column(file, table.names, n, "timestamp") for n in pair
        )
    by_place = {} if table.has_header else _roles_by_place(table)
    outcome = next((name for name in table.names if _OUTCOME.fullmatch(plain(name))), None)
    for role in dict.fromkeys(["user", "item", *needs, "rating"]):
        name = roles.get(role) or table.column(role) or by_place.get(role)
        if not name and role in ("user", "item", *needs):
            table.find_late_keys()
            name = table.column(role) or (outcome if role == "rating" else None)
            if not name:
                raise InputError(
                    f"{_WHY_NEEDED.get(role, '')}{missing_column(file, table.names, role)}"
                )
        if name:
            roles[role] = name
    if roles["user"] == roles["item"]:
        raise InputError(f"{file}: user and item are both column {roles['user']!r}.")
    if (
        "timestamp" in roles
        and "clock" not in roles
        and (clock := _clock_of(table, roles["timestamp"]))
    ):
        roles["clock"] = clock
    if outcome and outcome not in roles.values() and "rating" not in (*needs, *file.columns):
        roles["outcome"] = outcome
    return roles


def _clock_of(table: OpenTable, date: str) -> str | None:
    """The column with the times of day of these dates."""
    if not table.has_header:
        names = table.names[table.names.index(date) + 1 :][:1]
    else:
        wanted = ("time", "timeofday", "clock", plain(date).replace("date", "time"))
        names = [name for name in table.names if plain(name) in wanted and name != date]
    for name in names:
        clocks = [bool(re.fullmatch(CLOCK, cell)) for cell in table.head(name)]
        if sum(clocks) > len(clocks) / 2 and all(map(_is_day, table.head(date))):
            return name
    return None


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
    is_wide = len(heads) > (2 if table.delimited and table.delimited.is_spaced else 5)
    is_whole = all(cell.isdecimal() for cells in heads.values() for cell in cells)
    is_counting = len(first) > 4 and first == [str(row) for row in range(len(first))]
    if len(roles) == 2 and (
        is_counting or (is_wide and is_whole and len(set(first)) == len(first))
    ):
        raise InputError(
            f"{file} has no header, and no value of its first column repeats. "
            f"{lists_advice(file)} Is it a table? {advice}"
        )
