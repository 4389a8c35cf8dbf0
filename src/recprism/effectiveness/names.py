"""Names of ranking metrics, such as `ndcg@10`."""

from typing import Annotated

from pydantic import AfterValidator

from recprism.errors import InputError, suggestion

FORMULAS = (
    "ndcg",
    "ndcg_full",
    "recall",
    "capped_recall",
    "precision",
    "mrr",
    "map",
    "mean_precision",
    "r_precision",
    "coverage",
)
LARGEST_CUTOFF = 1000
USUAL_METRICS = ("ndcg@10", "capped_recall@10", "mrr@10", "coverage@10")


def parse_metric(name: str) -> tuple[str, int]:
    """A metric's formula and cut-off."""
    formula, _, cutoff = name.partition("@")
    if formula not in FORMULAS:
        raise InputError(f"{formula!r} is not a ranking metric. {suggestion(formula, FORMULAS)}")
    if not (cutoff.isdecimal() and 1 <= int(cutoff) <= LARGEST_CUTOFF):
        raise InputError(f"{name!r} needs a cut-off from 1 to {LARGEST_CUTOFF}: {formula}@10.")
    return formula, int(cutoff)


def spell_metric(name: str) -> str:
    formula, cutoff = parse_metric(name.strip().lower())
    return f"{formula}@{cutoff}"


RankingMetric = Annotated[str, AfterValidator(spell_metric)]
