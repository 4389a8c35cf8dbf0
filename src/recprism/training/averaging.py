"""A running average of the weights, which cancels the noise of a high learning rate."""

import torch
from torch import Tensor

# Step t of T weighs as (t / T)⁸, so the average always spans about the last tenth of training.
_POWER = 8


class WeightAverage:
    """Polynomial-decay averaging (Shamir and Zhang 2013).

    The model holds either the weights that Adam moves or their averages, and `spare` the others.
    """

    def __init__(self, weights: list[Tensor]) -> None:
        self.weights = [weight.detach() for weight in weights]
        self.spare = [weight.clone() for weight in self.weights]

    def include(self, step: int) -> None:
        """Add the weights after this step, counted from 1."""
        for average, weight in zip(self.spare, self.weights, strict=True):
            torch.lerp(average, weight, (_POWER + 1) / (_POWER + step), out=average)

    def swap(self) -> None:
        for weight, other in zip(self.weights, self.spare, strict=True):
            held = weight.clone()
            weight.copy_(other)
            other.copy_(held)
