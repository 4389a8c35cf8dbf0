"""Adam with an L2 penalty for each weight."""

from collections import defaultdict

import torch
from torch import Tensor
from torch.optim.adam import adam


class Adam:
    """Torch's fused kernel, without `torch.optim.Adam`, whose first use imports the compiler.

    `penalties` pairs each weight with the l2 that multiplies its sum of squares in the loss.
    """

    def __init__(self, penalties: list[tuple[Tensor, float]], learning_rate: float) -> None:
        self.learning_rate = learning_rate
        self.groups: dict[float, list[tuple[Tensor, ...]]] = defaultdict(list)
        for weight, l2 in penalties:
            moments = torch.zeros_like(weight), torch.zeros_like(weight)
            self.groups[l2].append((weight, *moments, weight.new_zeros(())))

    def state(self) -> list[Tensor]:
        """Each weight's two moments and count of steps."""
        return [part for group in self.groups.values() for _, *parts in group for part in parts]

    @torch.no_grad()
    def step(self) -> None:
        for l2, group in self.groups.items():
            reached = [entry for entry in group if entry[0].grad is not None]
            if not reached:
                continue
            weights, means, squares, steps = map(list, zip(*reached, strict=True))
            gradients = [weight.grad.to_dense() for weight in weights]
            adam(
                weights,
                gradients,
                means,
                squares,
                [],
                steps,
                fused=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=self.learning_rate,
                weight_decay=2 * l2,
                eps=1e-8,
                maximize=False,
            )
            for weight in weights:
                weight.grad = None
