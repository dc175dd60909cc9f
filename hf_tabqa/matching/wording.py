"""How alike the words of a query and of every entity are."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from torch import Tensor

from hf_tabqa.matching.bags import Bags, Rows
from hf_tabqa.memory import collection_paused
from hf_tabqa.ontology.entities import Entity, without_codes

_WORD = re.compile(r"[^\W_]+")
_QUALIFIER = re.compile(r"\s\(|,\s")
_OPENING_WORDS = 10  # a definition usually begins by naming the parent


class _Tokens(NamedTuple):
    """An entity's texts as bags. A phrase is a word or two."""

    marked: list[str]
    letters: list[str]
    name: list[str]
    synonyms: list[str]
    opening: list[str]
    description: list[str]


class Wording:
    """An index of labels, synonyms and definitions."""

    @collection_paused()
    def __init__(self, entities: Sequence[Entity]) -> None:
        marked, letters, names, _, _, descriptions = zip(*map(_tokens, entities), strict=True)
        self._words, self._letters, self._text = Bags(marked), Bags(letters), Bags(descriptions)
        named = self._text.encode(names)
        self._names, self._name_shares = Rows(named), Rows(self._text.weighted(named, 1))
        self._descriptions = Rows(self._text.present)

    def compare(self, queries: Sequence[Entity], groups: Collection[str]) -> dict[str, Tensor]:
        """(entities, queries) each, from 0 to 1, for the clue groups "names" and "descriptions".

        An "in_" clue is the share of the entity's name that is found in that text of the query.
        """
        marked, letters, *texts = zip(*map(_tokens, queries), strict=True)
        names, synonyms, openings, descriptions = map(self._text.encode, texts)
        shares, clues = self._text.weighted(names, 1), {}
        if "names" in groups:
            clues["words"] = self._words.cosines(self._words.encode(marked))
            clues["letters"] = self._letters.cosines(self._letters.encode(letters))
            clues["in_name"] = self._name_shares.against(names)
            clues["has_name"] = self._names.against(shares)
        if "descriptions" in groups:
            clues["description"] = self._text.cosines(descriptions)
            clues["in_description"] = self._name_shares.against(descriptions)
            clues["in_synonyms"] = self._name_shares.against(synonyms)
            clues["in_opening"] = self._name_shares.against(openings)
            clues["describes"] = self._descriptions.against(shares)
        return clues


def _tokens(entity: Entity) -> _Tokens:
    text, definition = entity.text, words(entity.definition)
    sequence, main = words(text), words(_QUALIFIER.split(text, maxsplit=1)[0])
    name = _phrases(sequence)
    synonyms = [phrase for synonym in entity.synonyms for phrase in _phrases(words(synonym))]
    # The first word is often a genus, and the last before any qualifier is the head noun.
    marked = [*name, f"^{main[0]}", f"{main[-1]}$"] if main else name
    letters = [run for word in sequence for run in _letters(word)]
    opening = _phrases(definition[:_OPENING_WORDS])
    return _Tokens(marked, letters, name, synonyms, opening, [*name, *synonyms, *_phrases(definition)])


def words(text: str) -> list[str]:
    """
    >>> words("Dried berries, peas; grass 38900")
    ['dried', 'berry', 'pea', 'grass']
    """
    return list(map(_singular, _WORD.findall(without_codes(text).lower())))


@lru_cache(maxsize=2**17)
def _singular(word: str) -> str:
    return re.sub(r"(?<=\w\w[^sui])s$", "", re.sub(r"(?<=\w\w)ies$", "y", word))


def _phrases(sequence: list[str]) -> list[str]:
    return [*sequence, *map(" ".join, pairwise(sequence))]


@lru_cache(maxsize=2**17)
def _letters(word: str) -> list[str]:
    return (
        [] if word.isdigit() else [f" {word} "[start : start + 4] for start in range(max(len(word) - 1, 1))]
    )
