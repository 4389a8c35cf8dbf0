"""Where the Snakefile, the rules, the configs and the resources lie."""

from contextlib import suppress
from importlib.metadata import files
from pathlib import Path

from recprism.files import digest

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries them inside the package; a checkout keeps them at its root.
BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]


def lone_package(parent: Path) -> Path:
    """A folder within `parent` that gives another environment RecPrism and no other package."""
    folder = parent.absolute() / digest(str(_PACKAGE))
    folder.mkdir(parents=True, exist_ok=True)
    metadata = next(file for file in files("recprism") or [] if file.name == "METADATA")
    for target in (_PACKAGE, Path(metadata.locate()).parent):
        with suppress(FileExistsError):
            (folder / target.name).symlink_to(target)
    return folder
