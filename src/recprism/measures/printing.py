"""A measurement as a table with its verdicts, for a terminal or a notebook."""

import textwrap
from collections.abc import Iterator

from recprism.measures.measure import Measurement
from recprism.measures.names import BASELINE, MEASURES

_LEGEND = (
    "rotated: the same information on random axes. shuffled: no information. Each is a mean ± "
    "deviation. A score is above its nulls if the codes are informative and it beats both "
    "(p < 0.05). Informativeness is held-out ROC AUC, where 0.5 is chance; it is held against the "
    "shuffles alone. Scores rise with the number of dimensions: compare only codes of one size."
)
_WIDTH = 88
_ROW = "{:<16}{:>7}{:>16}{:>9}{:>16}{:>9}  {}"


def as_text(measured: Measurement, unit: str, warning: str | None) -> str:
    values = measured.values

    def cell(name: str, form: str = ".3f") -> str:
        spread = values.get(f"{name}_sd")
        mean = format(values[name], form) if name in values else "–"
        return mean if spread is None else f"{mean} ± {spread:.3f}"

    rows = [("", "value", "rotated", "excess", "shuffled", "p", "verdict")]
    for name in MEASURES:
        nulls = cell(f"{name}_rotated"), cell(f"{name}_excess", "+.3f"), cell(f"{name}_shuffled")
        p = "<0.001" if values.get(f"{name}_p", 1) < 0.001 else cell(f"{name}_p")
        rows.append((name, cell(name), *nulls, p, measured.verdicts.get(name, "–")))
    rows_measured, dimensions = measured.data.codes.shape
    factors = len(measured.data.factors.names)
    notes = [note for note in measured.notes if note != warning]
    remarks = [*_conclusions(measured), _LEGEND, *notes, *_missing(measured)]
    return "\n".join(
        [
            *([textwrap.fill(warning, _WIDTH), ""] if warning else []),
            f"{unit}: {rows_measured}, dimensions: {dimensions}, factors: {factors}",
            "",
            *(_ROW.format(*row) for row in rows),
            "",
            *(textwrap.fill(text, _WIDTH) for text in remarks),
        ]
    )


def _conclusions(measured: Measurement) -> Iterator[str]:
    of_axes = {name: v for name, v in measured.judgements.items() if name != "informativeness"}
    within = {name: verdict for name, verdict in of_axes.items() if verdict.word == "within"}
    if limits := [f"{name} {v.detectable:.3f}" for name, v in within.items() if not v.obstacle]:
        yield (
            'Where the verdict is "within", a small excess may have gone unnoticed. These would '
            f"have been found four times in five: {', '.join(limits)}. More rotations and "
            "shuffles detect smaller ones."
        )
    for obstacle in dict.fromkeys(filter(None, (verdict.obstacle for verdict in within.values()))):
        names = [name for name, verdict in within.items() if verdict.obstacle == obstacle]
        yield f"Excess of {', '.join(names)}: none detected, as {obstacle}."
    if BASELINE in measured.values:
        yield f"The length of a history alone has informativeness {measured.values[BASELINE]:.3f}."


def _missing(measured: Measurement) -> Iterator[str]:
    absent: dict[str, dict[str, None]] = {}
    for name, reason in measured.missing.items():
        if name != BASELINE:
            base = next(measure for measure in MEASURES if name.startswith(measure))
            part = "verdicts" if name.endswith("_p") else "nulls"
            absent.setdefault(reason, {})[base if base in measured.missing else part] = None
    return (f"Missing ({', '.join(names)}): {why}." for why, names in absent.items())
