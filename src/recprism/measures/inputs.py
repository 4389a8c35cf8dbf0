"""Codes or factors as a user has them (array, tensor, data frame or file), as typed columns.

A file may come with its reading settings, as in `{"path": "codes.txt", "delimiter": " "}`.
"""

from typing import Any

from recprism.reading.user_rows import UserTable, read_user_rows

__all__ = ["UserTable", "read_codes", "read_factors"]


def read_codes(source: Any) -> UserTable:
    """Every column holds finite numbers."""
    return read_user_rows(source, "codes")


def read_factors(source: Any) -> UserTable:
    """Each column holds booleans, finite numbers or categories."""
    return read_user_rows(source, "factors")
