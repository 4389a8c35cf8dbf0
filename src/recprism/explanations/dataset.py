"""The AMA paper's analyses of facets: their use, their items and a few users' cases."""

from collections import Counter, defaultdict
from typing import Any, cast

import numpy as np
from scipy.sparse import csr_array

from recprism.effectiveness.metrics import find_hits
from recprism.effectiveness.ranking import NO_ITEM, top_items
from recprism.explanations.user import trace
from recprism.models.ama import AMA
from recprism.models.inference import encoded_chunks
from recprism.models.storage import TrainedModel

_TOP = 10
_ITEMS_FOR_TAGS, _TAGS = 50, 5
_CASES, _CASE_HISTORY = 2, 12


def analyse_facets(
    trained: TrainedModel, test: csr_array, titles: dict[str, str], tags: list[tuple[str, str]]
) -> dict[str, Any]:
    """`tags` are pairs of item and tag. Facets are numbered from 1."""
    model, history = cast(AMA, trained.model), trained.history
    names = [titles.get(item, item) for item in trained.items]
    lists = top_items(model, history, _TOP)
    winners = np.concatenate(
        [model.winning_facets(code, lists[rows]) for rows, code in encoded_chunks(model, history)]
    )
    facets = np.arange(model.settings.facets)
    used = ((winners[:, :, None] == facets) & (lists != NO_ITEM)[:, :, None]).any(1).sum(1)
    used[np.diff(history.indptr) == 0] = 0  # without a history, there is no list
    hits = find_hits(lists, test)
    popularity = history.sum(axis=0).astype(int).tolist()
    tags_of = defaultdict(list)
    for item, tag in tags:
        tags_of[item].append(tag)
    item_tags = [tags_of[item] for item in trained.items]
    rankings = np.argsort(-model.item_affinities(), axis=1, kind="stable")
    return {
        "users_by_facets_used": {str(n + 1): int((used == n + 1).sum()) for n in facets},
        "facets": [
            {
                "facet": facet + 1,
                "items": [
                    {"item": trained.items[item], "title": names[item], "count": popularity[item]}
                    for item in ranking[:_TOP]
                ],
                "tags": characteristic_tags(ranking[:_ITEMS_FOR_TAGS], item_tags),
            }
            for facet, ranking in enumerate(rankings)
        ],
        "cases": [
            _case(trained, user, lists[user], hits[user], names)
            for user in _choose_cases(used, np.diff(history.indptr), hits.sum(axis=1) > 0)
        ],
    }


def characteristic_tags(chosen: np.ndarray, item_tags: list[list[str]]) -> list[str]:
    """Tags on a share p of the chosen items and a smaller share q of all, by falling p·log(p/q)."""
    overall = Counter(tag for tags in item_tags for tag in tags)
    within = Counter(tag for item in chosen for tag in item_tags[item])
    lifts = {tag: n / len(chosen) * len(item_tags) / overall[tag] for tag, n in within.items()}
    telling = [tag for tag in sorted(lifts) if lifts[tag] > 1 and within[tag] > 1]
    return sorted(telling, key=lambda tag: -within[tag] * np.log(lifts[tag]))[:_TAGS]


def _choose_cases(used: np.ndarray, lengths: np.ndarray, has_hit: np.ndarray) -> list[int]:
    """Users of several facets, then of one: those with a hit and a history that fits a picture."""
    order = np.lexsort([abs(lengths - _CASE_HISTORY), ~has_hit])
    order = order[lengths[order] > 0]
    return [*order[used[order] > 1][:_CASES], *order[used[order] == 1][:_CASES]]


def _case(
    trained: TrainedModel, user: int, listed: np.ndarray, hits: np.ndarray, names: list[str]
) -> dict[str, Any]:
    listed = listed[listed != NO_ITEM]
    traced = trace(cast(AMA, trained.model), trained.history[[user]], listed)
    shown = np.argsort(-traced.attention.max(axis=0), kind="stable")[:_CASE_HISTORY]
    return {
        "user": trained.users[user],
        "history_length": len(traced.history),
        "history": [
            {"title": names[traced.history[at]], "attention": traced.attention[:, at].tolist()}
            for at in shown
        ],
        "recommendations": [
            {"title": names[item], "facet": int(facet) + 1, "hit": bool(hit)}
            for item, facet, hit in zip(listed, traced.facets, hits, strict=False)
        ],
    }
