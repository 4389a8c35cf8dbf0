"""The selection of `ranking.py` for scores on a GPU, with the same order and no wait."""

import numpy as np
import torch
from torch import Tensor

from recprism.training.backend import upload


def largest_unseen(scores: Tensor, seen: np.ndarray, k: int) -> tuple[Tensor, Tensor]:
    """Each row's k largest values and their columns; NaN first, ties by the later column.

    `seen` are places in the flattened scores. `topk` leaves the order of ties open, so it is given
    keys that join a score's bits with its column.
    """
    values = scores.detach().float().contiguous() + 0.0  # −0 becomes 0
    values.view(-1).index_fill_(0, upload(seen, values.device), -torch.inf)
    bits = values.nan_to_num_(torch.inf, torch.inf, -torch.inf).view(torch.int32)
    rising = bits ^ ((bits >> 31) & 0x7FFFFFFF)
    columns = torch.arange(values.shape[1], device=values.device)
    items = columns.add(rising, alpha=2**32).topk(k).indices
    return values.gather(1, items), items
