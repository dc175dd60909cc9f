"""Turns ranks into chances, with the validation triples playing the part of the missing ones."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from hf_tabqa.modeling.ranking import Ranker
from hf_tabqa.ontology.negatives import KnownTriples
from hf_tabqa.ontology.ontology import TAIL, in_views
from hf_tabqa.ontology.splits import by_relation
from hf_tabqa.ontology.triples import View

_QUERIES, _SUGGESTIONS = 1000, 10
_FIRMNESS = torch.tensor([5.0, 20.0, 0.5, 0.5])  # a few validation triples must not move the slopes far


class Cases(NamedTuple):
    """Suggestions, whether each is a missing triple, and how many like it the whole ontology would get."""

    evidence: Tensor
    is_missing: Tensor
    weights: Tensor


def cases(ranker: Ranker, missing: np.ndarray, view: View, seed: int) -> Cases:
    """The best suggestions for heads that lack one of the `missing` triples, and for heads that lack none."""
    stated, random = ranker.sight.index.ontology.triples, np.random.default_rng(seed)
    lacking = np.unique(missing[in_views(missing, view), :TAIL], axis=0)
    both, first = np.unique(
        np.concatenate([lacking, stated[in_views(stated, view), :TAIL]]), axis=0, return_index=True
    )
    known, parts = KnownTriples(missing, len(ranker.sight.vectors)), []
    for population in (lacking, both[first >= len(lacking)]):
        queries = by_relation(random.permutation(population)[:_QUERIES])
        for rows, ranking in ranker.rank(queries):
            listed = ranking.shortlist.listed
            best = (
                ranking.logits.masked_fill(~listed, -torch.inf)
                .topk(min(_SUGGESTIONS, listed.shape[1]))
                .indices
            )
            row, place = listed.gather(1, best).nonzero().T
            column = best[row, place]
            triples = np.column_stack([queries[rows][row.numpy()], ranking.shortlist.tails[row, column]])
            weights = torch.full(row.shape, len(population) / len(queries))
            parts.append(
                (ranking.evidence[row, column], torch.from_numpy(known.holds(triples)).float(), weights)
            )
    return Cases(*map(torch.cat, zip(*parts, strict=True)))


def fit(found: Cases, start: Tensor) -> Tensor:
    """The four weights of a logistic regression, drawn towards `start`."""
    weights, shares = start.clone().requires_grad_(), found.weights / found.weights.mean()
    optimizer = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        error = binary_cross_entropy_with_logits(
            found.evidence @ weights, found.is_missing, shares, reduction="sum"
        )
        total = error + (_FIRMNESS * (weights - start) ** 2).sum()
        total.backward()
        return total

    optimizer.step(loss)
    return torch.cat([weights[:1].clamp(min=0.05), weights[1:]]).detach()  # scores keep the ranking's order
