"""A split as sparse user × item matrices, and its file."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from recprism.files import read_parquet

PARTS = ("train", "validation", "test")
FOLD_IN = "fold_in"


def encode(column: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """A column's distinct ids, by length and then text, and each row's position among them."""
    encoded = column.dictionary_encode().combine_chunks()
    ids = encoded.dictionary
    keys = pa.RecordBatch.from_arrays([pc.utf8_length(ids), ids], ["length", "id"])
    order = pc.sort_indices(keys, [("length", "ascending"), ("id", "ascending")])
    # Through DLPack because `to_numpy` imports pandas.
    positions = np.argsort(np.from_dlpack(order)).astype(np.int32)
    return ids.take(order), positions[np.from_dlpack(encoded.indices).view(np.int32)]


def indicator(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """The float32 matrix with a 1 at each of the given distinct cells."""
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


@dataclass(frozen=True)
class Task:
    """What a model learns from, what it is given when it ranks, and what it should find."""

    histories: csr_array
    targets: csr_array
    training_users: np.ndarray | None = None
    """The rows to learn from, if the users who are tested are held out of training."""

    @property
    def folds_in(self) -> bool:
        return self.training_users is not None

    @cached_property
    def training(self) -> csr_array:
        return self.histories[self.training_users] if self.folds_in else self.histories


@dataclass(frozen=True, repr=False, eq=False)
class SplitMatrices:
    """Disjoint 0/1 float32 matrices with sorted indices, and the ids of their axes."""

    users: list[str]
    items: list[str]
    train: csr_array
    validation: csr_array
    test: csr_array
    fold_in: csr_array | None = None
    """With held-out users, the items of theirs from which a model must find the others."""

    @cached_property
    def history(self) -> csr_array:
        """Everything but the test set: all that a final model may see."""
        known = self.train + self.validation
        return known if self.fold_in is None else known + self.fold_in

    @cached_property
    def validation_task(self) -> Task:
        if self.fold_in is None:
            return Task(self.train, self.validation)
        return Task(self.train + self.fold_in, self.validation, _filled_rows(self.train))

    @cached_property
    def test_task(self) -> Task:
        if self.fold_in is None:
            return Task(self.history, self.test)
        return Task(self.history, self.test, _filled_rows(self.train + self.validation))

    @classmethod
    def read(cls, path: Path) -> SplitMatrices:
        return cls.from_table(read_parquet(path))

    @classmethod
    def from_table(cls, table: pa.Table) -> SplitMatrices:
        """From distinct rows of user, item and split, in any order."""
        (users, rows), (items, columns), (names, parts) = (
            encode(table[name]) for name in ("user", "item", "split")
        )
        code = {name: position for position, name in enumerate(names.to_pylist())}
        masks = (parts == code.get(part, -1) for part in (*PARTS, FOLD_IN))
        shape = (len(users), len(items))
        train, validation, test, fold_in = (indicator(rows[m], columns[m], shape) for m in masks)
        ids = users.to_pylist(), items.to_pylist()
        return cls(*ids, train, validation, test, fold_in if fold_in.nnz else None)


def _filled_rows(matrix: csr_array) -> np.ndarray:
    return np.flatnonzero(np.diff(matrix.indptr))
