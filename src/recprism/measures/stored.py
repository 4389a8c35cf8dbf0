"""The measures of a study's stored codes and factors."""

from collections.abc import Collection
from pathlib import Path

from recprism.factors.users import Factors
from recprism.files import read_parquet
from recprism.measures.measure import Measurement, measure
from recprism.measures.settings import MeasureSettings


def measure_stored(
    codes: Path,
    factors: Factors,
    settings: MeasureSettings,
    seed: int,
    names: Collection[str],
    threads: int = 1,
) -> Measurement:
    """A user with no history has no factors, and so is left out."""
    frame = factors.to_frame()
    coded = read_parquet(codes).to_pandas().set_index("user").loc[frame.index]
    why_none = factors.report["reason"]
    return measure(coded.to_numpy(), list(coded), frame, settings, seed, names, threads, why_none)
