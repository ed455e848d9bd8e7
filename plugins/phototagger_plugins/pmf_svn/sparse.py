"""Small steps on sparse matrices that several parts of the model take."""

import numpy as np
from scipy.sparse import csr_array

from phototagger.plugin_api import Floats, Ints


def ones(matrix: csr_array, width: int | None = None) -> csr_array:
    """1 for each entry, cut or padded to `width` columns."""
    flat = csr_array(matrix != 0, dtype=np.float32)
    flat.resize(flat.shape[0], flat.shape[1] if width is None else width)
    return flat


def rows_of(matrix: csr_array, rows: Ints) -> csr_array:
    """The rows, of which any that the matrix lacks, such as -1, is empty."""
    held = (rows >= 0) & (rows < matrix.shape[0])
    found = matrix[rows[held]]
    lengths = np.zeros(len(rows) + 1, found.indptr.dtype)
    lengths[1:][held] = np.diff(found.indptr)
    return csr_array((found.data, found.indices, lengths.cumsum()), shape=(len(rows), matrix.shape[1]))


def row_sizes(matrix: csr_array) -> Ints:
    sizes: Ints = np.diff(matrix.indptr)
    return sizes


def in_row(matrix: csr_array, row: int) -> Ints:
    """The columns of one row's entries."""
    columns: Ints = matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
    return columns


def averaging(matrix: csr_array) -> csr_array:
    """Each row scaled to sum to 1, unless it is empty."""
    return csr_array(matrix.multiply(1 / np.maximum(matrix.sum(axis=1), 1e-30)[:, None]))


def graph(places: Ints, weights: Floats, width: int) -> csr_array:
    """From (rows, k) columns and their values."""
    starts = np.arange(len(places) + 1) * places.shape[1]
    return csr_array((weights.ravel(), places.ravel(), starts), shape=(len(places), width), copy=True)


def values_of(values: Floats, ids: Ints) -> Floats:
    """0 for any id that `values` lacks, such as -1."""
    return np.where((ids >= 0) & (ids < len(values)), values.take(ids, mode="clip"), 0)
