"""The order in which metrics are listed, and their names in print."""

from collections.abc import Iterable

from recprism.dimensions.names import STEERING_NAMES
from recprism.effectiveness.names import parse_metric
from recprism.measures.names import NAMES

_FORMULAS = {
    "r_precision": "R-Precision",
    "ndcg": "NDCG",
    "ndcg_full": "Full NDCG",
    "mean_precision": "Mean precision",
    "precision": "Precision",
    "recall": "Recall",
    "capped_recall": "Capped recall",
    "mrr": "MRR",
    "map": "MAP",
    "coverage": "Coverage",
}
_MEASURES = {
    "disentanglement": "Disentanglement",
    "completeness": "Completeness",
    "lime_global": "LIME-global",
    "shap_global": "SHAP-global",
    "informativeness": "Informativeness",
    "mig": "MIG",
    "informativeness_baseline": "History length alone",
    "steering": "Steering",
    "steering_rotated": "On random axes",
    "steering_ceiling": "Ceiling",
}
STUDY_MEASURES = ("disentanglement", "completeness", "lime_global", "shap_global")
LENS_MEASURES = ("disentanglement", "completeness", "mig")
"""Those that say how well the axes match the factors, which is what a lens changes."""
AMA_COLUMNS = (
    "r_precision@50",
    "ndcg_full@50",
    *(f"{name}@{k}" for name in ("mean_precision", "precision", "recall") for k in (5, 10, 20)),
)


def is_ranking(metric: str) -> bool:
    return "@" in metric


def in_order(metrics: Iterable[str]) -> list[str]:
    """Ranking metrics by cut-off, then the representation measures."""

    def place(metric: str) -> tuple[float, int]:
        if not is_ranking(metric):
            return float("inf"), (*NAMES, *STEERING_NAMES).index(metric)
        formula, cutoff = parse_metric(metric)
        return cutoff, list(_FORMULAS).index(formula)

    return sorted(metrics, key=place)


def label(metric: str) -> str:
    """The printed name of a metric, of a formula alone, or of a measure's excess."""
    if metric.endswith("_excess"):
        return f"{label(metric.removesuffix('_excess'))} excess"
    name, at, cutoff = metric.partition("@")
    return (_FORMULAS | _MEASURES | {"code_size": "Code size"})[name] + at + cutoff
