"""How far one dimension can move recommendations towards a tag, for a tenth of their NDCG."""

from typing import Any

import numpy as np

from recprism.dimensions.choosing import Chooser, Control
from recprism.dimensions.coded_model import CodedModel
from recprism.dimensions.names import STEERING_NAMES
from recprism.dimensions.panel import TOP, Panel, hit_rates, shares_of
from recprism.dimensions.settings import SteeringSettings
from recprism.effectiveness.metrics import evaluate
from recprism.interactions.matrices import SplitMatrices
from recprism.items.labels import ItemGroups

_CURVE = (0.5, 1.0, 1.5, 2.0)  # multiples of the chosen strength
_METRIC = f"ndcg@{TOP}"


def measure_steering(
    coded: CodedModel,
    split: SplitMatrices,
    groups: ItemGroups,
    settings: SteeringSettings,
    seed: int,
) -> dict[str, Any]:
    """`values` or the reasons why they are `missing`; each group's control; and the mean curve.

    Controls are chosen on one sample of users and measured on another. The test set gives only
    the NDCG of the curve.
    """
    if not groups.names:
        return _undefined("the items have no tags")
    if not coded.can_be_steered:
        return _undefined("the model's decoder does not read a vector")
    rng, members = np.random.default_rng(seed), groups.members.toarray()
    rates = hit_rates(coded, split.validation_task, rng)
    if not rates[:TOP].any():
        return _undefined("the model finds no validation item")
    order = rng.permutation(coded.sample)
    choosing, panel = (
        Panel(coded, split.history, np.sort(rows))
        for rows in (order[: settings.users], order[-settings.users :])
    )
    chooser = Chooser(choosing, rates, members)

    def own_shares(lists: list[np.ndarray]) -> np.ndarray:
        """Each group's share under its own control."""
        return np.array([shares_of(each, members)[group] for group, each in enumerate(lists)])

    def mean_ndcg(lists: list[np.ndarray]) -> float | None:
        found = [evaluate(each, split.test[panel.rows], [_METRIC]).means for each in lists]
        return float(np.mean([means[_METRIC] for means in found])) if found[0] else None

    controls = chooser.best_controls(coded.controls)
    curve = {0.0: [panel.ranked(TOP)[0]] * len(controls)}
    curve |= {multiple: _pushed(panel, multiple * coded.controls, controls) for multiple in _CURVE}
    start, steered = own_shares(curve[0]), own_shares(curve[1])
    ceiling = own_shares([panel.with_bonus(chooser.best_bonus(g)) for g in range(len(controls))])
    rotated = []
    for _ in range(settings.rotations):
        axes = np.linalg.qr(rng.standard_normal((len(coded.controls),) * 2))[0] @ coded.controls
        shares = own_shares(_pushed(panel, axes, chooser.best_controls(axes)))
        rotated.append(float(np.mean(shares - start)))

    values = {"steering": np.mean(steered - start), "steering_ceiling": np.mean(ceiling - start)}
    values |= {"steering_rotated": np.mean(rotated)} if rotated else {}
    return {
        "values": {name: float(value) for name, value in values.items()},
        "missing": {} if rotated else {"steering_rotated": "rotations is 0"},
        "rotated": rotated,
        "controls": [
            {
                "tag": name,
                "dimension": f"z{control.axis + 1}",
                "strength": control.strength,
                "share": float(start[group]),
                "steered_share": float(steered[group]),
                "ceiling_share": float(ceiling[group]),
            }
            for group, (name, control) in enumerate(zip(groups.names, controls, strict=True))
        ],
        "curve": [
            {
                "strength": multiple,
                "share": float(own_shares(lists).mean()),
                _METRIC: mean_ndcg(lists),
            }
            for multiple, lists in curve.items()
        ],
    }


def _pushed(panel: Panel, axes: np.ndarray, controls: list[Control]) -> list[np.ndarray]:
    lists = {each: panel.pushed(each.strength * axes[each.axis]) for each in set(controls)}
    return [lists[control] for control in controls]


def _undefined(reason: str) -> dict[str, Any]:
    missing = dict.fromkeys(STEERING_NAMES, reason)
    return {"values": {}, "missing": missing, "rotated": [], "controls": [], "curve": []}
