"""Losses over the whole catalogue, computed with their gradients on blocks of users.

Autograd would keep several users × items temporaries. Here a likelihood overwrites one block of
logits with its gradient, which two more products then pass on while it is still in the cache.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from recprism.training import backend
from recprism.training.sparse import Rows

_BLOCK_LOGITS = 2**20
_TINY = 1e-30


@dataclass
class Targets:
    """The items of a block's users: places in its flattened users × items, and counts by user."""

    positions: Tensor
    counts: Tensor


# Takes heads × users × items logits, leaves their gradient in them and returns the summed loss.
Likelihood = Callable[[Tensor, Targets], Tensor]


def multinomial(logits: Tensor, targets: Targets) -> Tensor:
    """Minus the log-softmax, summed over each user's items."""
    shares = torch.softmax(logits, -1, out=logits).view(-1)
    loss = -_at(shares, targets).clamp_(min=_TINY).log_().sum()
    logits *= targets.counts.to(logits.dtype)[:, None]
    shares.scatter_add_(0, targets.positions, shares.new_full(targets.positions.shape, -1))
    return loss


def multinomial_mixture(logits: Tensor, targets: Targets) -> Tensor:
    """The same with p(item) ∝ Σ exp(logit) over heads. Logits must be bounded above."""
    mass = _sum_heads(logits.exp_())
    totals = mass.sum(1).float()
    own = _at(mass.view(-1), targets)
    loss = (targets.counts * totals.log()).sum() - own.log().sum()
    slopes = mass.copy_((targets.counts / totals)[:, None].to(mass.dtype)).view(-1)
    _put(slopes, targets, _at(slopes, targets) - 1 / own)
    logits *= mass
    return loss


def logistic(logits: Tensor, targets: Targets) -> Tensor:
    """Sigmoid cross-entropy over all items."""
    flat = logits.view(-1)
    own = _at(flat, targets)
    # softplus(x) = −log(1 − σ(x)), which reuses the sigmoid but rounds off where σ nears 1.
    below_one = 1 - torch.finfo(logits.dtype).eps
    softplus = logits.sigmoid_().clamp(max=below_one).neg_().log1p_().sum(-1).float().sum().neg_()
    _put(flat, targets, -torch.sigmoid(-own))
    return softplus - own.sum()


def maxout_squared_error(confidence: float) -> Likelihood:
    """(target − best head)² over all items, weighted by `confidence` on the user's own."""

    def likelihood(logits: Tensor, targets: Targets) -> Tensor:
        best = logits.amax(0)
        winners = logits.eq_(best)
        own = _at(best.view(-1), targets)
        loss = best.square().sum(1).float().sum() + (confidence * (own - 1) ** 2 - own**2).sum()
        _put(best.view(-1), targets, confidence * (own - 1))
        # Heads that tie share the gradient.
        winners *= best.mul_(2).div_(_sum_heads(winners))
        return loss

    return likelihood


def reconstruction(
    likelihood: Likelihood, users: Tensor, items: Tensor, rows: Rows, dtype: torch.dtype
) -> Tensor:
    """Mean loss per user of the logits users @ items.T, for heads × users × width."""
    return _Reconstruction.apply(likelihood, users, items, rows, dtype)


def _sum_heads(values: Tensor) -> Tensor:
    """Twice as fast as `sum(0)`."""
    total = values[0].clone()
    for head in values[1:]:
        total += head
    return total


def _at(flat: Tensor, targets: Targets) -> Tensor:
    return flat.index_select(0, targets.positions).float()


def _put(flat: Tensor, targets: Targets, values: Tensor) -> None:
    flat.index_copy_(0, targets.positions, values.to(flat.dtype))


class _Reconstruction(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any,
        likelihood: Likelihood,
        users: Tensor,
        items: Tensor,
        rows: Rows,
        dtype: torch.dtype,
    ) -> Tensor:
        heads, n_users, width = users.shape
        n_items = len(items)
        # Few rows would spend their time adding up the items' gradient; many leave the cache.
        budget = _BLOCK_LOGITS * (256 if backend.is_gpu(users.device) else 1)
        block = min(n_users, max(1, max(128, 4 * width, budget // n_items) // heads))
        table = items.to(dtype)
        buffer = table.new_empty(heads * block, n_items)
        of_users = torch.empty_like(users, memory_format=torch.contiguous_format)
        of_items = None
        loss = users.new_zeros(())
        offsets = rows.host_offsets.tolist()
        for start in range(0, n_users, block):
            stop = min(start + block, n_users)
            vectors = users[:, start:stop].to(dtype).reshape(-1, width)
            logits = backend.multiply(vectors, table.T, out=buffer[: len(vectors)])
            positions = rows.positions[offsets[start] : offsets[stop]] - start * n_items
            targets = Targets(positions, rows.lengths[start:stop])
            loss += likelihood(logits.view(heads, -1, n_items), targets)
            of_users[:, start:stop] = backend.multiply(logits, table).view(heads, -1, width)
            part = backend.multiply(logits.T, vectors / n_users).to(items.dtype)
            of_items = part if of_items is None else of_items.add_(part)
        context.gradients = of_users / n_users, of_items
        return loss / n_users

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        of_users, of_items = context.gradients
        return None, of_users.mul_(gradient), of_items.mul_(gradient), None, None
