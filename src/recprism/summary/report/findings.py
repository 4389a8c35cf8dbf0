"""The study's answers, as sentences computed from its results."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from recprism.summary.comparisons import compare
from recprism.summary.correlations import (
    EXCESS,
    INTERPRETABILITY,
    SIZE_HELD,
    Correlation,
    Correlations,
)
from recprism.summary.metric_names import LENS_MEASURES, label
from recprism.summary.nulls import verdict_of, why_none
from recprism.summary.report.lens_finding import lens_answer
from recprism.summary.report.wording import listed, number
from recprism.summary.results import DatasetResults, Entry, Results
from recprism.summary.significance import LEVEL, holm

_CONTROLS = {SIZE_HELD: "with code size held constant", EXCESS: "on the excess scores"}
_STRONG = 0.5


@dataclass(frozen=True)
class Finding:
    question: str
    section: str
    """Where the page shows the evidence."""
    answers: dict[str, str]
    """By dataset."""
    basis: str
    """The measure behind the answers."""


def findings(results: Results, correlations: Correlations) -> list[Finding]:
    """A question is asked only if the study has the metrics that answer it."""
    found = []

    def ask(
        question: str, section: str, answer: Callable[..., str], basis: str, *more: Any
    ) -> None:
        answers = {dataset.name: answer(results, dataset, *more) for dataset in results.datasets}
        found.append(Finding(question, section, answers, basis))

    for metric in results.headline_metrics[:1]:
        basis = f"{label(metric)} on the test set, which rates each user's list from 0 to 1"
        ask("Which model recommends best?", "effectiveness", _best_model, basis, metric)
    has_disentanglement = "disentanglement" in results.metrics and results.models_with_codes
    if has_disentanglement:
        basis = "disentanglement, which is 1 if each dimension serves a single factor"
        ask("Which codes are disentangled beyond their null?", "codes", _beyond_null, basis)
    if results.lenses and (measures := [m for m in LENS_MEASURES if m in results.metrics]):
        basis = f"{listed(map(label, measures))}, each against its own nulls"
        ask("What does a lens change?", "lenses", lens_answer, basis, measures)
    partners = {
        "effectiveness": results.headline_metrics[:1],
        "interpretability": [m for m in INTERPRETABILITY if m in results.metrics],
    }
    for topic, metrics in partners.items():
        if metrics and has_disentanglement:
            basis = f"the correlation r with {listed(map(label, metrics))} from seed to seed"
            question = f"Does disentanglement go with {topic}?"
            ask(question, "correlations", _links, basis, correlations, metrics)
    if "steering" in results.metrics and results.models_with_codes:
        basis = "steering: how far one dimension can push the lists towards a tag"
        ask("Which dimensions steer the recommendations?", "steering", _best_steering, basis)
    return found


def _r(r: float) -> str:
    return _unbroken(f"r = {number(r, '.2f')}")


def _p(p: float | None) -> str:
    return "adjusted " + _unbroken("p < 0.001" if (p or 0) < 0.001 else f"p = {p:.3f}")


def _unbroken(text: str) -> str:
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def _best_model(results: Results, dataset: DatasetResults, metric: str) -> str:
    scores = {model: results.score(dataset, model, metric) for model in results.fitted_models}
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
    if lacking := max(split["users_without_history"] for split in dataset.splits.values()):
        sentences.append(f"Test users with no history are left out: up to {lacking:,} in a run.")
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
    measure, models = "disentanglement", _unsupervised(results)
    verdicts = {m: found for m in models if (found := verdict_of(results, dataset, m, measure))}
    if not verdicts:
        return f"Cannot tell: {why_none(results, dataset, models[0], measure)}."
    adjusted = dict(zip(verdicts, holm([found.p for found in verdicts.values()]), strict=True))
    above = [model for model, found in verdicts.items() if found.word == "above"]
    sentences = (
        []
        if any(adjusted[model] < LEVEL for model in above)
        else ["None detected on this measure."]
    )
    for model in above:
        score = results.score(dataset, model, measure).mean
        evidence = f"{score:.2f}, where rotations reach {verdicts[model].high:.2f}"
        doubt = "" if adjusted[model] < LEVEL else ", which may be luck among this many models"
        sentences.append(
            f"{model.title} is above both nulls ({evidence}; {_p(adjusted[model])}){doubt}."
        )
    within = {model: found for model, found in verdicts.items() if found.word == "within"}
    if plain := {m.title: v.detectable for m, v in within.items() if not v.obstacle}:
        sentences.append(
            f"Within their nulls: {listed(plain)}. If they beat the rotations by less than "
            f"{_span(plain.values())}, these runs could miss it."
        )
    sentences += [f"For {m.title}, {v.obstacle}." for m, v in within.items() if v.obstacle]
    if below := [model.title for model, found in verdicts.items() if found.word == "below"]:
        sentences.append(f"Random rotations score higher than the codes of {listed(below)}.")
    return "\n".join([*sentences, *_other_measures(results, dataset)])


def _span(values: Iterable[float]) -> str:
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(f"{value:.2f}" for value in (ordered[0], ordered[-1])))


def _unsupervised(results: Results) -> list[Entry]:
    """A tags lens has seen the factors, so its scores are no finding."""
    return [model for model in results.models_with_codes if not model.is_supervised]


def _other_measures(results: Results, dataset: DatasetResults) -> list[str]:
    others = [
        name for name in results.measures if name not in ("disentanglement", "informativeness")
    ]
    clauses = []
    for model in _unsupervised(results):
        verdicts = {name: verdict_of(results, dataset, model, name) for name in others}
        if names := [label(n) for n, found in verdicts.items() if found and found.word == "above"]:
            clauses.append(f"{model.title} on {listed(names)}")
    sentence = f"Above their nulls on other measures (p not adjusted): {'; '.join(clauses)}."
    return [sentence] if clauses else []


def _best_steering(results: Results, dataset: DatasetResults) -> str:
    scores = {m: results.score(dataset, m, "steering") for m in _unsupervised(results)}
    means = {model: score.mean for model, score in scores.items() if score.mean is not None}
    if not means:
        return f"Cannot tell: {next(iter(scores.values())).note}."
    best = max(means, key=lambda model: means[model])
    beside = {
        f"{model.title} without its lens": means.get(model)
        for model in results.models
        if model.name == best.of
    } | {
        "random axes": results.score(dataset, best, "steering_rotated").mean,
        "a bonus straight to the tag's items": results.score(
            dataset, best, "steering_ceiling"
        ).mean,
    }
    others = [
        f"{100 * value:.1f} with {name}" for name, value in beside.items() if value is not None
    ]
    opening = (
        f"Those of {best.title} go furthest."
        if len(means) > 1
        else f"Only {best.title} has a value."
    )
    return (
        f"{opening} For about a tenth of the NDCG@10, moving one "
        f"dimension raises a tag's share of the top 10 by {100 * means[best]:.1f} points on "
        + (f"average, against {listed(others)}." if others else "average.")
    )


def _links(
    _: Results, dataset: DatasetResults, correlations: Correlations, metrics: list[str]
) -> str:
    sentences, undecided = [], []
    for metric in metrics:
        key = ("dataset", dataset.name, "disentanglement", metric)
        found = correlations.find(*key)
        if found is None or found.r is None:
            sentences.append(f"Cannot tell: {found and found.reason}.")
            continue
        if found.p_permutation is None:
            sentences.append("The runs are too few to tell: a test needs at least four seeds.")
            continue
        partner = f"{label(metric)} ({_r(found.r)}, {_p(found.p_adjusted)}, {found.n} runs)"
        if found.is_significant:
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
        sentences.append(
            f"No link detected with {listed(undecided)}, but the runs are too few to rule one out."
        )
    return " ".join(dict.fromkeys(sentences))


def _control(r: float, controlled: Correlation, words: str) -> str:
    if controlled.r is None or controlled.p_permutation is None:
        return f"cannot be tested {words}"
    outcome = "holds" if controlled.r * r > 0 else "reverses"
    outcome = outcome if controlled.is_significant else "is not significant"
    return f"{outcome} {words} ({_r(controlled.r)})"
