"""Digests of code and data, so that a job reruns when they change and only then."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from recprism.files import digest, write_text

# Plumbing that cannot change a number.
_UNTRACKED = {"recprism", "recprism.errors", "recprism.files", "recprism.study.job"}


def file_checksum(path: Path, memory: Path) -> str:
    """A file's SHA-256, remembered in the folder `memory` until the file is written again."""
    status = path.stat()
    identity = [str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    remembered = memory / digest(identity)
    if not remembered.exists():
        with path.open("rb") as file:
            write_text(remembered, hashlib.file_digest(file, "sha256").hexdigest())
    return remembered.read_text()


@cache
def code_digest(script: Path, *modules: str) -> str:
    """A hash of a script, some modules, and all they import from RecPrism or their own package.

    Comments, docstrings, layout and the place of installation do not count.
    """
    packages = {"recprism", *(module.partition(".")[0] for module in modules)}
    code, imported = _parse(script, package="")
    found = {"": code}
    pending = [*imported, *modules]
    while pending:
        name = pending.pop()
        if name in found or name in _UNTRACKED or name.partition(".")[0] not in packages:
            continue
        if source := _source(name):
            package = name if source.stem == "__init__" else name.rpartition(".")[0]
            found[name], imported = _parse(source, package)
            pending += imported
    return digest(found)


@cache
def _source(module: str) -> Path | None:
    """A module's source file, found without importing it or its parents."""
    top, *rest = module.split(".")
    spec = find_spec(top)
    for part in rest:
        folders = spec and spec.submodule_search_locations
        spec = PathFinder.find_spec(part, list(folders)) if folders else None
    return Path(spec.origin) if spec and spec.origin and spec.origin.endswith(".py") else None


@cache
def _parse(source: Path, package: str) -> tuple[str, list[str]]:
    tree = _WithoutProse().visit(ast.parse(source.read_bytes()))
    return ast.unparse(tree), list(_imports(tree, package))


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            anchor = package.rsplit(".", node.level - 1)[0] if node.level else None
            parent = ".".join(filter(None, [anchor, node.module]))
            yield parent
            yield from (f"{parent}.{alias.name}" for alias in node.names)


class _WithoutProse(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node
