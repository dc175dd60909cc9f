"""The likeliest tails of each query, with their clues."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from hf_tabqa.matching.clues import Clues
from hf_tabqa.matching.index import Index, Queries


@dataclass(frozen=True)
class Shortlist:
    """
    Args:
        tails: (queries, candidates): the extra tails that were asked for, then the best, best first.
        extras: How many extra tails there are.
        listed: Which of them are among the best. The others are extras or padding.
        clues: (queries, candidates) each.
        prior: (entities, queries), the first score of every entity.
        likeness: (entities, queries), how much each entity resembles the query.
    """

    tails: Tensor
    extras: int
    listed: Tensor
    clues: dict[str, Tensor]
    prior: Tensor
    likeness: Tensor

    def stacked(self) -> Tensor:
        """(queries, candidates, clues)"""
        return (
            torch.stack([*self.clues.values()], dim=-1) if self.clues else torch.zeros(*self.tails.shape, 0)
        )


def shortlist(
    index: Index,
    queries: Queries,
    groups: Collection[str],
    size: int,
    extra: Tensor,
    allowed: np.ndarray | None = None,
) -> Shortlist:
    """The best `size` tails that are not yet stated, or all of them if there are no clue `groups`.

    Args:
        extra: (queries, any), further tails to gather clues for.
        allowed: (entities,), which tails may be listed.
    """
    found = Clues(index, queries, groups)
    possible = found.possible() if allowed is None else found.possible() & torch.from_numpy(allowed)
    scores = torch.full(possible.shape, -torch.inf)
    torch.where(possible, found.prior.T, scores, out=scores)
    best, tails = scores.topk(
        min(size, scores.shape[1]) if groups else max(int(possible.sum(dim=1).max()), 1)
    )
    tails = torch.cat([extra, tails], dim=1)
    listed = torch.cat([torch.zeros_like(extra, dtype=torch.bool), best.isfinite()], dim=1)
    clues = {}
    if groups:
        clues = found.of_tails(tails, best[:, 0].nan_to_num(neginf=0.0))
        for name, values in list(clues.items())[1:]:
            highest = values.where(listed, -torch.inf).amax(dim=1, keepdim=True)
            clues[f"{name}_gap"] = values - highest.nan_to_num(neginf=0.0)
        clues |= {name: values[:, None].expand_as(tails) for name, values in found.of_queries().items()}
    return Shortlist(tails, extra.shape[1], listed, clues, found.prior, found.likeness)


def batches(queries: int, entities: int) -> Iterator[slice]:
    """Batches whose (entities, queries) matrices stay small, however large the ontology is."""
    size = 16 * int(np.clip(2**17 // entities, 1, 16))
    return (slice(start, start + size) for start in range(0, queries, size))
