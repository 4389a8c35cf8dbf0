"""What a finished run prints: the study's answers and its main table."""

import textwrap

from recprism.summary.correlations import Correlations
from recprism.summary.metric_names import LENS_MEASURES, label
from recprism.summary.nulls import verdict_of
from recprism.summary.report.findings import findings
from recprism.summary.results import DatasetResults, Entry, Results

_WIDTH = 100
_OWN_NULLS = (
    "Each code is held against its own nulls. Wider codes score higher, and so do their nulls."
)


def closing_text(results: Results) -> str:
    blocks = []
    for finding in findings(results, Correlations(results)):
        answers = (
            textwrap.fill(
                f"{name}: {answer}", _WIDTH, initial_indent="  ", subsequent_indent="    "
            )
            for name, answer in finding.answers.items()
        )
        blocks.append("\n".join([finding.question, *answers]))
    return "\n\n".join([*blocks, _main_table(results)]) + "\n"


def _main_table(results: Results) -> str:
    measures = [name for name in LENS_MEASURES if name in results.measures] or results.measures[:3]
    metrics = [*results.headline_metrics[:2], *measures]
    rows = [["Dataset", "Model", *map(label, metrics)]] + [
        [dataset.name, model.title, *(_cell(results, dataset, model, m) for m in metrics)]
        for dataset in results.datasets
        for model in results.models
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
    return "\n".join(lines + [_OWN_NULLS] * bool(measures and results.models_with_codes))


def _cell(results: Results, dataset: DatasetResults, model: Entry, metric: str) -> str:
    mean = results.score(dataset, model, metric).mean
    verdict = verdict_of(results, dataset, model, metric)
    return "–" if mean is None else f"{mean:.4f}" + (f" {verdict.word}" if verdict else "")
