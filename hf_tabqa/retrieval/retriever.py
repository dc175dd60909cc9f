"""Question and document in, the pieces worth showing the model out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hf_tabqa.documents.document import Cell, Operand, Passage, path_text
from hf_tabqa.retrieval.candidates import Candidate, Retrieved
from hf_tabqa.retrieval.features import Features, extract
from hf_tabqa.retrieval.finalists import Finalists, blended, finalists
from hf_tabqa.retrieval.meanings import Meanings
from hf_tabqa.retrieval.query import Query


class Rescoring(Protocol):
    def score(self, finalists: Finalists) -> np.ndarray:
        """The log-odds that each finalist is needed."""


class Scoring(Protocol):
    meanings: Meanings

    @property
    def rescorer(self) -> Rescoring | None:
        """The second stage, which models before format 3 lack."""

    def score(self, features: Features) -> np.ndarray:
        """The log-odds that each candidate is needed."""


@dataclass(frozen=True, slots=True)
class Selection:
    """Keep the candidates at least `min_probability` likely to be needed: `fewest` to `most` of them."""

    min_probability: float = 0.005
    fewest: int = 6
    most: int = 16

    def apply(self, candidates: Sequence[Candidate], scores: np.ndarray) -> list[Retrieved]:
        """Best first."""
        likely = int((scores >= math.log(self.min_probability / (1 - self.min_probability))).sum())
        kept: dict[object, Retrieved] = {}
        for rank, at in enumerate(np.argsort(-scores, kind="stable")):
            if len(kept) >= (self.most if rank < likely else self.fewest):
                break
            kept.setdefault(_statement(candidates[at]), Retrieved(candidates[at], float(scores[at])))
        return list(kept.values())[: self.most]


def _statement(candidate: Candidate) -> object:
    """A report may repeat a sentence or a table. The copies must not crowd out the rest."""
    if isinstance(candidate, Passage):
        return candidate.text
    if not isinstance(candidate, Operand):
        return candidate
    piece = candidate.fragment
    headers = (path_text(piece.row_path), path_text(piece.column_path)) if isinstance(piece, Cell) else ()
    return piece.text, piece.place.column, *headers, candidate.quantity


def retrieve(query: Query, scorer: Scoring, selection: Selection) -> list[Retrieved]:
    if not query.index.candidates:
        return []
    features = extract(query)
    return selection.apply(features.candidates, scores_of(query, features, scorer))


def scores_of(query: Query, features: Features, scorer: Scoring) -> np.ndarray:
    scores = scorer.score(features)
    if scorer.rescorer is None:
        return scores
    return blended(scores, scorer.rescorer.score(finalists(query, features, scores)))
