"""Arrays of unequal shapes as one batch."""

from collections.abc import Sequence

import numpy as np


def stacked(arrays: Sequence[np.ndarray], fill: int = 0, dtype: type | None = None) -> np.ndarray:
    """Arrays of one rank, with every axis padded to the longest."""
    shape = len(arrays), *np.max([array.shape for array in arrays], axis=0)
    result = np.full(shape, fill, dtype or arrays[0].dtype)
    for target, array in zip(result, arrays, strict=True):
        target[tuple(map(slice, array.shape))] = array
    return result
