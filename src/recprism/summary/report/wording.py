"""Lists and numbers as a sentence has them."""

from collections.abc import Iterable


def listed(words: Iterable[str], joint: str = "and") -> str:
    *most, last = words
    return f"{', '.join(most)} {joint} {last}" if most else last


def number(value: float, style: str) -> str:
    return format(value, "z" + style).replace("-", "−")
