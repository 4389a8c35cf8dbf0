"""Ids that a spreadsheet or a numeric type has changed."""

import re
import unicodedata
from collections.abc import Iterable

from recprism.errors import InputError

ROUNDED = r"\d[.,]\d{1,5}E\+1\d|\d(\.\d+)?e\+1[6-9]"
"""A long id as a spreadsheet or a float column leaves it, such as 9.78044E+12."""


def refuse_respelt(
    kind: str, ids: Iterable[str], here: object, others: Iterable[str], there: object
) -> None:
    """Refuse if an id of one table is in the other only in a different spelling."""
    own, theirs = set(ids), set(others)
    missing = sorted(own - theirs)
    twins = {_bare(other): other for other in sorted(theirs - own)} if missing else {}
    found = [(id_, twins[_bare(id_)]) for id_ in missing if _bare(id_) in twins]
    # Short ids that differ in case alone may well be different, unless most are such pairs.
    if len(found) < len(missing) / 2:
        found = [pair for pair in found if pair[0].casefold() != pair[1].casefold()]
    if found:
        raise InputError(
            f"The {kind} {found[0][0]!r} of {here} is spelt {found[0][1]!r} in {there}, and "
            f"{len(found):,} ids differ in this way. Ids are compared as text, so save both with "
            "the same spelling. Spreadsheets and pandas drop the leading zeros of numbers."
        )


def _bare(id_: str) -> str:
    return re.sub(r"^0+(?=.)|\.0+$", "", unicodedata.normalize("NFKC", id_)).casefold()
