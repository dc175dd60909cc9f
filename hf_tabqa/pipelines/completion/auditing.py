"""Hides each stated triple in turn, and finds those that the model would not put back."""

from collections.abc import Iterator
from heapq import nsmallest

import numpy as np
from tqdm import tqdm

from hf_tabqa.metrics.triple_rules import mean_rank
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.modeling.ranking import Ranker
from hf_tabqa.ontology.ontology import TAIL, VIEWS
from hf_tabqa.ontology.reasoning import Reasoner
from hf_tabqa.ontology.splits import by_relation, folds
from hf_tabqa.pipelines.completion.results import Doubt
from hf_tabqa.pipelines.completion.suggesting import suggestions

_FOLDS, _DOUBTFUL = 20, 0.02


def audit(model: TabQAModel, audited: np.ndarray, allowed: np.ndarray, top: int) -> list[Doubt]:
    """The `top` least supported of the triples in the mask `audited`."""
    ontology, doubts = model.ontology_parts()[0].ontology, list[Doubt]()
    hidden = [fold for fold in folds(ontology, _FOLDS, seed=0) if (fold & audited).any()]
    for fold in tqdm(hidden, "Auditing", unit="fold", leave=False, delay=3, disable=None):
        bar = doubts[-1].share if len(doubts) == top else _DOUBTFUL
        found = _doubts(Ranker(model, ~fold), by_relation(ontology.triples[fold & audited]), allowed, bar)
        doubts = nsmallest(top, [*doubts, *found], key=lambda doubt: doubt.share)
    return doubts


def _doubts(ranker: Ranker, triples: np.ndarray, allowed: np.ndarray, bar: float) -> Iterator[Doubt]:
    index, reasoner = ranker.sight.index, None
    for rows, ranking in ranker.rank(triples, triples[:, [TAIL]], allowed):
        shares = ranking.evidence[:, 0, 0].sigmoid()
        for row in (shares < bar).nonzero().flatten().tolist():
            view, head, relation, tail = triples[rows][row].tolist()
            reasoner = reasoner or Reasoner(index.ontology)
            admits = reasoner.admits(VIEWS[view], head, relation)
            if reasoner.entails(VIEWS[view], head, relation, tail):
                continue
            instead = next(suggestions(index, ranking, row, VIEWS[view], relation, admits), None)
            rank = mean_rank(ranking.everything(slice(row, row + 1))[0], tail, [head])
            h, r, t = (index.ontology.entities[number] for number in (head, relation, tail))
            yield Doubt(h.iri, h.name, r.iri, r.name, t.iri, t.name, rank, shares[row].item(), instead)
