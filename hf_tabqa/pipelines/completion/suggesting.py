"""From a ranking to suggestions with their reasons."""

from collections.abc import Callable, Iterator

import numpy as np
import torch

from hf_tabqa.matching.index import Index
from hf_tabqa.modeling.ranking import Ranking
from hf_tabqa.ontology.entities import Kind
from hf_tabqa.ontology.ontology import VIEWS
from hf_tabqa.ontology.triples import View
from hf_tabqa.pipelines.completion.results import Suggestion

_SIMILAR, _ALIKE = 3, 0.15


def suggestions(
    index: Index,
    ranking: Ranking,
    row: int,
    view: View,
    relation: int,
    admits: Callable[[int], bool],
    least: float = 0.0,
) -> Iterator[Suggestion]:
    """One query's admissible tails that score at least `least`, best first."""
    found, entities = ranking.shortlist, index.ontology.entities
    statements, likeness = index.statements(VIEWS.index(view), relation), found.likeness[:, row].numpy()
    order = (
        ranking.logits[row].masked_fill(~found.listed[row], -torch.inf).argsort(descending=True, stable=True)
    )
    order = order[: int(found.listed[row].sum())]
    for tail, score in zip(
        found.tails[row, order].tolist(), ranking.scores[row, order].tolist(), strict=True
    ):
        if score < least:
            return
        if admits(tail):
            heads = statements.heads_of(tail)
            nearest = heads[np.argsort(-likeness[heads], kind="stable")[:_SIMILAR]]
            similar = [entities[head] for head in nearest if likeness[head] >= _ALIKE]
            reason = _reason([entity.name for entity in similar], likeness[tail] >= _ALIKE, len(heads), view)
            entity = entities[tail]
            iris = tuple(other.iri for other in similar)
            yield Suggestion(
                entity.iri, entity.name, round(score, 4), reason, iris, Kind.CLASS in entity.kind
            )


def _reason(similar: list[str], is_alike: bool, heads: int, view: View) -> str:
    holds = {View.SUBCLASS: "the parent of", View.TYPE: "the type of"}.get(view, "stated for")
    if similar:
        return f"{holds} similar entities: " + ", ".join(f"'{name}'" for name in similar)
    if is_alike:
        return "it resembles the entity itself"
    return (
        f"{holds} {heads:,} {'entity' if heads == 1 else 'entities'}, none of them similar"
        if heads
        else "no close evidence"
    )
