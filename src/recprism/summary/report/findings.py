"""The study's answers, as sentences computed from its results."""

from collections.abc import Iterable
from dataclasses import dataclass

from recprism.summary.comparisons import compare
from recprism.summary.correlations import EXCESS, SIZE_HELD, Correlation, Correlations
from recprism.summary.metric_names import label
from recprism.summary.nulls import rotation_range
from recprism.summary.results import DatasetResults, Entry, Results

_CONTROLS = {SIZE_HELD: "with code size held constant", EXCESS: "on the excess scores"}
_STRONG = 0.5
_LEAST_FREEDOM = 3


@dataclass(frozen=True)
class Finding:
    question: str
    section: str
    """Where the page shows the evidence."""
    answers: dict[str, str]
    """By dataset."""


def findings(results: Results, correlations: Correlations) -> list[Finding]:
    """A question is asked only if the study has the metrics that answer it."""
    found, datasets = [], results.datasets
    for metric in results.headline_metrics[:1]:
        answers = {dataset.name: _best_model(results, dataset, metric) for dataset in datasets}
        found.append(Finding("Which model recommends best?", "effectiveness", answers))
    if "disentanglement" not in results.metrics or not results.models_with_codes:
        return found
    answers = {dataset.name: _beyond_null(results, dataset) for dataset in datasets}
    found.append(Finding("Which codes are disentangled beyond their null?", "codes", answers))
    partners: dict[str, list[str]] = {
        "effectiveness": results.headline_metrics[:1],
        "interpretability": [m for m in ("lime_global", "shap_global") if m in results.metrics],
    }
    for topic, metrics in partners.items():
        if metrics:
            answers = {dataset.name: _links(correlations, dataset, metrics) for dataset in datasets}
            found.append(Finding(f"Does disentanglement go with {topic}?", "correlations", answers))
    return found


def listed(words: Iterable[str], joint: str = "and") -> str:
    *most, last = words
    return f"{', '.join(most)} {joint} {last}" if most else last


def number(value: float, style: str) -> str:
    return format(value, "z" + style).replace("-", "−")


def _r(r: float) -> str:
    return _unbroken(f"r = {number(r, '.2f')}")


def _p(p: float | None) -> str:
    return "adjusted " + _unbroken("p < 0.001" if (p or 0) < 0.001 else f"p = {p:.3f}")


def _unbroken(text: str) -> str:
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def _best_model(results: Results, dataset: DatasetResults, metric: str) -> str:
    scores = {model: results.score(dataset, model, metric) for model in results.models}
    means = {model: score.mean for model, score in scores.items() if score.mean is not None}
    if not means:
        return f"No model has a value: {scores[results.models[0]].note}."
    best, *rivals = sorted(means, key=lambda model: -means[model])
    if not rivals:
        return f"Only {best.title} has a value: {label(metric)} is {means[best]:.4f}."
    sentences = [
        f"{best.title} has the highest {label(metric)}, {means[best]:.4f}, followed by "
        f"{rivals[0].title} with {means[rivals[0]]:.4f}.",
        _significance(results, dataset, metric, best, rivals),
        _agreement_of_seeds(results, dataset, metric, best, rivals[0]),
    ]
    if partial := [model.title for model, score in scores.items() if score.note]:
        sentences.append(f"Runs of {listed(partial)} are missing.")
    return " ".join(sentences)


def _significance(
    results: Results, dataset: DatasetResults, metric: str, best: Entry, rivals: list[Entry]
) -> str:
    leads = {}
    for row in compare(results, dataset, [metric]):
        if row.difference is not None and best.name in (row.model, row.other):
            rival, sign = (row.other, 1) if row.model == best.name else (row.model, -1)
            leads[rival] = row if row.is_significant and sign * row.difference > 0 else None
    if not leads:
        return "There is no test over users for this value."
    if level := [rival.title for rival in rivals if not leads.get(rival.name)]:
        return f"Over users, {best.title} is not significantly ahead of {listed(level, 'or')}."
    weakest = max(row.p_adjusted or 0 for row in leads.values() if row)
    return f"Over users, {best.title} is significantly ahead of every other model ({_p(weakest)})."


def _agreement_of_seeds(
    results: Results, dataset: DatasetResults, metric: str, best: Entry, second: Entry
) -> str:
    runs = zip(results.runs_of(dataset, best), results.runs_of(dataset, second), strict=True)
    pairs = [(ours.value(metric), theirs.value(metric)) for ours, theirs in runs]
    wins = [ours > theirs for ours, theirs in pairs if ours is not None and theirs is not None]
    if len(wins) < 2:
        return "The seeds are too few to tell how much of the lead is luck in training."
    return f"It beats {second.title} with {sum(wins)} of {len(wins)} seeds."


def _beyond_null(results: Results, dataset: DatasetResults) -> str:
    ranges = {
        model.title: found
        for model in results.models_with_codes
        if (found := rotation_range(results, dataset, model, "disentanglement"))
    }
    if not ranges:
        scores = [results.score(dataset, m, "disentanglement") for m in results.models_with_codes]
        lacking = "the study lacks the rotation null or its spread"
        return f"Cannot tell: {lacking if any(s.values for s in scores) else scores[0].note}."
    if all(found.centre + found.reach >= 1 for found in ranges.values()):
        return "The rotations are too few to tell: no score could lie above their range."
    verdicts: dict[str, list[str]] = {"above": [], "within": [], "below": []}
    for title, found in ranges.items():
        values = f" ({found.score:.3f} against {found.centre:.3f})"
        verdicts[found.verdict].append(title + ("" if found.verdict == "within" else values))
    sentences = [] if verdicts["above"] else ["None."]
    for place, titles in verdicts.items():
        if titles:
            verb = "score" if titles[1:] else "scores"
            sentences.append(f"{listed(titles)} {verb} {place} the range of random rotations.")
    return " ".join([*sentences, f"Each run has {dataset.protocol['rotations']} rotations."])


def _links(correlations: Correlations, dataset: DatasetResults, metrics: list[str]) -> str:
    sentences, undecided = [], []
    for metric in metrics:
        key = ("dataset", dataset.name, "disentanglement", metric)
        found = correlations.find(*key)
        if found is None or found.r is None:
            sentences.append(f"Cannot tell: {found and found.reason}.")
            continue
        partner = f"{label(metric)} ({_r(found.r)}, {_p(found.p_adjusted)}, {found.n} runs)"
        if _holds(found):
            clauses = [
                _control(found.r, row, words)
                for variant, words in _CONTROLS.items()
                if (row := correlations.find(*key, variant))
            ]
            direction = "rises" if found.r > 0 else "falls"
            sentences.append(f"It {direction} with {partner}; the link {', and '.join(clauses)}.")
        elif found.low and found.high and max(-found.low, found.high) < _STRONG:
            sentences.append(f"A strong link with {partner} is unlikely.")
        else:
            undecided.append(partner)
    if undecided:
        sentences.append(f"The runs are too few to tell for {listed(undecided)}.")
    return " ".join(dict.fromkeys(sentences))


def _holds(found: Correlation) -> bool:
    return found.is_significant and (found.dof or 0) >= _LEAST_FREEDOM


def _control(r: float, controlled: Correlation, words: str) -> str:
    if controlled.r is None:
        return f"cannot be tested {words}"
    outcome = "holds" if controlled.r * r > 0 else "reverses"
    outcome = outcome if _holds(controlled) else "is not significant"
    return f"{outcome} {words} ({_r(controlled.r)})"
