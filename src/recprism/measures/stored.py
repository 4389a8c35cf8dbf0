"""The measures of a study's stored codes and factors."""

from collections.abc import Collection
from pathlib import Path

from recprism.factors.users import Factors
from recprism.files import read_indexed
from recprism.lenses.marks import Twin
from recprism.measures.lensed import measure_through
from recprism.measures.measure import Measurement
from recprism.measures.settings import MeasureSettings


def measure_stored(
    codes: Path,
    factors: Factors,
    settings: MeasureSettings,
    seed: int,
    names: Collection[str],
    threads: int = 1,
    lens: str | None = None,
    twin: Twin | None = None,
) -> Measurement:
    """A user with no history has no factors, and so is left out."""
    frame, coded = factors.to_frame(), read_indexed(codes)
    rows = coded.index.get_indexer(frame.index)
    of_rows = twin and (lambda twin_seed: twin(twin_seed)[rows])
    why_none = factors.report["reason"]
    return measure_through(
        lens, of_rows, coded.iloc[rows], frame, settings, seed, names, threads, why_none
    )[0]
