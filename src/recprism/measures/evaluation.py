"""One set of codes, real or null: its probes, its matrices and its scores."""

from functools import cached_property

import numpy as np

from recprism.measures import scores
from recprism.measures.information import mutual_information
from recprism.measures.lime_matrix import lime_limit, lime_sampled
from recprism.measures.names import MATRIX_OF
from recprism.measures.probes import Probe
from recprism.measures.settings import MeasureSettings
from recprism.measures.targets import ProbeTargets

_SCORE = {
    "disentanglement": scores.disentanglement,
    "completeness": scores.completeness,
    "lime_global": scores.mean_js_distance,
    "shap_global": scores.mean_js_distance,
    "mig": scores.mutual_information_gap,
}
_COMPARE_FACTORS = ("disentanglement", "lime_global", "shap_global")
_STAGES = ("codes", "probes", "lime", "shap")


class UndefinedError(Exception):
    """A measure has no value for these codes and factors. The message says why."""


def random_stream(seed: tuple[int, ...], stage: str) -> np.random.Generator:
    """Each stage has its own stream, so that skipping one does not change another."""
    return np.random.default_rng([*seed, _STAGES.index(stage)])


class Evaluation:
    """Standardised codes against factors. Each part is computed when first needed."""

    def __init__(
        self,
        codes: np.ndarray,
        factors: ProbeTargets,
        settings: MeasureSettings,
        seed: tuple[int, ...],
    ):
        self.codes, self.factors, self.settings, self.seed = codes, factors, settings, seed
        self.matrices: dict[str, np.ndarray] = {}
        self.probes: list[Probe] = []

    def score(self, measure: str) -> float:
        if measure == "informativeness":
            aucs = np.array([probe.held_out_auc for probe in self.fitted_probes()])
            return float(np.mean(aucs @ self.factors.weights))
        if self.codes.shape[1] < 2:
            raise UndefinedError("it needs two dimensions that vary, and there is one")
        needed = 2 if measure in _COMPARE_FACTORS else 1
        if len(self.factors.names) < needed:
            raise UndefinedError("it needs two factors, and there is one")
        matrix = self.matrix(MATRIX_OF[measure])
        if measure != "mig":
            matrix = matrix[:, matrix.any(axis=0)]
            if matrix.shape[1] < needed:
                raise UndefinedError("too few probes depend on any dimension")
        return _SCORE[measure](matrix)

    def matrix(self, name: str) -> np.ndarray:
        """Dimension × factor. The columns of those that come from probes sum to 1, or are 0."""
        if name not in self.matrices:
            if name == "mutual_information":
                self.matrices[name] = mutual_information(self.codes, self.factors.classes)
            else:
                estimate = {"importance": self._importance, "lime": self._lime, "shap": self._shap}
                by_target = scores.unit_columns(estimate[name]())
                self.matrices[name] = scores.unit_columns(by_target @ self.factors.weights)
        return self.matrices[name]

    @cached_property
    def background(self) -> np.ndarray:
        """The users whom interventional SHAP compares with."""
        order = random_stream(self.seed, "shap").permutation(len(self.codes))
        return self.codes[order[: self.settings.shap_background]]

    def fitted_probes(self) -> list[Probe]:
        self.probes = self.probes or self._fit()
        return self.probes

    def _fit(self) -> list[Probe]:
        if self.settings.probe == "boosted_trees":
            from recprism.measures.boosting import fit_boosted

            return fit_boosted(self.codes, self.factors.targets, self.settings.leaf_sizes)
        from recprism.measures.alternatives import fit_forests, fit_logistic

        if self.settings.probe == "random_forest":
            return fit_forests(self.codes, self.factors.targets, random_stream(self.seed, "probes"))
        return fit_logistic(self.codes, self.factors.targets)

    def _importance(self) -> np.ndarray:
        return np.column_stack([probe.importance() for probe in self.fitted_probes()]).astype(
            np.float64
        )

    def _lime(self) -> np.ndarray:
        rng = random_stream(self.seed, "lime")
        if self.settings.lime_samples is None:
            return lime_limit(self.fitted_probes(), self.codes, self.settings.lime_budget, rng)
        return lime_sampled(self.fitted_probes(), self.codes, self.settings.lime_samples, rng)

    def _shap(self) -> np.ndarray:
        matrix = np.zeros((self.codes.shape[1], len(self.factors.targets)))
        for factor, probe in enumerate(self.fitted_probes()):
            if self.settings.shap == "path_dependent":
                values = probe.shap_values(self.codes)
            else:
                values = probe.shap_explanation(self.codes, self.background).values
            matrix[:, factor] = np.abs(values).mean(axis=0, dtype=np.float64)
        return matrix
