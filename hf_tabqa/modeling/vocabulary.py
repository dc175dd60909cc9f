"""Words to token ids, one word at a time, so that every token's source is known."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer

_MAX_TOKENS_PER_WORD = 6


class SpecialIds(NamedTuple):
    start: int | None
    separator: int
    unknown: int
    padding: int
    every: Sequence[int]


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer, special: SpecialIds) -> None:
        self.special = special
        self.start = [] if special.start is None else [special.start]
        self.separator, self.unknown, self.padding = special.separator, special.unknown, special.padding
        self._backend = tokenizer
        self._special = frozenset(special.every)
        self._space = self._backend.token_to_id("▁")
        self.ids = lru_cache(maxsize=1 << 16)(self._ids)
        self.number = self.ids("100")[:1]

    def _ids(self, word: str) -> tuple[int, ...]:
        """Whatever its letter case, a word is spelled as the tokenizer knows it best: "January"."""
        plain_word = word[:40].lower()
        spellings = (plain_word, plain_word.capitalize(), plain_word.upper())
        ids = min(
            (self._backend.encode(f" {text}", add_special_tokens=False).ids for text in spellings), key=len
        )
        # A document that spells a special token, such as "</s>", must not produce it.
        plain = [self.unknown if token in self._special else token for token in ids if token != self._space]
        return tuple(plain[:_MAX_TOKENS_PER_WORD]) or (self.unknown,)
