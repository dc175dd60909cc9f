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

_SHOWN, _ALIKE, _NAMED = 3, 0.12, 0.9
_MENTIONS = {"in_name": "the label", "in_synonyms": "a synonym", "in_description": "the definition"}
_HOLDS = {View.SUBCLASS: "the parent of", View.TYPE: "the type of"}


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
    listed = found.listed[row]
    order = ranking.logits[row].masked_fill(~listed, -torch.inf).argsort(descending=True, stable=True)
    for column in order[: int(listed.sum())].tolist():
        tail, score = int(found.tails[row, column]), float(ranking.scores[row, column])
        if score < least:
            return
        if not admits(tail):
            continue
        heads = statements.heads_of(tail)
        nearest = heads[np.argsort(-likeness[heads], kind="stable")[:_SHOWN]]
        similar = [entities[head] for head in nearest if likeness[head] >= _ALIKE]
        mentions = (
            place
            for clue, place in _MENTIONS.items()
            if clue in found.clues and found.clues[clue][row, column] >= _NAMED
        )
        reasons = [f"named in {place}"] if (place := next(mentions, None)) else []
        holds = _HOLDS.get(view, "stated for")
        if similar:
            reasons.append(f"{holds} the similar " + ", ".join(f"'{entity.name}'" for entity in similar))
        elif not reasons and likeness[tail] >= _ALIKE:
            reasons.append("similar to the entity itself")
        elif len(heads):
            more = f" and {len(heads) - 1:,} more" if len(heads) > 1 else ""
            reasons.append(f"{holds} '{entities[nearest[0]].name}'{more}")
        entity, reason = entities[tail], "; ".join(reasons) or "no close evidence"
        is_class = Kind.CLASS in entity.kind and view != View.OBJECT
        yield Suggestion(
            entity.iri, entity.name, round(score, 4), reason, tuple(e.iri for e in similar), is_class
        )
