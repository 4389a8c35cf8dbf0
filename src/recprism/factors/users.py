"""Which users have which factor, and the files that say so."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from recprism.factors.clusters import cluster_tags
from recprism.factors.items import user_shares
from recprism.factors.kinds import factor_frame, kind_of
from recprism.factors.prediction import length_baseline
from recprism.factors.settings import FactorSettings
from recprism.files import read_json, read_parquet, write_json, write_parquet

_REMAINDER = "the remainder of the clustering, whose tags have little in common"


@dataclass(frozen=True)
class Factors:
    table: pa.Table
    """`user`, and a column for each factor that was kept."""
    report: dict[str, Any]
    """Every candidate with its tags, prevalence and fate; and the reason if none was kept."""

    def write(self, table: Path, report: Path) -> None:
        write_parquet(table, self.table)
        write_json(report, self.report)

    @classmethod
    def read(cls, table: Path, report: Path) -> Factors:
        return cls(read_parquet(table), read_json(report))

    def to_frame(self) -> pd.DataFrame:
        """Indexed by user id. `attrs["factors"]` lists every candidate."""
        frame = self.table.to_pandas().set_index("user")
        frame.attrs["factors"] = self.report["factors"]
        return frame


@dataclass(frozen=True)
class _Candidate:
    name: str
    values: pd.Series
    tags: list[str] = field(default_factory=list)
    is_remainder: bool = False

    @property
    def prevalence(self) -> float:
        """The share of users who have it, or who differ from its commonest value."""
        if kind_of(self.values) == "binary":
            return float(self.values.mean())
        return float(1 - self.values.value_counts(normalize=True).iloc[0])


def factors_from_tags(
    history: csr_array,
    users: list[str],
    items: list[str],
    tags: pa.Table,
    settings: FactorSettings,
    seed: int,
) -> Factors:
    """Factors from the histories alone: an item or a user outside them plays no part."""
    lengths, seen = np.diff(history.indptr), np.flatnonzero(history.sum(axis=0))
    history, ids = history[lengths > 0][:, seen], pd.Index(users)[lengths > 0]
    lengths = lengths[lengths > 0]
    candidates = []
    for cluster in cluster_tags(tags, pa.array(items, pa.string()).take(seen), settings, seed):
        shares = pd.Series(user_shares(history, cluster.members[:, None])[:, 0], ids)
        values = shares if settings.kind == "share" else shares >= settings.min_share
        candidates.append(_Candidate(cluster.name, values, cluster.tags, cluster.is_remainder))
    return _select(ids, candidates, lengths, settings)


def factors_from_table(
    table: pd.DataFrame, history: csr_array, settings: FactorSettings
) -> Factors:
    """The researcher's own factors: a frame indexed by user id, in the order of the histories."""
    lengths = np.diff(history.indptr)
    table = factor_frame(table, settings.categorical)[lengths > 0]
    candidates = [_Candidate(str(name), values) for name, values in table.items()]
    return _select(table.index, candidates, lengths[lengths > 0], settings)


def _select(
    users: pd.Index, candidates: list[_Candidate], lengths: np.ndarray, settings: FactorSettings
) -> Factors:
    columns = {"user": pa.array(users.tolist(), pa.string())}
    entries = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.prevalence):
        name, reason = candidate.name, _why_dropped(candidate, settings)
        while name in columns:
            name += " (factor)"
        if not reason:
            columns[name] = pa.array(candidate.values)
        entries.append(
            {
                "name": name,
                "kind": kind_of(candidate.values),
                "tags": candidate.tags,
                "prevalence": candidate.prevalence,
                "length_baseline": None if reason else length_baseline(candidate.values, lengths),
                "kept": not reason,
                "reason": reason,
            }
        )
    reason = None
    if len(columns) == 1:
        reason = "every factor is too rare or too common" if entries else "the items have no tags"
    return Factors(pa.table(columns), {"factors": entries, "reason": reason})


def _why_dropped(candidate: _Candidate, settings: FactorSettings) -> str | None:
    prevalence, is_binary = candidate.prevalence, kind_of(candidate.values) == "binary"
    if candidate.is_remainder and settings.drop_remainder:
        return _REMAINDER
    if prevalence < settings.min_prevalence or not prevalence:
        how = "held by" if is_binary else "differs for"
        return f"{how} under {settings.min_prevalence * 100:g}% of users"
    if is_binary and prevalence >= settings.max_prevalence:
        return f"held by at least {settings.max_prevalence * 100:g}% of users"
    return None
