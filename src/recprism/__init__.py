"""Are a recommender's user representations disentangled, interpretable and effective?"""

from importlib import import_module
from typing import Any

# Resolved on first use, so that a job or an audit imports only what it needs.
_HOMES = {
    "audit": "recprism.measures.audit",
    "make_factors": "recprism.factor_frame",
    "load_model": "recprism.recommender",
    "InputError": "recprism.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'recprism' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
