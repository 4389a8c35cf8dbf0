"""Are a recommender's user representations disentangled, interpretable and effective?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from recprism.api.dataset import Dataset, make_factors
    from recprism.api.item_audit import audit_items
    from recprism.api.recommender import Recommender, load_model
    from recprism.api.split import Split
    from recprism.api.study import Study, open_study
    from recprism.api.training import SearchResult, fit, tune
    from recprism.errors import InputError
    from recprism.measures.audit import Audit, audit

    __version__: str

__all__ = [
    "Audit",
    "Dataset",
    "InputError",
    "Recommender",
    "SearchResult",
    "Split",
    "Study",
    "audit",
    "audit_items",
    "fit",
    "load_model",
    "make_factors",
    "open_study",
    "tune",
]

# Resolved on first use, so that a job or an audit imports only what it needs.
_EXPORTS = {
    "recprism.api.dataset": ("Dataset", "make_factors"),
    "recprism.api.item_audit": ("audit_items",),
    "recprism.api.recommender": ("Recommender", "load_model"),
    "recprism.api.split": ("Split",),
    "recprism.api.study": ("Study", "open_study"),
    "recprism.api.training": ("SearchResult", "fit", "tune"),
    "recprism.errors": ("InputError",),
    "recprism.measures.audit": ("Audit", "audit"),
}

if not TYPE_CHECKING:  # so that a type checker reports a mistyped name

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version("recprism")
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'recprism' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
