"""One user's factor, explained by the `lime` and `shap` packages themselves."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from recprism.measures.evaluation import random_stream
from recprism.measures.measure import Measurement

_LIME_SAMPLES = 5000
_ROWS_SHOWN = 10


@dataclass(frozen=True, repr=False)
class Explanation:
    """`table` has each dimension's standardised code and its two attributions, largest first.

    `lime` and `shap` are those packages' own objects, ready for their plots.
    """

    user: str
    factor: str
    held: bool | float
    """Whether the user has the factor; or their percentile, if it is continuous."""
    probability: float
    table: pd.DataFrame
    lime: Any
    shap: Any

    def __repr__(self) -> str:
        if isinstance(self.held, bool):
            truth = f"{'has' if self.held else 'lacks'} {self.factor}; the probe's probability"
        else:
            truth = f"is at percentile {self.held:.3f} of {self.factor}; the probe's estimate"
        table = self.table.head(_ROWS_SHOWN).to_string(float_format="{:+.3f}".format)
        return f"User {self.user} {truth} is {self.probability:.3f}.\n{table}"


def explain(measured: Measurement, row: int, user: str, factor: str) -> Explanation:
    from lime.lime_tabular import LimeTabularExplainer

    evaluation, names = measured.evaluation, measured.data.dimension_names
    column = evaluation.factors.target_names.index(factor)
    probe, code = evaluation.fitted_probes()[column], evaluation.codes[[row]]

    def both_classes(codes: np.ndarray) -> np.ndarray:
        chance = probe.probability(codes)
        return np.column_stack([1 - chance, chance])

    by_lime = LimeTabularExplainer(
        evaluation.codes,
        feature_names=names,
        class_names=[f"not {factor}", factor],
        random_state=int(random_stream(evaluation.seed, "lime").integers(2**31)),
    ).explain_instance(
        code[0],
        both_classes,
        num_features=len(names),
        num_samples=evaluation.settings.lime_samples or _LIME_SAMPLES,
    )
    by_shap = probe.shap_explanation(code, evaluation.background)[0]
    by_shap.feature_names = names
    coefficients = [weight for _, weight in sorted(by_lime.as_map()[1])]
    table = pd.DataFrame({"code": code[0], "lime": coefficients, "shap": by_shap.values}, names)
    return Explanation(
        user,
        factor,
        evaluation.factors.targets[column][row].item(),
        float(probe.probability(code)[0]),
        table.sort_values("shap", key=abs, ascending=False),
        by_lime,
        by_shap,
    )
