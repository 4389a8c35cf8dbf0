"""What each dimension of a code means: the items and tags at its two ends, and a short name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array

from recprism.dimensions.coded_model import CodedModel
from recprism.dimensions.stability import stability, standardised
from recprism.factors.prediction import centred_ranks
from recprism.items.labels import ItemLabels
from recprism.messages import shortened

_ITEMS, _TAGS = 5, 3
_DAMPING = 20  # users; keeps an item that one user has from leading
_ITEMS_FOR_TAGS = 20
_CLEAR_TAG = 0.15  # the least correlation between a dimension and users' shares of a tag
_NEARLY_AS_CLEAR = 0.7
_FOLLOWS = 0.8
_TITLE_LENGTH = 30
_OTHER_STARTS = 2


@dataclass(frozen=True)
class _End:
    items: np.ndarray
    tags: list[str]
    clarity: float
    """The correlation of its first tag; 0 if it has none."""
    examples: np.ndarray
    """Those of the items that have its first tag; all if it has none."""


def describe_model(
    coded: CodedModel, labels: ItemLabels, others: Sequence[pd.DataFrame] | None
) -> list[dict[str, Any]]:
    """A row for each dimension. `others` are codes from other seeds, indexed by user id.

    If there are none, an unsupervised lens is fitted again. With None, stability is left out.
    """
    trained, lens, rows = coded.trained, coded.lens, coded.sample
    codes, users = coded.codes[rows], pd.Index(trained.users)[rows]
    if others is not None and not others and lens and lens.settings.kind != "tags":
        starts = (trained.model.seed + start for start in range(1, _OTHER_STARTS + 1))
        refitted = (coded.with_lens(lens.settings, seed).codes for seed in starts)
        others = [pd.DataFrame(each, trained.users) for each in refitted]
    found_again = stability(pd.DataFrame(codes, users), others or [])
    names = lens.names if lens else []
    described = _describe(codes, trained.history[rows], trained.items, labels, names)
    return [
        row | {"variance_share": float(share), "stability": stable, "supervised": at < len(names)}
        for at, (row, share, stable) in enumerate(
            zip(described, coded.variance_shares, found_again, strict=True)
        )
    ]


def _describe(
    codes: np.ndarray,
    histories: csr_array,
    items: Sequence[str],
    labels: ItemLabels,
    given_names: Sequence[str],
) -> list[dict[str, Any]]:
    """A row for each dimension of these users' codes. The first ones may have `given_names`.

    An item's place is the sum of its users' standardised values over √(their number + 20). A
    tag's is the correlation of the dimension with the share of a history that has the tag.
    """
    standard, popularity = standardised(codes), histories.sum(axis=0)
    lengths = np.diff(histories.indptr)
    sums = histories.T @ standard
    places = sums / np.sqrt(popularity + _DAMPING)[:, None]
    shares = diags_array(1 / lengths.astype(np.float32)) @ histories
    correlations = _tag_correlations(standard, shares @ labels.tags.members)
    traits = {"history length": lengths, "item popularity": shares @ np.log1p(popularity)}
    ranks = standardised(np.column_stack([centred_ranks(trait) for trait in traits.values()]))
    shown = [title or item for item, title in zip(items, labels.titles, strict=True)]

    rows = []
    for at in range(codes.shape[1]):
        high, low = (_end(s * places[:, at], s * correlations[:, at], labels) for s in (1, -1))
        follows = dict(
            zip(traits, standardised(centred_ranks(codes[:, at])) @ ranks / len(codes), strict=True)
        )
        name = _name(high, low, follows, shown) if standard[:, at].any() else "constant"
        rows.append(
            {
                "dimension": f"z{at + 1}",
                "name": given_names[at] if at < len(given_names) else name,
                "high_tags": high.tags,
                "high_items": [shown[item] for item in high.items[:_ITEMS]],
                "low_tags": low.tags,
                "low_items": [shown[item] for item in low.items[:_ITEMS]],
                "length_correlation": float(follows["history length"]),
                "popularity_correlation": float(follows["item popularity"]),
            }
        )
    return rows


def _end(places: np.ndarray, correlations: np.ndarray, labels: ItemLabels) -> _End:
    """A tag describes an end only if the items there have it more often than items do overall."""
    leading = np.argpartition(-places, min(_ITEMS_FOR_TAGS, len(places) - 1))[:_ITEMS_FOR_TAGS]
    leading = leading[np.argsort(-places[leading], kind="stable")]
    leading = leading[places[leading] > 0]
    members = labels.tags.members
    is_typical = members[leading].sum(axis=0) * len(places) > members.sum(axis=0) * len(leading)
    clarity = np.where(is_typical, correlations, 0)
    least = max(_CLEAR_TAG, _NEARLY_AS_CLEAR * clarity.max(initial=0))
    best = [tag for tag in np.argsort(-clarity, kind="stable")[:_TAGS] if clarity[tag] >= least]
    if not best:
        return _End(leading, [], 0, leading)
    examples = leading[members[leading][:, best[:1]].sum(axis=1) > 0]
    return _End(leading, [labels.tags.names[tag] for tag in best], clarity[best[0]], examples)


def _name(high: _End, low: _End, follows: dict[str, float], shown: list[str]) -> str:
    trait = max(follows, key=lambda name: abs(follows[name]))
    if abs(follows[trait]) > max(_FOLLOWS, high.clarity, low.clarity):
        return trait if follows[trait] > 0 else f"{trait}, reversed"
    titles = [shortened(shown[item], _TITLE_LENGTH) for item in high.examples[:2]]
    name = ", ".join(high.tags[:2]) or f"like {'; '.join(titles)}"
    if low.tags and low.clarity >= _NEARLY_AS_CLEAR * high.clarity:
        return f"{name} vs {', '.join(low.tags[:2])}"
    # Many dimensions may share one broad tag, and then the leading item tells them apart.
    return f"{name} (like {titles[0]})" if high.tags and high.clarity < _FOLLOWS else name


def _tag_correlations(standard: np.ndarray, shares: csr_array) -> np.ndarray:
    """Tags × dimensions, from users × tags."""
    count = len(standard)
    variances = shares.power(2).sum(axis=0) / count - (shares.sum(axis=0) / count) ** 2
    return shares.T @ standard / count / np.sqrt(variances.clip(1e-6))[:, None]
