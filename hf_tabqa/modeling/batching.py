"""Encoded questions as the padded tensors that the encoder and the pointer take."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from hf_tabqa.modeling.arrays import input_arrays
from hf_tabqa.modeling.encoded import Encoded
from hf_tabqa.padding import stacked


def padded(arrays: Sequence[np.ndarray], fill: int = 0) -> Tensor:
    return torch.from_numpy(stacked(arrays, fill))


def batch_inputs(batch: Sequence[Encoded], padding: int) -> dict[str, Tensor]:
    arrays = [input_arrays(encoded) for encoded in batch]
    inputs = {
        name: padded([own[name] for own in arrays], padding * (name == "input_ids")) for name in arrays[0]
    }
    return inputs | {"attention_mask": padded([np.ones_like(encoded.input_ids) for encoded in batch])}
