"""Grouping the commonest tags into clusters, and finding the items in each."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from recprism.factors.settings import FactorSettings
from recprism.interactions.matrices import encode

_TAGS_IN_NAME = 3
_LEAST_IN_REMAINDER = 3
_UNRELATED = 0.2  # the mean cosine between tags


@dataclass(frozen=True)
class Cluster:
    tags: list[str]
    """The commonest first."""
    members: np.ndarray
    """Whether each item is in the cluster."""
    is_remainder: bool

    @property
    def name(self) -> str:
        more = len(self.tags) - _TAGS_IN_NAME
        return ", ".join(self.tags[:_TAGS_IN_NAME]) + (f" +{more}" if more > 0 else "")


def cluster_tags(
    tags: pa.Table, items: pa.Array, settings: FactorSettings, seed: int
) -> list[Cluster]:
    """Clusters over `items`, from distinct rows of item and tag, and relevance in a genome."""
    graded = "relevance" in tags.column_names
    tags = tags.filter(pc.is_in(tags["item"], items))
    if not len(tags):
        return []
    names, rows = encode(tags["tag"])
    values = tags["relevance"].to_numpy().astype(float) if graded else np.ones(len(tags))
    columns = pc.index_in(tags["item"], items).to_numpy()
    vectors = csr_array((values, (rows, columns)), shape=(len(names), len(items)))
    top = np.argsort(-vectors.sum(axis=1), kind="stable")[: settings.top_tags]
    if settings.tag_coverage and not graded:
        top = top[: _enough_to_cover(vectors[top], settings.tag_coverage * len(set(columns)))]
    vectors, labels = vectors[top], _k_means(vectors[top], settings.clusters, seed)
    remainder = _remainder(vectors, labels)
    threshold = settings.min_relevance if graded else 0
    return [
        Cluster(
            names.take(top[labels == label]).to_pylist(),
            # Rounded, because relevances are stored in single precision.
            vectors[labels == label].mean(axis=0).round(6) > threshold,
            is_remainder=bool(label == remainder),
        )
        for label in dict.fromkeys(labels)
    ]


def _enough_to_cover(vectors: csr_array, count: float) -> int:
    covered = np.zeros(vectors.shape[1], bool)
    for taken in range(1, vectors.shape[0] + 1):
        covered[vectors[[taken - 1]].indices] = True
        if covered.sum() >= count:
            break
    return taken


def _k_means(vectors: csr_array, clusters: int, seed: int) -> np.ndarray:
    if vectors.shape[0] <= clusters:
        return np.arange(vectors.shape[0])
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    # Sums taken in another order would move tags that lie between two clusters.
    with threadpool_limits(1):
        return KMeans(clusters, n_init=10, random_state=seed).fit_predict(vectors)


def _remainder(vectors: csr_array, labels: np.ndarray) -> int | None:
    """The cluster of tags that lie together only because each is on few items, if there is one.

    It is the cluster nearest the origin, provided that its tags are on different items.
    """
    clusters = {label: vectors[labels == label] for label in np.unique(labels)}
    several = [label for label, tags in clusters.items() if tags.shape[0] >= _LEAST_IN_REMAINDER]
    if not several:
        return None
    nearest = min(several, key=lambda label: np.linalg.norm(clusters[label].mean(axis=0)))
    products = (clusters[nearest] @ clusters[nearest].T).toarray()
    lengths = np.sqrt(products.diagonal()).clip(1e-12)
    cosines = (products / np.outer(lengths, lengths))[np.triu_indices(len(products), 1)]
    return nearest if cosines.mean() < _UNRELATED else None
