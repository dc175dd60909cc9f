"""Question and document in, the pieces worth showing the model out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hf_tabqa.retrieval.candidates import Candidate, Retrieved
from hf_tabqa.retrieval.features import extract
from hf_tabqa.retrieval.query import Query
from hf_tabqa.retrieval.scorer import Scorer


@dataclass(frozen=True, slots=True)
class Selection:
    """Keep the candidates at least `min_probability` likely to be needed: `fewest` to `most` of them."""

    min_probability: float = 0.005
    fewest: int = 6
    most: int = 16

    def apply(self, candidates: Sequence[Candidate], scores: np.ndarray) -> list[Retrieved]:
        """Best first."""
        likely = int((scores >= math.log(self.min_probability / (1 - self.min_probability))).sum())
        order = np.argsort(-scores, kind="stable")[: min(max(likely, self.fewest), self.most)]
        return [Retrieved(candidates[at], float(scores[at])) for at in order]


def retrieve(query: Query, scorer: Scorer, selection: Selection) -> list[Retrieved]:
    if not query.index.candidates:
        return []
    features = extract(query)
    return selection.apply(features.candidates, scorer.score(features))
