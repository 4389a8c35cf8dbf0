"""The lens stage: a trained model's code on new axes."""

import pandas as pd

from recprism.dimensions.coded_model import CodedModel
from recprism.factors.items import user_shares
from recprism.items.labels import ItemGroups
from recprism.lenses.settings import LensSettings
from recprism.measures.lensed import lens_targets
from recprism.models.storage import TrainedModel


def put_lens(
    trained: TrainedModel,
    settings: LensSettings,
    seed: int,
    clusters: ItemGroups,
    own_factors: pd.DataFrame | None = None,
) -> CodedModel:
    """A tags lens predicts `own_factors`, or else each user's shares of the clusters of tags."""
    targets = None
    if settings.kind == "tags" and own_factors is not None:
        targets = lens_targets(own_factors)
    elif settings.kind == "tags":
        shares = user_shares(trained.history, clusters.members.toarray())
        targets = pd.DataFrame(shares, trained.users, clusters.names)
    return CodedModel(trained).with_lens(settings, seed, targets)
