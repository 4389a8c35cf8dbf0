"""Users' rows on the training device, and differentiable products that touch only their entries."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import embedding_bag

from recprism.training import backend

warnings.filterwarnings("ignore", message="Sparse (CSR tensor support|invariant checks)")


@dataclass
class Rows:
    """A 0/1 matrix: row r holds `items[offsets[r] : offsets[r + 1]]`, its entries."""

    offsets: Tensor
    items: Tensor
    n_items: int

    @classmethod
    def from_matrix(cls, matrix: csr_array, device: torch.device) -> Rows:
        offsets, items = (backend.upload(part, device) for part in (matrix.indptr, matrix.indices))
        rows = cls(offsets, items, matrix.shape[1])
        rows.host_offsets = matrix.indptr
        return rows

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def host_offsets(self) -> np.ndarray:
        """Set beforehand where it is known, since reading it from a GPU makes the host wait."""
        return self.offsets.cpu().numpy()

    @cached_property
    def lengths(self) -> Tensor:
        return self.offsets.diff()

    @cached_property
    def owners(self) -> Tensor:
        """The row of each entry."""
        return torch.repeat_interleave(self.lengths, output_size=len(self.items))

    @cached_property
    def positions(self) -> Tensor:
        """The place of each entry in the flattened dense matrix."""
        return self.items.add(self.owners, alpha=self.n_items)

    @cached_property
    def by_item(self) -> tuple[Tensor, Tensor]:
        """The entries in the order of their items, and where each item's begin."""
        if backend.is_gpu(self.items.device):
            items, order = self.items.sort(stable=True)
            edges = torch.arange(self.n_items + 1, device=items.device)
            return order, torch.searchsorted(items, edges)
        # SciPy transposes by counting, several times faster than a sort.
        parts = np.arange(len(self.items)), self.items.numpy(), self.offsets.numpy()
        columns = csr_array(parts, shape=(len(self), self.n_items)).tocsc()
        return torch.from_numpy(columns.data), torch.from_numpy(columns.indptr).long()

    def dense(self) -> Tensor:
        flat = torch.zeros(len(self) * self.n_items, device=self.items.device)
        return flat.index_fill_(0, self.positions, 1).view(len(self), self.n_items)

    def take(self, rows: Tensor, on_host: np.ndarray | None = None) -> Rows:
        """`on_host` is a copy of `rows`, which spares the wait for a GPU."""
        on_host = rows.cpu().numpy() if on_host is None else on_host
        host_lengths = self.host_offsets[on_host + 1] - self.host_offsets[on_host]
        offsets = torch.cat([rows.new_zeros(1), self.lengths[rows].cumsum(0)])
        taken = Rows(offsets, self.items.new_empty(int(host_lengths.sum())), self.n_items)
        taken.host_offsets = np.cumulative_sum(host_lengths, dtype=np.int64, include_initial=True)
        sources = (self.offsets[rows] - offsets[:-1]).index_select(0, taken.owners)
        sources += torch.arange(len(sources), device=rows.device)
        torch.index_select(self.items, 0, sources, out=taken.items)
        return taken

    def keep(self, entries: Tensor) -> Rows:
        """Only the entries marked True."""
        before = torch.cat([self.offsets.new_zeros(1), entries.cumsum(0)])
        return Rows(before[self.offsets], self.items[entries], self.n_items)

    def holds(self, rows: Tensor, items: Tensor) -> Tensor:
        """Whether each row has each item. Needs every row's items in rising order."""
        wanted = items.add(rows, alpha=self.n_items)
        if backend.is_gpu(wanted.device):
            return self._has_positions(wanted)
        suspects = self._sieve.take(wanted & (len(self._sieve) - 1))
        return suspects.masked_scatter(suspects, self._has_positions(wanted[suspects]))

    def _has_positions(self, wanted: Tensor) -> Tensor:
        nearest = torch.searchsorted(self.positions, wanted).clamp_(max=len(self.items) - 1)
        return self.positions[nearest] == wanted

    @cached_property
    def _sieve(self) -> Tensor:
        """Marks the low bits of every position, which spares most queries their binary search."""
        marks = self.items.new_zeros(8 << len(self.items).bit_length(), dtype=torch.bool)
        return marks.index_fill_(0, self.positions & (len(marks) - 1), True)

    def totals(self, values: Tensor) -> Tensor:
        """Each row's sum of `values`, which are heads × entries."""
        return values.new_zeros(len(values), len(self)).index_add(1, self.owners, values)

    def softmax(self, logits: Tensor) -> Tensor:
        """Softmax within each row, of heads × entries. A logit of −∞ gets 0, even if all are."""
        owners = self.owners.expand_as(logits)
        peaks = logits.new_full((len(logits), len(self)), torch.finfo(logits.dtype).min)
        peaks.scatter_reduce_(1, owners, logits.detach(), "amax")
        powers = (logits - peaks.gather(1, owners)).exp()
        return powers / self.totals(powers).clamp(min=0.5).gather(1, owners)


def from_scipy(array: Any, device: torch.device) -> Tensor:
    """A float32 sparse tensor: CSR or CSC if the array is, and otherwise COO."""
    entries = array.tocoo()
    places, values = torch.tensor(np.stack(entries.coords)), torch.tensor(entries.data)
    tensor = torch.sparse_coo_tensor(
        places, values, entries.shape, dtype=torch.float32, device=device
    ).coalesce()
    layout = {"csr": torch.sparse_csr, "csc": torch.sparse_csc}.get(array.format)
    return tensor.to_sparse(layout=layout) if layout else tensor


def weighted_sums(rows: Rows, weights: Tensor, table: Tensor) -> Tensor:
    """For each head and row, Σ weight · table[item] over the row: heads × rows × width."""
    return _WeightedSums.apply(rows, weights, table)


def entry_products(rows: Rows, vectors: Tensor, table: Tensor) -> Tensor:
    """For each entry, vectors[row] · table[item]."""
    return _EntryProducts.apply(rows, vectors[None], table)[0]


def _bags(indices: Tensor, offsets: Tensor, weights: Tensor, table: Tensor) -> Tensor:
    return embedding_bag(
        indices,
        table.detach().contiguous(),
        offsets,
        mode="sum",
        per_sample_weights=weights.detach().contiguous(),
        include_last_offset=True,
    )


def _sum_by_row(rows: Rows, weights: Tensor, table: Tensor) -> Tensor:
    return torch.stack([_bags(rows.items, rows.offsets, head, table) for head in weights])


def _sum_by_item(rows: Rows, weights: Tensor, vectors: Tensor) -> Tensor:
    order, offsets = rows.by_item
    heads = len(weights)
    owners = rows.owners.index_select(0, order)
    if heads == 1:
        return _bags(owners, offsets, weights[0].index_select(0, order), vectors[0])
    indices = owners[:, None] + torch.arange(heads, device=order.device) * len(rows)
    in_order = weights.T.contiguous().index_select(0, order)
    return _bags(indices.flatten(), offsets * heads, in_order.flatten(), vectors.flatten(0, 1))


def _sample_products(rows: Rows, vectors: Tensor, table: Tensor) -> Tensor:
    # Torch's sparse tensors allow no more entries than cells, nor repeated ones on a GPU.
    if backend.is_gpu(table.device) or len(rows.items) > len(rows) * rows.n_items:
        of_items = table.index_select(0, rows.items)
        return torch.stack(
            [(head.index_select(0, rows.owners) * of_items).sum(1) for head in vectors]
        )
    pattern = torch.sparse_csr_tensor(
        rows.offsets, rows.items, table.new_zeros(len(rows.items)), (len(rows), rows.n_items)
    )
    return torch.stack(
        [
            torch.sparse.sampled_addmm(pattern, head, table.T, beta=0).values()
            for head in vectors.contiguous()
        ]
    )


class _WeightedSums(torch.autograd.Function):
    """`embedding_bag`'s own backward pass is ten times slower than its forward pass."""

    @staticmethod
    def forward(context: Any, rows: Rows, weights: Tensor, table: Tensor) -> Tensor:
        context.rows = rows
        context.save_for_backward(weights, table)
        return _sum_by_row(rows, weights, table)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        weights, table = context.saved_tensors
        _, of_weights, of_table = context.needs_input_grad
        return (
            None,
            _sample_products(context.rows, gradient, table) if of_weights else None,
            _sum_by_item(context.rows, weights, gradient) if of_table else None,
        )


class _EntryProducts(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Rows, vectors: Tensor, table: Tensor) -> Tensor:
        context.rows = rows
        context.save_for_backward(vectors, table)
        return _sample_products(rows, vectors, table)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        vectors, table = context.saved_tensors
        rows = context.rows
        return None, _sum_by_row(rows, gradient, table), _sum_by_item(rows, gradient, vectors)
