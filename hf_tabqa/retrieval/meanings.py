"""How alike two words are: by stored vectors ("staff", "employees"), or as an abbreviation ("qty")."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from hf_tabqa.retrieval.words import stem

_UNRELATED, _NEAREST = (
    0.3,
    0.9,
)  # cosines up to the first count as 0; only the same word counts above the second
_ABBREVIATED = 0.6


class Meanings:
    """A vector for each common stem. Without any, only equal and abbreviated words match."""

    def __init__(self, stems: Sequence[str] = (), vectors: np.ndarray | None = None) -> None:
        self.stems = list(stems)
        self.vectors = np.zeros((0, 1), dtype=np.int8) if vectors is None else vectors
        self._rows = {word: row for row, word in enumerate(self.stems)}

    @classmethod
    def from_arrays(cls, stored: Mapping[str, np.ndarray]) -> "Meanings":
        return cls(stored["stems"].tobytes().decode().split(), stored["vectors"])

    def arrays(self) -> dict[str, np.ndarray]:
        return {"stems": np.array(list(" ".join(self.stems).encode()), np.uint8), "vectors": self.vectors}

    def rows(self, stems: Sequence[str]) -> np.ndarray:
        """-1 for a stem without a vector."""
        return np.array([self._rows.get(word, -1) for word in stems], dtype=np.int64)

    def of(self, stems: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The indices of the stems that have a vector, and their vectors at unit length."""
        rows = self.rows(stems)
        vectors = self.vectors[rows[rows >= 0]].astype(np.float32)
        return np.flatnonzero(rows >= 0), vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1)


def likeness(
    words: Sequence[str],
    vocabulary: Mapping[str, int],
    meanings: Meanings,
    known: tuple[np.ndarray, np.ndarray],
) -> np.ndarray:
    """(words, vocabulary), from 0 to 1. `known` is `meanings.of(vocabulary)`."""
    stems = [stem(word) for word in words]
    alike = np.zeros((len(words), len(vocabulary)), dtype=np.float32)
    rows, vectors = meanings.of(stems)
    # Not a matrix product: on a long report it would wake BLAS's threads, which then spin beside the encoder.
    cosines = (np.einsum("wd,vd->wv", vectors, known[1]) - _UNRELATED) / (1 - _UNRELATED)
    alike[np.ix_(rows, known[0])] = cosines.clip(0, _NEAREST)
    initials = "".join(word[0].lower() for word in words)
    for at, word in enumerate(words):
        runs = (
            initials[start:end]
            for start in range(max(at - 3, 0), at + 1)
            for end in range(max(at + 1, start + 2), start + 5)
        )
        short = [
            vocabulary[form]
            for form in (*_abbreviations(word.lower()), *runs)
            if len(form) > 1 and form in vocabulary
        ]
        alike[at, short] = np.maximum(alike[at, short], _ABBREVIATED)
        if stems[at] in vocabulary:
            alike[at, vocabulary[stems[at]]] = 1
    alike[:, 0] = 0
    return alike


@lru_cache(maxsize=1 << 14)
def _abbreviations(word: str) -> tuple[str, ...]:
    """
    >>> {"qty", "quan"} <= set(_abbreviations("quantity"))
    True
    """
    if len(word) < 5 or not word.isalpha():
        return ()
    consonants = [letter for letter in word[1:10] if letter not in "aeiou"]
    squeezed = (word[0] + "".join(kept) for size in (1, 2, 3) for kept in combinations(consonants, size))
    return word[:3], word[:4], *set(squeezed)
