"""Digests of code, so that a job reruns when the code that it runs changes, and only then."""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from recprism.files import digest
from recprism.jobs.checksums import file_checksum
from recprism.jobs.syntax import essence

# The package's table of names, wording, estimates, checks, and the frame around each script.
_SHAPE_NO_RESULT = (
    *("recprism", "recprism.errors", "recprism.messages", "recprism.tuning.progress"),
    *("recprism.models.costs", "recprism.models.memory", "recprism.models.checks"),
    *("recprism.jobs.job", "recprism.jobs.code_digests", "recprism.jobs.warm_start"),
)
# A journal's name holds the data and the tuning settings, and for the metric a value that it gives.
_SHAPE_NO_TRIAL = (
    *("recprism.files", "recprism.tuning.journal", "recprism.tuning.settings"),
    *("recprism.effectiveness.names", "recprism.effectiveness.metrics"),
)


def job_digest(script: str, modules: Sequence[str] = (), resources: Sequence[str] = ()) -> str:
    """A hash of a rule's param `code`. The job takes it again, in case of an edit meanwhile."""
    checksums = [file_checksum(Path(path)) for path in resources]
    return digest([script_digest(Path(script), *modules), checksums])


@cache
def script_digest(script: Path, *modules: str) -> str:
    """A hash of a script, some modules, and all that they import but third-party libraries."""
    code, imported = _parse(script, package="")
    return digest([code, _with_imports([*imported, *modules], modules, _SHAPE_NO_RESULT)])


def search_digest(model: type) -> str:
    """A hash of the code that proposes, trains and ranks in a search of this model."""
    modules, ignored = tuple(model_modules(model)), _SHAPE_NO_RESULT + _SHAPE_NO_TRIAL
    return digest(_with_imports(["recprism.tuning.search", *modules], modules, ignored))


def model_modules(model: type) -> list[str]:
    """The modules that define a model and its base classes."""
    modules = {base.__module__ for base in model.__mro__}
    own = {"recprism", model.__module__.partition(".")[0]}
    return sorted(m for m in modules if (top := m.partition(".")[0]) in own or _is_local(top))


def _with_imports(
    pending: list[str], named: tuple[str, ...], ignored: tuple[str, ...]
) -> dict[str, str]:
    """Each module's hash. Imports are followed into the packages `named` and the user's own."""
    packages = {"recprism", *(module.partition(".")[0] for module in named)}
    found: dict[str, str] = {}
    while pending:
        name = pending.pop()
        top = name.partition(".")[0]
        if name in found or name in ignored or not (top in packages or _is_local(top)):
            continue
        if source := _source(name):
            package = name if source.stem == "__init__" else name.rpartition(".")[0]
            found[name], imported = _parse(source, package)
            pending += imported
    return found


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
    tree = ast.parse(source.read_bytes())
    return digest(essence(tree)), list(_imports(tree, package))


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            anchor = package.rsplit(".", node.level - 1)[0] if node.level else None
            parent = ".".join(filter(None, [anchor, node.module]))
            yield parent
            yield from (f"{parent}.{alias.name}" for alias in node.names)
