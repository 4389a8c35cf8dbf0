"""Imports go one way: a part of the library uses only those listed before it."""

import ast
from collections import Counter
from pathlib import Path

import recprism

PACKAGE = Path(recprism.__file__).parent
LAYERS = [
    *("errors", "settings", "files", "bundle", "messages", "sheets"),
    *("reading", "interactions", "items", "factors", "datasets"),
    *("models.costs", "models.space", "models.base", "training", "models"),
    *(
        "effectiveness",
        "tuning",
        "explanations",
        "lenses",
        "measures",
        "dimensions",
        "study",
        "jobs",
        "summary",
    ),
    *("api", "commands", "cli", "__init__", "__main__"),
]


def layer(module):
    return LAYERS.index(module if module in LAYERS else module.partition(".")[0])


def test_no_module_imports_from_a_later_layer():
    imports = [
        (".".join(path.relative_to(PACKAGE).with_suffix("").parts), node.module)
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("recprism.")
    ]
    assert len(imports) > 100
    assert not [(a, b) for a, b in imports if layer(b.removeprefix("recprism.")) > layer(a)]


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for path in PACKAGE.rglob("*.py")
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.ClassDef)
    )
    assert not [name for name, count in names.items() if count > 1]
