"""Hides each stated triple in turn, and finds those that the model would not put back."""

from collections.abc import Iterator
from heapq import nsmallest

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.modeling.ranking import Ranker, Ranking
from hf_tabqa.ontology.ontology import TAIL, VIEWS
from hf_tabqa.ontology.reasoning import Reasoner
from hf_tabqa.ontology.splits import by_relation, folds
from hf_tabqa.pipelines.completion.results import Doubt
from hf_tabqa.pipelines.completion.suggesting import suggestions

_FOLDS, _DOUBTFUL = 20, 0.05


def audit(model: TabQAModel, audited: np.ndarray, allowed: np.ndarray, top: int) -> list[Doubt]:
    """The `top` least supported of the triples in the mask `audited`."""
    ontology, doubts = model.ontology_parts()[0].ontology, list[Doubt]()
    hidden = [fold for fold in folds(ontology, _FOLDS, seed=0) if (fold & audited).any()]
    for fold in tqdm(hidden, "Auditing", unit="fold", leave=False, delay=3, disable=None):
        bar = doubts[-1].support if len(doubts) == top else _DOUBTFUL
        found = _doubts(Ranker(model, ~fold), by_relation(ontology.triples[fold & audited]), allowed, bar)
        doubts = nsmallest(top, [*doubts, *found], key=lambda doubt: doubt.support)
    return doubts


def _doubts(ranker: Ranker, triples: np.ndarray, allowed: np.ndarray, bar: float) -> Iterator[Doubt]:
    index, reasoner = ranker.sight.index, None
    for rows, ranking in ranker.rank(triples, triples[:, [TAIL]], allowed):
        supports = _supports(ranking)
        for row in (supports < bar).nonzero().flatten().tolist():
            view, head, relation, tail = triples[rows][row].tolist()
            reasoner = reasoner or Reasoner(index.ontology)
            if not reasoner.entails(VIEWS[view], head, relation, tail):
                h, r, t = (index.ontology.entities[number] for number in (head, relation, tail))
                found = suggestions(
                    index, ranking, row, VIEWS[view], relation, reasoner.admits(VIEWS[view], head, relation)
                )
                instead = next((other for other in found if other.iri != t.iri), None)
                yield Doubt(h.iri, h.name, r.iri, r.name, t.iri, t.name, supports[row].item(), instead)


def _supports(ranking: Ranking) -> Tensor:
    """The heads may recall a wrong triple from training, so the prior has an equal say."""
    found = ranking.shortlist
    scores = torch.stack([ranking.logits, found.clues.get("prior", ranking.logits)])
    shares = scores[..., 0] - scores.masked_fill(~found.listed, -torch.inf).logsumexp(dim=-1)
    return shares.clamp(max=0).mean(dim=0).exp()
