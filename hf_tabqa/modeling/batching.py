"""Encoded questions as the padded tensors that the encoder and the pointer take."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from hf_tabqa.documents.document import Column, Line, Operand, Row
from hf_tabqa.modeling.encoded import Encoded, Referent
from hf_tabqa.programs.language import Excerpt

REFERENT_KINDS = {Operand: 0, Excerpt: 1, Row: 2, Column: 3}


def padded(arrays: Sequence[np.ndarray], fill: int = 0) -> Tensor:
    """Stack arrays of one rank, padding every axis to the longest."""
    result = np.full((len(arrays), *np.max([array.shape for array in arrays], axis=0)), fill, arrays[0].dtype)
    for target, array in zip(result, arrays, strict=True):
        target[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(result)


def batch_inputs(batch: Sequence[Encoded], padding: int) -> dict[str, Tensor]:
    return {
        "input_ids": padded([encoded.input_ids for encoded in batch], padding),
        "attention_mask": padded([np.ones_like(encoded.input_ids) for encoded in batch]),
        "token_features": padded([encoded.token_features for encoded in batch]).long(),
        "referent_spans": padded([_spans(encoded.referents) for encoded in batch]),
        "referent_traits": padded([_traits(encoded.referents) for encoded in batch]),
    }


def _spans(referents: Sequence[Referent]) -> np.ndarray:
    return np.array([(r.own, r.row, r.column) for r in referents], dtype=np.int64).reshape(-1, 3, 2)


def _traits(referents: Sequence[Referent]) -> np.ndarray:
    """(referents, 5): kind; row (or sentence), column, year and rank by size, each 0 where there is none."""
    sizes = sorted({abs(r.reference.value) for r in referents if isinstance(r.reference, Operand)})
    rows: dict[object, int] = {}
    columns: dict[object, int] = {}
    traits = []
    for reference, *_, year, _ in referents:
        place = reference.place if isinstance(reference, Line) else reference.fragment.place
        row = rows.setdefault((place.source, place.table, place.row, place.passage), len(rows) + 1)
        column = columns.setdefault((place.source, place.table, place.column), len(columns) + 1)
        size = 1 + sizes.index(abs(reference.value)) if isinstance(reference, Operand) else 0
        traits.append((REFERENT_KINDS[type(reference)], row, column if place.column else 0, year, size))
    return np.array(traits, dtype=np.int64).reshape(-1, 5)
