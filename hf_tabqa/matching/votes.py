"""Entities that resemble a query vote for their own tails, and show how a head turns into its tail."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from hf_tabqa.matching.bags import Rows, indicator
from hf_tabqa.ontology.ontology import HEAD, TAIL

_ANALOGIES = 16


class Statements:
    """The visible triples of one relation in one view. Entities that are no tail share the last `place`."""

    def __init__(self, triples: np.ndarray, entities: int) -> None:
        self.heads, self.tails = torch.from_numpy(triples[:, HEAD]), torch.from_numpy(triples[:, TAIL])
        self.matrix = indicator(triples[:, HEAD], triples[:, TAIL], (entities, entities))
        voters, columns = np.unique(triples[:, HEAD], return_inverse=True)
        targets, rows = np.unique(triples[:, TAIL], return_inverse=True)
        self.voters = torch.from_numpy(voters)
        self.place = torch.full((entities,), len(targets))
        self.place[targets] = torch.arange(len(targets))
        self.sum = Rows(indicator(rows, columns, (len(targets) + 1, len(voters))))
        self.counts = torch.from_numpy(np.bincount(rows, minlength=len(targets) + 1)).float()[:, None]

    def tails_of(self, head: int) -> np.ndarray:
        return self.matrix.indices[self.matrix.indptr[head] : self.matrix.indptr[head + 1]]

    def heads_of(self, tail: int) -> np.ndarray:
        return self.heads.numpy()[self.tails.numpy() == tail]

    def tally(self, likeness: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """From (entities, queries) to (places, queries): how like the query the heads of each tail are."""
        clues = {}
        for measure, values in likeness.items():
            alike = values.index_select(0, self.voters)
            clues[f"mean_{measure}"] = (self.sum @ alike).div_(self.counts.clamp(min=1))
            votes = self.sum @ (weights := alike.clamp_(min=0).sub_(1).mul_(10).exp_())
            clues[f"vote_{measure}"] = votes.div_(votes.sum(0).clamp(min=1e-9)).add_(1e-5).log_().div_(10)
            # A sum of steep exponentials is nearly their maximum, and much faster to take.
            clues[f"near_{measure}"] = (
                (self.sum @ weights.square_().square_()).add_(4e-18).log_().div_(40).add_(1)
            )
        return clues | {"heads": self.counts.log1p().expand(-1, alike.shape[1])}

    def analogies(self, likeness: Tensor, queries: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """query − head + tail for the triples whose heads are most alike.

        Returns:
            Unit vectors, (queries, _ANALOGIES, width), and their weights, (queries, _ANALOGIES).
        """
        alike, chosen = (
            likeness.index_select(0, self.heads).T.contiguous().topk(min(_ANALOGIES, len(self.heads)))
        )
        guesses = normalize(
            queries[:, None] - vectors[self.heads[chosen]] + vectors[self.tails[chosen]], dim=-1
        )
        missing = _ANALOGIES - chosen.shape[1]
        return pad(guesses, (0, 0, 0, missing)), pad((20 * alike).softmax(dim=1), (0, missing))
