"""Which users have which factor, and the files that say so."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from recprism.factors.clusters import cluster_tags
from recprism.factors.settings import FactorSettings
from recprism.files import write_json, write_parquet

_TAGS_IN_NAME = 3


@dataclass(frozen=True)
class Factors:
    table: pa.Table
    """`user`, and a boolean column for each factor that was kept."""
    report: dict[str, Any]
    """Every candidate with its tags, prevalence and fate; and the reason if none was kept."""

    def write(self, table: Path, report: Path) -> None:
        write_parquet(table, self.table)
        write_json(report, self.report)


def factors_from_tags(
    history: csr_array,
    users: list[str],
    items: list[str],
    tags: pa.Table,
    settings: FactorSettings,
    seed: int,
) -> Factors:
    """Factors from the histories alone: an item that is in none of them plays no part."""
    seen = np.flatnonzero(history.sum(axis=0))
    history = history[:, seen]
    sizes = np.maximum(history.sum(axis=1), 1).astype(float)
    clusters = cluster_tags(tags, pa.array(items, pa.string()).take(seen), settings, seed)
    held = [history @ c.members.astype(np.float32) / sizes >= settings.min_share for c in clusters]
    candidates = [
        (_name(cluster.tags), cluster.tags, has)
        for cluster, has in zip(clusters, held, strict=True)
    ]
    return select_factors(users, candidates, settings)


def _name(tags: list[str]) -> str:
    more = len(tags) - _TAGS_IN_NAME
    return ", ".join(tags[:_TAGS_IN_NAME]) + (f" +{more}" if more > 0 else "")


def select_factors(
    users: list[str], candidates: list[tuple[str, list[str], np.ndarray]], settings: FactorSettings
) -> Factors:
    """Keep those of the candidates (name, tags, who has it) that are neither rare nor universal."""
    columns: dict[str, Any] = {"user": pa.array(users, pa.string())}
    entries = []
    for name, tags, has in sorted(candidates, key=lambda candidate: -candidate[2].sum()):
        while name in columns:
            name += " (factor)"
        prevalence, reason = float(has.mean()), None
        if prevalence < settings.min_prevalence or not prevalence:
            reason = f"held by under {settings.min_prevalence * 100:g}% of users"
        elif prevalence >= settings.max_prevalence:
            reason = f"held by at least {settings.max_prevalence * 100:g}% of users"
        else:
            columns[name] = has
        entries.append(
            {
                "name": name,
                "tags": tags,
                "prevalence": prevalence,
                "kept": not reason,
                "reason": reason,
            }
        )
    reason = None
    if len(columns) == 1:
        reason = "every factor is too rare or too common" if entries else "the items have no tags"
    return Factors(pa.table(columns), {"factors": entries, "reason": reason})
