"""Vectors for pieces of text, as the mean of an encoder's states over their tokens."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import layer_norm
from tqdm import tqdm
from transformers import PreTrainedModel, PreTrainedTokenizerFast

_WINDOW, _BATCH_TOKENS, _CHUNK = 128, 2048, 8192


@torch.no_grad()
def pool(
    encoder: PreTrainedModel,
    tokenizer: PreTrainedTokenizerFast,
    sentences: Sequence[tuple[str, ...]],
    all_layers: bool,
) -> Tensor:
    """(sentences, pieces, width), in half precision. Sentences have equally many pieces, and any length."""
    distinct = sorted(dict.fromkeys(sentences), key=lambda pieces: sum(map(len, pieces)))
    vectors = torch.empty(len(distinct), len(distinct[0]), encoder.config.hidden_size, dtype=torch.half)
    with tqdm(desc="Embedding", total=len(distinct), unit="text", leave=False, delay=2) as progress:
        for start in range(0, len(distinct), _CHUNK):
            chunk = distinct[start : start + _CHUNK]
            vectors[start : start + _CHUNK] = _pool(encoder, tokenizer, chunk, all_layers)
            progress.update(len(chunk))
    places = {sentence: place for place, sentence in enumerate(distinct)}
    return vectors[[places[sentence] for sentence in sentences]]


def _pool(
    encoder: PreTrainedModel,
    tokenizer: PreTrainedTokenizerFast,
    sentences: list[tuple[str, ...]],
    all_layers: bool,
) -> Tensor:
    windows = tokenizer(
        [" ".join(pieces) for pieces in sentences],
        truncation=True,
        max_length=_WINDOW,
        return_overflowing_tokens=True,
        return_offsets_mapping=True,
        split_special_tokens=True,
    )
    owners, count = torch.tensor(windows["overflow_to_sample_mapping"]), len(sentences[0])
    ends = torch.tensor([list(accumulate(len(piece) + 1 for piece in pieces)) for pieces in sentences])
    sums, sizes = (
        torch.zeros(len(sentences) * count, encoder.config.hidden_size),
        torch.zeros(len(sentences) * count),
    )
    lengths = np.array([len(ids) for ids in windows["input_ids"]])
    for length in np.unique(lengths).tolist():  # equal lengths need no padding
        for rows in torch.from_numpy(np.flatnonzero(lengths == length)).split(_BATCH_TOKENS // length):
            ids, offsets = (
                torch.tensor([windows[key][row] for row in rows.tolist()])
                for key in ("input_ids", "offset_mapping")
            )
            states = _states(encoder, ids.to(encoder.device), all_layers).cpu()
            slots = owners[rows, None] * count + torch.searchsorted(
                ends[owners[rows]], offsets[..., 1].contiguous()
            )
            # Special tokens belong to a whole sentence, so to a piece only if it is the only one.
            counted = (offsets[..., 1] > 0) | (count == 1)
            sums.index_add_(0, slots[counted], states[counted])
            sizes.index_add_(0, slots[counted], torch.ones(int(counted.sum())))
    return (sums / sizes.clamp(min=1)[:, None]).view(len(sentences), count, -1)


def _states(encoder: PreTrainedModel, ids: Tensor, all_layers: bool) -> Tensor:
    """Layers are normalised first, because T5's grow by orders of magnitude."""
    output = encoder(input_ids=ids, output_hidden_states=all_layers)
    layers = output.hidden_states if all_layers else [output.last_hidden_state]
    return torch.stack([layer_norm(layer.float(), layer.shape[-1:]) for layer in layers]).mean(dim=0)
