"""The error that is the user's to mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A mistake in a config, a file or an argument. Commands print it with no traceback."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the choice nearest to a mistyped word, or else all of them."""
    known = sorted(choices)
    nearest = get_close_matches(word.lower(), known, n=1)
    return f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(known)}."
