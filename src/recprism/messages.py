"""Text for people: a sentence for settings that pydantic refused, and labels that fit."""

import re
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from recprism.errors import InputError, suggestion


def checked[Block: BaseModel](schema: type[Block], values: Any) -> Block:
    """Keyword arguments as a block of settings, or an InputError that names the mistake."""
    try:
        return schema.model_validate(values)
    except ValidationError as error:
        raise InputError(describe(error, schema)) from None


def describe(error: ValidationError, schema: type[BaseModel], *prefix: str) -> str:
    """Name the key of the first mistake. A mistyped key comes first: it causes other errors."""
    mistake = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    location = [part for part in mistake["loc"] if isinstance(part, str) and "[" not in part]
    match mistake["type"]:
        case "extra_forbidden":
            known = _keys(schema, location[:-1])
            problem = f"unknown key. {suggestion(location[-1], known) if known else ''}"
        case "missing":
            problem = "this key is required."
        case "value_error":
            problem = str(mistake["ctx"]["error"])
        case "model_type" | "dict_type":
            problem = f"expected `key: value` pairs, not {mistake['input']!r}."
        case _:
            problem = f"{mistake['msg'].replace('Input s', 's')}, not {mistake['input']!r}."
    key = ".".join([*prefix, *location])
    return f"{key}: {problem}".strip() if key else problem


def dimension_names(count: int) -> list[str]:
    return [f"z{number}" for number in range(1, count + 1)]


def as_list(lines: list[str], most: int = 20) -> str:
    """To follow the colon of a message."""
    shown = [*lines[:most], "…"] if len(lines) > most else lines
    return "".join(f"\n  {line}" for line in shown)


def shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    kept = text[: length - 1]
    # Half of a title's year says nothing.
    return f"{re.sub(r' \(\d*$', '', kept)}…"


def _keys(schema: Any, location: list[str]) -> list[str]:
    """The keys that the block at `location` accepts."""
    for part in location:
        # Any other part is a name that the user chose, such as a dataset's.
        if part in schema.model_fields:
            schema = _block_within(schema.model_fields[part].annotation) or schema
    return [field.alias or name for name, field in schema.model_fields.items()]


def _block_within(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_block_within, get_args(annotation))), None)
