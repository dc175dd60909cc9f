"""A question's words against a document's, and the candidates that are worth scoring."""

import numpy as np

from hf_tabqa.documents.question import Question
from hf_tabqa.retrieval.candidates import Kind
from hf_tabqa.retrieval.index import Index
from hf_tabqa.retrieval.meanings import Meanings, likeness
from hf_tabqa.retrieval.words import WORD, stem

SHORTLIST = dict.fromkeys(Kind, 80) | {Kind.CELL_NUMBER: 400, Kind.TEXT_NUMBER: 200}
"""How many candidates of each kind reach the scorer. A page has fewer, a long report many more."""

_SIMILAR, _MOST_SIMILAR = 0.35, 8
_TEXT_WEIGHTS = (1, 1, 0.5, 0.25)


class Query:
    """
    Attributes:
        stems: The question's distinct content words.
        alike: (stems, vocabulary), 1 for the same word.
        weights: (stems,), by rarity in the document. They add up to 1.
        sections: The share of the question that each section of the document holds.
    """

    def __init__(self, question: Question, index: Index, meanings: Meanings) -> None:
        self.question, self.index, self.meanings = question, index, meanings
        words = [word for word in WORD.findall(question.text) if stem(word)]
        self.asked = [index.vocabulary.get(stem(word), -1) for word in words]
        firsts = {stem(word): at for at, word in reversed(list(enumerate(words)))}
        self.stems = list(firsts)
        self.alike = likeness(words, index.vocabulary, meanings, index.vectors(meanings))[
            list(firsts.values())
        ]
        self.nearest = self.alike.max(axis=1)
        rarity = index.idf[self.alike.argmax(axis=1)] * np.maximum(self.nearest, 0.3)
        self.weights = rarity / max(rarity.sum(), 1e-6)
        self.sections = np.ones(1)

    def shortlist(self) -> np.ndarray:
        index = self.index
        is_long = any(len(index.by_kind[kind]) > most for kind, most in SHORTLIST.items())
        count = int(index.sections.max()) + 1
        if not is_long and count == 1:
            return np.arange(len(index.candidates))
        per_text, per_section = self._overlaps(count)
        rarity = self.weights * np.log((count + 1) / (per_section.sum(axis=1) + 0.5))
        self.sections = rarity @ per_section / max(rarity.sum(), 1e-6)
        overlap = self.sections[index.sections].astype(np.float32)
        for texts, weight in zip(index.texts, _TEXT_WEIGHTS, strict=False):
            overlap += (np.float32(weight) * per_text)[texts]
        return np.sort(
            np.concatenate([_best(index.by_kind[k], overlap, most) for k, most in SHORTLIST.items()])
        )

    def _overlaps(self, sections: int) -> tuple[np.ndarray, np.ndarray]:
        """The share of the question in each text, and how well each section holds each stem."""
        (starts, texts), index = self.index.postings, self.index
        per_text = np.zeros(len(index.ranges), dtype=np.float32)
        per_section = np.zeros((len(self.stems), sections))
        for alike, weight, in_section in zip(self.alike, self.weights, per_section, strict=True):
            near, held = np.flatnonzero(alike > _SIMILAR), np.zeros_like(per_text)
            for word in near[np.argsort(alike[near])][-_MOST_SIMILAR:]:
                holders = texts[starts[word] : starts[word + 1]]
                held[holders] = alike[word] ** 2
                in_section[index.text_sections[holders]] = alike[word] ** 2
            per_text += np.float32(weight) * held
        # Of two texts that hold the same words, the shorter says less else.
        return per_text * (1 + 0.25 / (1 + index.ranges[:, 1] - index.ranges[:, 0])).astype(
            np.float32
        ), per_section


def _best(members: np.ndarray, scores: np.ndarray, most: int) -> np.ndarray:
    """The first of equals are kept."""
    if len(members) <= most:
        return members
    own = scores[members]
    least = np.partition(own, -most)[-most]
    return np.concatenate([members[own > least], members[own == least][:most]])[:most]
