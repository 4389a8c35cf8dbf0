"""An audit of item vectors against the items' own tags."""

from typing import Any

from recprism.errors import InputError
from recprism.factors.items import item_factors
from recprism.factors.settings import FactorSettings
from recprism.items.metadata import read_item_tags
from recprism.measures.audit import Audit, audit
from recprism.measures.inputs import read_codes
from recprism.messages import checked


def audit_items(vectors: Any, tags: Any, seed: int = 0, **settings: Any) -> Audit:
    """Measure how item vectors line up with the items' tags, beside two nulls.

    `vectors` has a row for each item, with its id; without ids, rows are numbered from 0. `tags`
    is a table of item and tag, such as a dataset's `tags`. Tags are clustered as for users, and a
    factor is whether an item is in a cluster. Keywords are those of `audit`, and the keys of a
    dataset's `factors` (`clusters`, `top_tags` …).
    """
    own = {key: settings.pop(key) for key in FactorSettings.model_fields if key in settings}
    chosen = checked(FactorSettings, own)
    table = read_codes(vectors)
    ids = list(map(str, range(len(table.frame)) if table.ids is None else table.ids))
    known = read_item_tags(tags, ids)
    # An item without any tag is undescribed, which is not the same as lacking a factor.
    described = set(known.tags["item"].to_pylist())
    factors = item_factors([item for item in ids if item in described], known.tags, chosen, seed)
    prevalence = factors.mean()
    factors = factors.loc[
        :, prevalence.between(chosen.min_prevalence, chosen.max_prevalence, "left")
    ]
    if factors.columns.empty:
        raise InputError("There are no factors: every tag is too rare or too common.")
    codes = table.frame.set_axis(ids).rename_axis("item")
    result = audit(codes, factors, seed, **settings)
    result.unit = "items"
    result.notes[:] = [note.replace("users", "items") for note in result.notes]
    if table.ids is None:
        result.notes.insert(0, "The vectors have no ids, so item 0 is taken to be their first row.")
    return result
