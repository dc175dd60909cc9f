"""The clues for a batch of queries: a first score for every entity, and all the rest for chosen tails."""

from collections.abc import Collection
from itertools import groupby

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import normalize

from hf_tabqa.matching.bags import indicator
from hf_tabqa.matching.index import NEW, Index, Queries
from hf_tabqa.matching.votes import Statements
from hf_tabqa.ontology.entities import Kind
from hf_tabqa.ontology.ontology import HEAD, RELATION, VIEW, VIEWS
from hf_tabqa.ontology.triples import View

CLUE_GROUPS = ("names", "descriptions", "votes", "analogies", "graph")

_TAIL_KINDS = {View.OBJECT: Kind.INDIVIDUAL, View.DATA: Kind.LITERAL}
_LIKENESS = {"meaning": 0.35, "words": 0.2, "letters": 0.15, "description": 0.2, "context": 0.1}
# Rounded from softmax regressions on the training pairs of FoodOn and GO.
_PRIOR = {"meaning": 3.0, "words": 1.0, "letters": 0.5, "has_name": -1.5, "analogy": 4.5}
_PRIOR |= {"description": 2.5, "in_description": 2.0, "in_opening": 1.0, "describes": 1.0}
_VOTES_PRIOR = {"near_all": 4.0, "mean_all": 2.0, "heads": 0.55}
_PATHS_PRIOR = {"specialises": 1.5, "oui": 1.5, "du": 1.0}


class Clues:
    """
    Attributes:
        likeness: (entities, queries), how much each entity resembles the query, by all measures together.
        prior: (entities, queries), a weighted sum of the clues that are cheap to take for every entity.
    """

    def __init__(self, index: Index, queries: Queries, groups: Collection[str]) -> None:
        self._index, self._queries, self._groups = index, queries, groups
        heads = queries.triples[:, HEAD]
        known = np.flatnonzero(heads != NEW)
        self._selves = heads[known], known
        self._start = indicator(known, heads[known], (len(heads), len(index.vectors)))
        self._runs = self._runs_of_one_relation()
        self._dense = self._comparisons()
        measures = {name: self._dense[name] for name in _LIKENESS if name in self._dense}
        self.likeness = self._dense["all"] = _weighted_sum(measures, _LIKENESS)
        self._tallies: list[dict[str, Tensor]] = []
        if "votes" in groups:
            measures["all"] = self.likeness
            self._tallies = [
                stated.tally({name: values[:, run] for name, values in measures.items()})
                for run, _, stated in self._runs
            ]
        if "analogies" in groups:
            self._guesses, self._weights = self._analogies()
            mean = normalize((self._guesses * self._weights[..., None]).sum(dim=1))
            self._dense["analogy"] = index.vectors @ mean.T
        self._paths = index.structure.paths(self._start) if "graph" in groups else {}
        self.prior = self._prior()

    def _runs_of_one_relation(self) -> list[tuple[slice, View, Statements]]:
        runs, start = [], 0
        for (view, relation), members in groupby(self._queries.triples[:, [VIEW, RELATION]].tolist()):
            run = slice(start, start := start + len(list(members)))
            runs.append((run, VIEWS[view], self._index.statements(view, relation)))
        return runs

    def _comparisons(self) -> dict[str, Tensor]:
        index, subjects = self._index, self._queries.subjects
        dense = {"meaning": index.vectors @ self._queries.vectors.T}
        dense |= index.wording.compare(subjects, self._groups)
        if "graph" in self._groups:
            dense["context"] = index.structure.context(self._start)
        for values in dense.values():
            values[self._selves] = 0  # or the query would be its own best neighbour
        return dense

    def _analogies(self) -> list[Tensor]:
        parts = [
            stated.analogies(self.likeness[:, run], self._queries.vectors[run], self._index.vectors)
            for run, _, stated in self._runs
        ]
        return [torch.cat(part) for part in zip(*parts, strict=True)]

    def _prior(self) -> Tensor:
        prior = _weighted_sum(self._dense, _PRIOR)
        for (run, _, stated), tally in zip(self._runs, self._tallies, strict=False):
            prior[:, run] += _weighted_sum(tally, _VOTES_PRIOR).index_select(0, stated.place)
        for name, weight in _PATHS_PRIOR.items() if self._paths else ():
            reached = self._paths[name].tocoo()
            prior.numpy()[reached.col, reached.row] += weight * reached.data.clip(max=1)
        prior[self._selves] = 0
        return prior

    def possible(self) -> Tensor:
        """(queries, entities): tails of the right kind, other than the query and those already stated."""
        possible = np.zeros(self._start.shape, dtype=bool)
        for run, view, stated in self._runs:
            possible[run] = self._index.ontology.of_kind(_TAIL_KINDS.get(view, Kind.CLASS))
            possible[run] |= (stated.place < len(stated.counts) - 1).numpy()
            possible[run][(self._start[run] @ stated.matrix).nonzero()] = False
        possible[self._selves[::-1]] = False
        return torch.from_numpy(possible)

    def of_tails(self, tails: Tensor, best: Tensor) -> dict[str, Tensor]:
        """(queries, tails) each. The first is the prior, less the `best` one, (queries,)."""
        lead = self.prior - best
        clues = {name: _at(values, tails) for name, values in {"prior": lead, **self._dense}.items()}
        places = [stated.place[tails[run]] for run, _, stated in self._runs]
        for name in self._tallies[0] if self._tallies else ():
            clues[name] = torch.cat(
                [_at(tally[name], at) for tally, at in zip(self._tallies, places, strict=True)]
            )
        if "analogies" in self._groups:
            cosines = torch.nn.functional.embedding(tails, self._index.vectors) @ self._guesses.transpose(
                1, 2
            )
            clues["best_analogy"] = cosines.amax(dim=2)
            clues["analogies"] = _soft_log(((10 * cosines - 10).exp() * self._weights[:, None]).sum(dim=2))
        if "graph" in self._groups:
            structure, odds = self._index.structure, lead.clamp(-20, 5).exp_()
            clues["children_prior"] = _soft_log(_at(structure.sum_of_children @ odds, tails))
            clues["parents_prior"] = _soft_log(_at(structure.mean_of_parents @ odds, tails))
            clues["parents_all"] = _at(structure.mean_of_parents @ self.likeness, tails)
            clues |= {
                name: _sparse_at(reached, tails).sqrt().clamp(max=2) for name, reached in self._paths.items()
            }
            clues |= {name: degrees[tails] for name, degrees in structure.degrees.items()}
        return clues

    def of_queries(self) -> dict[str, Tensor]:
        """(queries,) each."""
        clues = {"best_all": self.likeness.amax(dim=0)}
        if "descriptions" in self._groups:
            subjects = self._queries.subjects
            clues["defined"] = torch.tensor([float(bool(subject.definition)) for subject in subjects])
            clues["has_synonyms"] = torch.tensor([float(bool(subject.synonyms)) for subject in subjects])
        if "graph" in self._groups:
            degrees = self._index.structure.degrees.items()
            clues |= {
                f"own_{name}": torch.from_numpy(self._start @ values.numpy()) for name, values in degrees
            }
        return clues


def _weighted_sum(clues: dict[str, Tensor], weights: dict[str, float]) -> Tensor:
    first, *others = (name for name in weights if name in clues)
    total = weights[first] * clues[first]
    for name in others:
        total.add_(clues[name], alpha=weights[name])
    return total


def _at(values: Tensor, tails: Tensor) -> Tensor:
    return values.gather(0, tails.T).T


def _sparse_at(values: csr_array, tails: Tensor) -> Tensor:
    values.sort_indices()
    rows = np.arange(len(tails)).repeat(tails.shape[1])
    return torch.from_numpy(values[rows, tails.numpy().ravel()]).view(tails.shape).float()


def _soft_log(values: Tensor) -> Tensor:
    return (values + 1e-6).log() / 10
