"""What the lenses did to their models' codes, in sentences."""

from recprism.summary.metric_names import label
from recprism.summary.nulls import verdict_of
from recprism.summary.report.wording import listed
from recprism.summary.results import DatasetResults, Entry, Results

_MOST_LENSES, _MOST_NAMES = 4, 6


def lens_answer(results: Results, dataset: DatasetResults, measures: list[str]) -> str:
    lenses = results.lenses[:_MOST_LENSES]
    sentences = ["The recommendations stay the same."]
    for lens in lenses:
        changes = [found for m in measures if (found := _change(results, dataset, lens, m))]
        note = results.score(dataset, lens, measures[0]).note
        sentences.append(f"{lens.title}: {', '.join(changes) or f'cannot tell, {note}'}.")
    if rest := len(results.lenses) - len(lenses):
        sentences.append(f"The table has {rest} more.")
    return "\n".join([*sentences, *_names(results, dataset, lenses[0])])


def _change(results: Results, dataset: DatasetResults, lens: Entry, measure: str) -> str | None:
    sides = []
    for model in (results.fitted_model(lens), lens):
        if (mean := results.score(dataset, model, measure).mean) is None:
            return None
        verdict = verdict_of(results, dataset, model, measure)
        sides.append(f"{mean:.2f}" + (f" ({verdict.word})" if verdict else ""))
    return f"{label(measure)} from {sides[0]} to {sides[1]}"


def _names(results: Results, dataset: DatasetResults, lens: Entry) -> list[str]:
    rows = results.runs_of(dataset, lens)[0].files.get("dimensions", {}).get("dimensions", [])
    leading = sorted(rows, key=lambda row: -row["variance_share"])[:_MOST_NAMES]
    names = [f"“{row['name']}”" for row in leading]
    return [f"The largest dimensions of {lens.title} are {listed(names)}."] if names else []
