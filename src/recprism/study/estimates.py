"""What a job should ask of a cluster: generous guesses from the data's size and the model."""

from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Self

from recprism.files import read_json
from recprism.models.base import IterativeModel
from recprism.models.space import Range
from recprism.study.config import Study
from recprism.study.model_entries import Recipe

# Measured on one thread on MovieLens 1M; the cost is proportional to users × items.
_ML_1M_CELLS = 6040 * 3706
_EPOCH_SECONDS, _PER_CONCEPT, _NO_HIDDEN_LAYER, _CML = 0.2, 0.09, 0.07, 1.3
_GROWTH_PER_LAYER = 2.1
_EPOCHS_PER_TRIAL = 150
_MARGIN = 2
_LONG_SEARCH_SECONDS = 12 * 3600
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


@dataclass(frozen=True)
class Estimate:
    seconds: float
    megabytes: float

    def runtime(self, attempt: int) -> int:
        """Minutes, doubled at each further attempt."""
        return ceil(10 + _MARGIN * self.seconds / 60) * 2 ** (attempt - 1)

    def mem_mb(self, attempt: int) -> int:
        return ceil(1500 + self.megabytes) * 2 ** (attempt - 1)

    @property
    def threads(self) -> int:
        """Threads scale poorly, so only a search that might meet a time limit gets several."""
        return min(8, ceil(self.seconds / _LONG_SEARCH_SECONDS)) or 1


def estimate_reading(files: list[Path]) -> Estimate:
    """For a job that reads these files. An archive may unpack to five times its size."""
    megabytes = sum(path.stat().st_size for path in files if path.exists()) / 2**20
    return Estimate(seconds=megabytes / 2, megabytes=min(10 * megabytes, 16_000))


def estimate_preparing(size: Size) -> Estimate:
    return Estimate(seconds=size.interactions / 1e4, megabytes=size.interactions / 2500)


def estimate_run(rule: str, study: Study, recipe: Recipe, size: Size) -> Estimate:
    """For one of the jobs that tune, fit or score a model."""
    if rule == "measures":
        copies = 1 + study.measures.rotations + study.measures.shuffles
        return Estimate(seconds=copies * size.users / 100, megabytes=size.users / 50)
    ranking = size.users * size.items / _ML_1M_CELLS
    training = ranking * _training_seconds(recipe, study.tuning.max_epochs) + _solving(recipe, size)
    trials = study.tuning.trials if recipe.space else 1
    # The best trial tends to train longer than the average one.
    seconds = {"tune": trials * (training + ranking), "fit": 3 * training}.get(rule, 10 * ranking)
    return Estimate(seconds, _model_megabytes(recipe, size) + size.interactions / 5000)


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


def _model_megabytes(recipe: Recipe, size: Size) -> float:
    """Numbers per item: weights with their gradients and moments, and a batch's scores."""
    if _kind(recipe) == "ease":
        return 3 * 8 * size.items**2 / 2**20
    width = max(_largest(recipe, "latent_dim"), 64 * 2 ** _largest(recipe, "hidden_layers"))
    weights = 4 * width * (2 * size.items + size.users)
    return 4 * (weights + 6 * _largest(recipe, "batch_size") * size.items) / 2**20
