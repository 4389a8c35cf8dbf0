"""Files as addresses that hold their own content, so that the page can show and save them."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from recprism.summary.figures.plans import FigurePlan
from recprism.summary.tables.formats import RENDERERS
from recprism.summary.tables.table import Table

_PNG_WIDTH = slice(16, 20)


def table_address(table: Table, suffix: str) -> str:
    return _address(RENDERERS[suffix](table).encode(), "text/plain;charset=utf-8")


def image_of(plan: FigurePlan, folder: Path) -> dict[str, Any]:
    """A figure for the page. A phone shows the one that fits a column, if there is one."""
    png = (folder / f"{plan.name}.png").read_bytes()
    narrow = folder / "column" / f"{plan.name}.png"
    return {
        "name": plan.name,
        "caption": plan.caption,
        "width": int.from_bytes(png[_PNG_WIDTH]),
        "png": _address(png, "image/png"),
        "narrow": _address(narrow.read_bytes(), "image/png") if plan.fits_column else None,
        "pdf": _address((folder / f"{plan.name}.pdf").read_bytes(), "application/pdf"),
    }


def _address(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
