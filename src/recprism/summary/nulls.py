"""A model's verdict on a measure, over all its seeds."""

from recprism.measures.verdicts import Verdict, judge, why_no_verdict
from recprism.summary.results import DatasetResults, Entry, Results


def verdict_of(
    results: Results, dataset: DatasetResults, model: Entry, measure: str
) -> Verdict | None:
    """None if no run has the draws for one."""
    draws = [run.draws for run in results.runs_of(dataset, model)]
    complete = [each for each in draws if not why_no_verdict(measure, each)]
    return judge(measure, complete) if complete else None


def why_none(results: Results, dataset: DatasetResults, model: Entry, measure: str) -> str:
    """The reason for a missing verdict."""
    run = results.runs_of(dataset, model)[0]
    return run.reason(measure) or why_no_verdict(measure, run.draws) or ""
