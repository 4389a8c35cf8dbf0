"""Digests of code and data, so that a job reruns when they change and only then."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from recprism.files import digest, write_text

# Plumbing that cannot change a number.
_UNTRACKED = {"recprism", "recprism.errors", "recprism.files", "recprism.jobs.job"}
_REMEMBERED = Path(".snakemake/checksums")
_QUICK_TO_HASH = 2**20


def file_checksum(path: Path) -> str:
    """A file's SHA-256. That of a large file is remembered until the file is written again."""
    status = path.stat()
    if status.st_size < _QUICK_TO_HASH:
        return _sha256(path)
    identity = [str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    remembered = _REMEMBERED / digest(identity)
    if not remembered.exists():
        write_text(remembered, _sha256(path))
    return remembered.read_text()


@cache
def code_digest(script: Path, *modules: str) -> str:
    """A hash of a script, some modules, and all they import but third-party libraries.

    Comments, docstrings, layout and the place of installation do not count.
    """
    packages = {"recprism", *(module.partition(".")[0] for module in modules)}
    code, imported = _parse(script, package="")
    found = {"": code}
    pending = [*imported, *modules]
    while pending:
        name = pending.pop()
        top = name.partition(".")[0]
        if name in found or name in _UNTRACKED or not (top in packages or _is_local(top)):
            continue
        if source := _source(name):
            package = name if source.stem == "__init__" else name.rpartition(".")[0]
            found[name], imported = _parse(source, package)
            pending += imported
    return digest(found)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _is_local(package: str) -> bool:
    """Whether this is the user's own code, such as a helper module beside a plug-in model."""
    spec = None if package in sys.stdlib_module_names else find_spec(package)
    places = [spec.origin or "", *(spec.submodule_search_locations or [])] if spec else []
    return bool(places) and not any(re.search("(site|dist)-packages", path) for path in places)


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
