"""A split as sparse user × item matrices, and its file."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from recprism.files import read_parquet, write_parquet

PARTS = ("train", "validation", "test")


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
class Split:
    """Three disjoint 0/1 float32 matrices with sorted indices, and the ids of their axes."""

    users: list[str]
    items: list[str]
    train: csr_array
    validation: csr_array
    test: csr_array

    @cached_property
    def history(self) -> csr_array:
        """Train and validation together: all that a final model may see."""
        return self.train + self.validation

    def write(self, path: Path) -> None:
        """Store one row per interaction: user, item, split."""
        cells = [matrix.tocoo() for matrix in (self.train, self.validation, self.test)]
        parts = np.repeat(np.arange(len(PARTS), dtype=np.int8), [part.nnz for part in cells])
        columns = {
            "user": pa.array(self.users).take(np.concatenate([part.row for part in cells])),
            "item": pa.array(self.items).take(np.concatenate([part.col for part in cells])),
            "split": pa.array(PARTS).take(parts),
        }
        write_parquet(path, pa.table(columns))

    @classmethod
    def read(cls, path: Path) -> "Split":
        return cls.from_table(read_parquet(path))

    @classmethod
    def from_table(cls, table: pa.Table) -> "Split":
        """From distinct rows of user, item and split, in any order."""
        (users, rows), (items, columns), (names, parts) = (
            encode(table[name]) for name in ("user", "item", "split")
        )
        code = {name: position for position, name in enumerate(names.to_pylist())}
        masks = (parts == code.get(part, -1) for part in PARTS)
        shape = (len(users), len(items))
        matrices = (indicator(rows[mask], columns[mask], shape) for mask in masks)
        return cls(users.to_pylist(), items.to_pylist(), *matrices)
