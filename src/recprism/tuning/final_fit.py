"""The final fit as a workflow job makes it: continued if it was interrupted."""

import logging

from recprism.interactions.matrices import SplitMatrices
from recprism.models.base import IterativeModel, Model
from recprism.models.fitting import fit_model
from recprism.models.storage import TrainedModel
from recprism.tuning.checkpoints import Checkpoint

log = logging.getLogger(__name__)


def fit_with_checkpoints(
    model: Model, split: SplitMatrices, checkpoint: Checkpoint, key: str
) -> TrainedModel:
    """`key` stands for the settings, code and data. A fit keeps the precision it began in."""
    if not isinstance(model, IterativeModel):
        return fit_model(model, split)
    resumed = None
    if saved := checkpoint.read(key):
        model = type(model)(model.settings, model.seed, model.device, saved.notes["precision"])
        resumed = saved.epoch, saved.arrays
        log.info("resumed after epoch %d", saved.epoch)
        if (began := saved.notes["device"]) != (device := model.environment()["device"]):
            log.warning("The fit began on %s and continues on %s.", began, device)
    return fit_model(
        model,
        split,
        after_epoch=lambda epoch: checkpoint.save_if_due(key, model, epoch, model.environment()),
        resumed=resumed,
    )
