"""Each true triple with its negatives and their clues, taken from a graph that lacks it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from hf_tabqa.modeling.embedded_ontology import EmbeddedOntology
from hf_tabqa.ontology.ontology import HEAD, VIEW
from hf_tabqa.training.triples.candidates import CandidateMaker

Fold = tuple[np.ndarray, np.ndarray]
"""Triples to score, and the mask of the ontology's triples that may be seen meanwhile."""


@dataclass(frozen=True)
class Rows(torch.utils.data.Dataset):
    """The model's inputs for all rows. An item is its number, and `collate` fetches it."""

    clue_names: list[str]
    vectors: Tensor
    triples: Tensor
    views: Tensor
    clues: Tensor
    labels: Tensor
    counts: Tensor

    def __len__(self) -> int:
        return len(self.views)

    def __getitem__(self, number: int) -> tuple["Rows", int]:
        return self, number


def collate(items: Sequence[tuple[Rows, int]]) -> dict[str, Tensor]:
    rows, numbers = items[0][0], torch.tensor([number for _, number in items])
    used, triples = rows.triples[numbers].unique(return_inverse=True)
    return {
        "vectors": rows.vectors.index_select(0, used).float(),
        "triples": triples,
        "views": rows.views[numbers],
        "clues": rows.clues.index_select(0, numbers).float(),
        "labels": rows.labels[numbers],
        "counts": rows.counts[numbers],
    }


def make_rows(embedded: EmbeddedOntology, folds: Sequence[Fold], maker: CandidateMaker) -> Rows:
    tables: list[Tensor] = []
    parts = []
    for scored, visible in tqdm(folds, "Gathering clues", unit="fold", leave=False, delay=2):
        sight = embedded.seen_through(visible)
        triples, *others = map(torch.cat, zip(*maker.make(sight, scored), strict=True))
        # Pooled vectors differ from fold to fold, so each fold has its own part of the table.
        used, places = triples[..., HEAD:].unique(return_inverse=True)
        parts.append((places + sum(map(len, tables)), triples[:, 0, VIEW], *others))
        tables.append(sight.vectors[used].half())
    return Rows(maker.clue_names, torch.cat(tables), *map(torch.cat, zip(*parts, strict=True)))
