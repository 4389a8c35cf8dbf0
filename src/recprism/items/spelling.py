"""Merging the spellings of a tag by rule, and then by a merge-and-drop list."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import yaml
from pydantic import ConfigDict, Field, ValidationError

from recprism.bundle import BUNDLE
from recprism.errors import InputError
from recprism.messages import describe
from recprism.settings import Settings

SHIPPED_LISTS = ("shelves", "movie-tags")
_NOT_PLURALS = {"news", "blues", "series", "species", "mars", "aids", "physics", "glasses"}
_MARKS = re.compile(r"['’\u0300-\u036f]|(?<=\w)[-_ ]s\b")  # accents and possessives
# Symbols and the vowel marks of other scripts are kept: C++ is not C, and <18 is not >18.
_SYMBOLS = "$%<=>¢-¥°±×÷\u20a0-\u20cf\u2190-\u2bff\U0001f000-\U0001faff"
_WORD = re.compile(
    rf"(?:(?<!\S)-(?=\d))?(?:[^\W_]|[*?\u0590-\u1dff\u3099\u309a{_SYMBOLS}])+[+#]*(?:(?<=^\w)-$)?"
)
_GAPS = re.compile(r"(?<!\d) | (?!\d)|[*?]")
_PLACEHOLDER = re.compile(r"[-–—\w.?/,;|'\"()\[\]\s]*")


class TagList(Settings):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    merge: dict[str, list[str]] = Field(default_factory=dict)
    """A tag, and the others that count as it. A tag may count as several."""
    drop: list[str] = Field(default_factory=list)
    """Tags that say nothing of content; * stands for any text."""


def read_tag_list(name: str | None, drop: Iterable[str] = ()) -> TagList:
    """A YAML file, or a shipped list; a copy of that in ./resources is preferred."""
    if name is None:
        return TagList(drop=list(drop))
    path = Path(name).expanduser()
    if name in SHIPPED_LISTS:
        path = Path("resources") / f"{name}.yaml"
        path = path if path.exists() else BUNDLE / path
    try:
        listed = TagList.model_validate(yaml.safe_load(path.read_bytes()) or {})
    except (OSError, yaml.YAMLError) as error:
        shipped = ", ".join(SHIPPED_LISTS)
        raise InputError(f"tag_list is {shipped}, none or a YAML file: {error}") from None
    except ValidationError as error:
        raise InputError(f"{path}: {describe(error, TagList)}") from None
    return TagList(merge=listed.merge, drop=[*listed.drop, *drop])


@lru_cache(maxsize=2**16)
def _singular(word: str) -> str:
    """A stem that a word shares with its plural: movie and movies are both `movy`."""
    if len(word) < 4 or not word.isalpha() or word in _NOT_PLURALS:
        return word
    word = re.sub(r"(?<=ss|sh|ch|.x|ro)es$|(?<![sui])s$", "", word)
    return re.sub(r"(?<=..)ie$", "y", word)


def words(tag: str) -> str:
    """A tag without case, accents, punctuation, possessives or plurals."""
    text = _MARKS.sub("", unicodedata.normalize("NFKD", html.unescape(tag)).casefold())
    return " ".join([_singular(word) for word in _WORD.findall(text) if word != "and"])


def _pattern(tag: str) -> str:
    """A regular expression in which a `*` that stands alone may also be no word at all."""
    meanings = {"* ": "(?:.* )?", " *": "(?: .*)?", "*": ".*", "?": r"\d"}
    pieces = re.split(r"(\* | \*$|[*?])", words(tag))
    return "".join(meanings.get(piece, re.escape(piece)) for piece in pieces)


def key(tag: str) -> str:
    """What all spellings of a tag share. Spaces count only between digits."""
    return _joined(words(tag), tag)


def _joined(spaced: str, tag: str) -> str:
    """A tag of punctuation alone, such as *** or ++, is its own key."""
    return _GAPS.sub("", spaced) or ("" if _PLACEHOLDER.fullmatch(tag) else tag.strip())


def merge_spellings(spellings: Iterable[str], listed: TagList) -> dict[str, list[str]]:
    """The tags that each spelling counts as; none if it is dropped.

    A tag is called as in the list's `merge`, or else by its first spelling.
    """
    names = {key(name): name for name in listed.merge}
    targets: dict[str, list[str]] = {}
    for name, others in listed.merge.items():
        for other in others:
            targets.setdefault(key(other), []).append(key(name))
    dropped = {"", *(key(tag) for tag in listed.drop if "*" not in tag)}
    patterns = re.compile("|".join(_pattern(tag) for tag in listed.drop if "*" in tag))
    own = {}
    for spelling in spellings:
        spaced = words(spelling)
        own[spelling] = joined = _joined(spaced, spelling)
        names.setdefault(joined, html.unescape(spelling))
        if joined not in targets and spaced and patterns.fullmatch(spaced):
            dropped.add(joined)
    return {
        spelling: [names[tag] for tag in targets.get(joined, [joined]) if tag not in dropped]
        if joined not in dropped
        else []
        for spelling, joined in own.items()
    }
