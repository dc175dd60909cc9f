"""Encoded questions as the padded tensors that the encoder and the pointer take."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from hf_tabqa.modeling.arrays import input_arrays
from hf_tabqa.modeling.encoded import Encoded


def padded(arrays: Sequence[np.ndarray], fill: int = 0) -> Tensor:
    """Stack arrays of one rank, padding every axis to the longest."""
    result = np.full((len(arrays), *np.max([array.shape for array in arrays], axis=0)), fill, arrays[0].dtype)
    for target, array in zip(result, arrays, strict=True):
        target[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(result)


def batch_inputs(batch: Sequence[Encoded], padding: int) -> dict[str, Tensor]:
    arrays = [input_arrays(encoded) for encoded in batch]
    stacked = {
        name: padded([own[name] for own in arrays], padding * (name == "input_ids")) for name in arrays[0]
    }
    return stacked | {"attention_mask": padded([np.ones_like(encoded.input_ids) for encoded in batch])}
