"""What training one model costs, from its settings and the size of the data."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from recprism.files import read_json
from recprism.models.base import IterativeModel
from recprism.models.space import Range
from recprism.study.model_entries import Recipe

# Measured on one thread on MovieLens 1M; the cost is proportional to users × items.
_ML_1M_CELLS = 6040 * 3706
_EPOCH_SECONDS, _PER_CONCEPT, _NO_HIDDEN_LAYER, _CML = 0.2, 0.09, 0.07, 1.3
_GROWTH_PER_LAYER = 2.1
_EPOCHS_PER_TRIAL = 150
_WITHOUT_TORCH = ("toppop", "puresvd", "plrec", "ease", "bpr")


@dataclass(frozen=True)
class Size:
    """A dataset after filtering. Until then, it is taken to be as large as MovieLens 1M."""

    users: int = 6040
    items: int = 3706
    interactions: int = 10**6

    @classmethod
    def read(cls, statistics: Path) -> Self:
        counts = read_json(statistics)
        return cls(counts["users"], counts["items"], counts["interactions"])


def ranking_seconds(size: Size) -> float:
    return size.users * size.items / _ML_1M_CELLS


def trial_seconds(recipe: Recipe, size: Size, max_epochs: int) -> float:
    return ranking_seconds(size) * _training_seconds(recipe, max_epochs) + _solving(recipe, size)


def uses_gpu(recipe: Recipe) -> bool:
    return _kind(recipe) not in _WITHOUT_TORCH


def _kind(recipe: Recipe) -> str:
    return recipe.model.__module__.removeprefix("recprism.models.")


def _largest(recipe: Recipe, name: str) -> float:
    """The greatest value that a hyperparameter can take; 0 if the model has no such number."""
    if searched := recipe.space.get(name):
        values = [searched.high] if isinstance(searched, Range) else list(searched.values)
    else:
        values = [recipe.fixed.get(name)]
    return max((value for value in values if isinstance(value, int | float)), default=0)


def _training_seconds(recipe: Recipe, max_epochs: int) -> float:
    """Of one trial on MovieLens 1M."""
    if not issubclass(recipe.model, IterativeModel):
        return 5
    epochs = recipe.fixed.get("epochs", min(max_epochs, _EPOCHS_PER_TRIAL))
    if _kind(recipe) == "macridvae":
        return epochs * _PER_CONCEPT * _largest(recipe, "latent_dim")
    if "hidden_layers" in recipe.model.Settings.model_fields:
        return epochs * _NO_HIDDEN_LAYER * _GROWTH_PER_LAYER ** _largest(recipe, "hidden_layers")
    return epochs * (_CML if _kind(recipe) == "cml" else _EPOCH_SECONDS)


def _solving(recipe: Recipe, size: Size) -> float:
    """EASE inverts a matrix of items × items."""
    return size.items**3 / 1e10 if _kind(recipe) == "ease" else 0


def model_megabytes(recipe: Recipe, size: Size) -> float:
    """Numbers per item: weights with their gradients and moments, and a batch's scores."""
    if _kind(recipe) == "ease":
        return 3 * 8 * size.items**2 / 2**20
    width = max(_largest(recipe, "latent_dim"), 64 * 2 ** _largest(recipe, "hidden_layers"))
    weights = 4 * width * (2 * size.items + size.users)
    return 4 * (weights + 6 * _largest(recipe, "batch_size") * size.items) / 2**20
