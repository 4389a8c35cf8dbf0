"""What an entry of a study costs at most, from its model's own estimate."""

from typing import Any

from recprism.models.base import IterativeModel
from recprism.models.costs import Cost, Size
from recprism.models.space import Choice, Range
from recprism.study.model_entries import Recipe

__all__ = ["Size", "model_megabytes", "ranking_seconds", "trial_seconds", "uses_gpu"]

_EPOCHS_PER_TRIAL = 150


def ranking_seconds(size: Size) -> float:
    return size.relative_cells


def trial_seconds(recipe: Recipe, size: Size, max_epochs: int) -> float:
    seconds = _greatest_cost(recipe, size).seconds
    if issubclass(recipe.model, IterativeModel):
        return seconds * recipe.fixed.get("epochs", min(max_epochs, _EPOCHS_PER_TRIAL))
    return seconds


def model_megabytes(recipe: Recipe, size: Size) -> float:
    return _greatest_cost(recipe, size).megabytes


def uses_gpu(recipe: Recipe) -> bool:
    return recipe.model.uses_gpu


def _greatest_cost(recipe: Recipe, size: Size) -> Cost:
    largest = {name: _largest(values) for name, values in recipe.space.items()}
    # Not validated, since a plug-in may forbid this corner of its space.
    return recipe.model.cost(recipe.model.Settings.model_construct(**recipe.fixed | largest), size)


def _largest(values: Range | Choice) -> Any:
    if isinstance(values, Range):
        return values.high
    numbers = [value for value in values.values if isinstance(value, int | float)]
    return max(numbers, default=values.values[0])
