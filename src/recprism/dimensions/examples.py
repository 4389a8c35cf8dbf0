"""A few users' recommendations with each dimension moved, for the report's sliders."""

from math import sqrt
from typing import Any

import numpy as np

from recprism.dimensions.coded_model import CodedModel
from recprism.dimensions.panel import TOP, Panel
from recprism.effectiveness.ranking import NO_ITEM
from recprism.items.labels import ItemLabels
from recprism.messages import dimension_names

_STEPS = range(-4, 5)
_NARROW = 12  # dimensions, for which a step is one standard deviation
_QUANTILES = (0.5, 0.25, 0.75)  # of the users' numbers of items
_MOST_DIMENSIONS = 128
_TAGS = 3


def steered_examples(coded: CodedModel, labels: ItemLabels) -> dict[str, Any] | None:
    """For each example user and dimension, a top 10 for each amount. None without steering.

    The users depend on the split alone, so all models of a dataset show the same ones.
    """
    if not coded.can_be_steered:
        return None
    trained = coded.trained
    lengths = np.diff(trained.history.indptr)
    by_length = coded.sample[np.argsort(lengths[coded.sample], kind="stable")]
    rows = dict.fromkeys(by_length[int(share * len(by_length))] for share in _QUANTILES)
    leading = np.sort(np.argsort(-coded.variance_shares, kind="stable")[:_MOST_DIMENSIONS])
    names, shown = dimension_names(len(coded.controls)), set()
    # One of many dimensions has less to say, so a wide code takes longer steps.
    amounts = [step * max(round(sqrt(len(names) / _NARROW)), 1) for step in _STEPS]

    def top(panel: Panel, offset: np.ndarray) -> list[str]:
        items = [item for item in panel.pushed(offset)[0, :TOP].tolist() if item != NO_ITEM]
        shown.update(items)
        return [trained.items[item] for item in items]

    users = []
    for row in rows:
        # One user at a time, as `recommend` does it: a batch may round differently.
        panel = Panel(coded, trained.history, np.array([row]))
        lists = {
            names[at]: [top(panel, amount * coded.controls[at]) for amount in amounts]
            for at in leading
        }
        users.append(
            {
                "user": trained.users[row],
                "history_length": int(lengths[row]),
                "tags": _commonest_tags(labels, panel.histories.indices),
                "lists": lists,
            }
        )
    items = {
        trained.items[item]: {
            "title": labels.titles[item] or trained.items[item],
            "tags": _commonest_tags(labels, np.array([item])),
        }
        for item in sorted(shown)
    }
    return {"amounts": amounts, "users": users, "items": items}


def _commonest_tags(labels: ItemLabels, items: np.ndarray) -> list[str]:
    counts = labels.tags.members[items].sum(axis=0)
    leading = np.argsort(-counts, kind="stable")[:_TAGS]
    return [labels.tags.names[tag] for tag in leading if counts[tag]]
