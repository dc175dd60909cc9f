"""Sparse rows that are multiplied with a batch of dense columns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import embedding_bag


class Rows:
    """A sparse matrix. Its product is an embedding bag, which is several times faster than SciPy's."""

    def __init__(self, matrix: csr_array) -> None:
        self._width = matrix.shape[1]
        self._columns = torch.from_numpy(matrix.indices.astype(np.int32))
        self._starts = torch.from_numpy(matrix.indptr[:-1].astype(np.int32))
        self._weights = torch.from_numpy(matrix.data.astype(np.float32))

    def __matmul__(self, dense: Tensor) -> Tensor:
        return self._product(self._columns, dense)

    def against(self, queries: csr_array) -> Tensor:
        """(rows, queries): dot products. Only the columns that the queries use are made dense."""
        used, columns = np.unique(queries.indices, return_inverse=True)
        places = torch.zeros(self._width, dtype=torch.int32)
        places[used] = torch.arange(1, len(used) + 1, dtype=torch.int32)
        dense = np.zeros((len(used) + 1, queries.shape[0]), dtype=np.float32)
        dense[columns + 1, queries.tocoo().row] = queries.data
        return self._product(places.index_select(0, self._columns), torch.from_numpy(dense))

    def _product(self, columns: Tensor, dense: Tensor) -> Tensor:
        return embedding_bag(columns, dense, self._starts, mode="sum", per_sample_weights=self._weights)


class Bags:
    """Sets of tokens, weighted by how rare each is among the first ones given.

    Tokens that those lack share the last column.
    """

    def __init__(self, bags: Iterable[Sequence[str]]) -> None:
        self._columns: dict[str, int] = defaultdict(count().__next__)
        rows = [[self._columns[token] for token in bag] for bag in bags]
        self.present = self._matrix(rows)
        self._rarity = rarity_of(self.present)
        self._units = Rows(self.weighted(self.present, 2))

    def encode(self, bags: Iterable[Sequence[str]]) -> csr_array:
        unknown = len(self._columns)
        return self._matrix([[self._columns.get(token, unknown) for token in bag] for bag in bags])

    def _matrix(self, rows: list[list[int]]) -> csr_array:
        columns = np.array([column for row in rows for column in row], dtype=np.int64)
        places = np.arange(len(rows)).repeat([len(row) for row in rows])
        return indicator(places, columns, (len(rows), len(self._columns) + 1))

    def weighted(self, present: csr_array, norm: int) -> csr_array:
        return normalised(weigh(present, self._rarity), norm)

    def cosines(self, queries: csr_array) -> Tensor:
        """(bags, queries)"""
        return self._units.against(self.weighted(queries, 2))


def indicator(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=shape).sign()


def rarity_of(present: csr_array) -> np.ndarray:
    """Each column's inverse document frequency."""
    counts = np.bincount(present.indices, minlength=present.shape[1])
    return np.log((present.shape[0] + 2) / (np.maximum(counts, 1) + 0.5)).astype(np.float32)


def weigh(matrix: csr_array, weights: np.ndarray) -> csr_array:
    return csr_array((matrix.data * weights[matrix.indices], matrix.indices, matrix.indptr), matrix.shape)


def normalised(matrix: csr_array, norm: int = 1) -> csr_array:
    rows = np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))
    lengths = np.bincount(rows, matrix.data**norm).astype(np.float32) ** (1 / norm)
    return csr_array((matrix.data / lengths[rows], matrix.indices, matrix.indptr), matrix.shape)
