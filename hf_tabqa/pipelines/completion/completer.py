"""Suggests what an ontology lacks, and doubts what it has."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
from torch import Tensor
from torch.nn.functional import normalize

from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.modeling.ranking import Ranker
from hf_tabqa.modeling.stored import load_model
from hf_tabqa.ontology.lists import read_entities, read_pairs
from hf_tabqa.ontology.ontology import RELATION, VIEWS, in_views
from hf_tabqa.ontology.reasoning import Reasoner
from hf_tabqa.ontology.rules import grouped
from hf_tabqa.ontology.triples import View
from hf_tabqa.pipelines.completion import auditing, evaluation
from hf_tabqa.pipelines.completion.requests import Rejected, Request, Requests
from hf_tabqa.pipelines.completion.results import Completion, Doubt
from hf_tabqa.pipelines.completion.suggesting import suggestions
from hf_tabqa.pipelines.completion.vectors import write_vectors


class Completer:
    """`model` is a folder or Hub repository made by `onto train`, or a model from `TripleTrainer`."""

    def __init__(self, model: str | Path | TabQAModel) -> None:
        self.model = model.eval() if isinstance(model, TabQAModel) else load_model(model)
        self.ontology = self.model.ontology_parts()[0].ontology
        self._requests = Requests(self.ontology, [View(name) for name in self.model.config.triples["views"]])
        self._current = np.array([not entity.deprecated for entity in self.ontology.entities])

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker(self.model)

    @cached_property
    def _reasoner(self) -> Reasoner:
        return Reasoner(self.ontology)

    def suggest(
        self,
        entities: str | Iterable[str] | None = None,
        relation: str | None = None,
        top: int = 5,
        min_score: float = 0.0,
        rejected: Rejected = (),
    ) -> list[Completion]:
        """One completion for each of `entities`, in their order; or for all that get any, best first.

        Args:
            entities: IRIs, labels or new terms.
            relation: A property, "subClassOf" or "type". By default, whichever of those two fits.
            rejected: Rows of entity and tail, or of entity, relation and tail, to skip; or their file.
        """
        _check_top(top)
        if not 0 <= min_score <= 1:
            raise TabQAError("the minimum score must be from 0 to 1")
        requests = self._requests.make(
            [entities] if isinstance(entities, str) else entities, relation, rejected
        )
        done: dict[Request, Completion] = {}
        for similar in grouped(
            ((r.view, r.relation, r.head is None), r) for r in dict.fromkeys(requests)
        ).values():
            done |= zip(similar, self._complete(similar, top, min_score), strict=True)
        completions = [done[request] for request in requests]
        if entities is None:
            return sorted((c for c in completions if c.suggestions), key=lambda c: -c.suggestions[0].score)
        return completions

    def _complete(self, requests: list[Request], top: int, min_score: float) -> Iterator[Completion]:
        """The requests share their view and relation, and are all known or all new."""
        first, is_long = requests[0], 2 * top > self.model.config.triples["shortlist"]
        ranker = Ranker(self.model, at_least=2 * top) if is_long else self._ranker
        view, relation = VIEWS.index(first.view), self.ontology.entities[first.relation]
        if first.head is None:
            rankings = ranker.rank_new(
                [request.subject for request in requests], view, first.relation, self._current
            )
        else:
            queries = np.array([(view, request.head, first.relation) for request in requests])
            rankings = ranker.rank(queries, allowed=self._current)
        for rows, ranking in rankings:
            for row, request in enumerate(requests[rows]):
                admits, subject = request.test(self._reasoner), request.subject
                found = suggestions(
                    ranker.sight.index, ranking, row, request.view, request.relation, admits, min_score
                )
                yield Completion(
                    subject.iri or subject.label,
                    subject.name,
                    request.head is None,
                    request.view,
                    relation.iri,
                    relation.name,
                    tuple(islice(found, top)),
                )

    def audit(self, relation: str | None = None, top: int = 20) -> list[Doubt]:
        """The least supported triples of `relation`, or of subClassOf and type, most doubtful first."""
        _check_top(top)
        triples, relations = self.ontology.triples, self._requests.relations(relation)
        audited = in_views(triples, *relations) & np.isin(triples[:, RELATION], list(relations.values()))
        return auditing.audit(self.model, audited, self._current, top)

    def evaluate(
        self, test: str | Path, candidates: str | Path | None = None, ancestors: str | Path | None = None
    ) -> dict[str, float]:
        """MRR and Hits@k of held-out pairs under both protocols. All three arguments are files."""
        pairs, classes, filters = read_pairs(Path(test), self.ontology), None, None
        if candidates is not None:
            classes = [number for row in read_entities(Path(candidates), self.ontology) for number in row]
        if ancestors is not None:
            filters = {row[0]: row[1:] for row in read_entities(Path(ancestors), self.ontology) if row}
        return evaluation.evaluate(self._ranker, pairs, classes, filters)

    def embed(self, output: str | Path | None = None) -> tuple[list[str], Tensor]:
        """The IRIs of all classes, individuals and properties, and the unit vectors that the heads read."""
        iris, numbers = list(self.ontology.ids), list(self.ontology.ids.values())
        vectors = normalize(self._ranker.sight.vectors[numbers])
        if output is not None:
            write_vectors(Path(output), iris, vectors)
        return iris, vectors


def _check_top(top: int) -> None:
    if top < 1:
        raise TabQAError("top must be at least 1")
