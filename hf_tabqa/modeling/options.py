"""What the decoder chooses among at each step: the model's symbols, then one input's referents."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from hf_tabqa.documents.document import Cell, Header, Operand
from hf_tabqa.documents.profiles import category
from hf_tabqa.modeling.encoded import Encoded
from hf_tabqa.programs.grammar import State, Token, allows_references, allows_symbol
from hf_tabqa.programs.language import Excerpt


class Options:
    def __init__(self, symbols: Sequence[str], encoded: Encoded) -> None:
        self._symbols = tuple(symbols)
        self._references = encoded.references
        self.tokens: list[Token] = [*symbols, *self._references]
        self._classes: dict[object, int] = {}
        self.classes = np.array(
            [self._classes.setdefault(_meaning(t), len(self._classes)) for t in self.tokens]
        )
        """Options that mean the same have the same class: a value or a label at each of its places."""

    def allowed(self, state: State) -> np.ndarray:
        references = np.array(allows_references(state, self._references), dtype=bool)
        return np.concatenate([_allowed_symbols(self._symbols, state[-2:]), references])

    def meaning(self, token: Token) -> np.ndarray:
        """Which options mean `token`."""
        return self.classes == self._classes.get(_meaning(token), -1)


def _meaning(token: Token) -> object:
    if isinstance(token, Excerpt) and isinstance(token.fragment, Cell | Header):
        return Excerpt, category(token.text)
    return token.value if isinstance(token, Operand) else token


@cache
def _allowed_symbols(symbols: tuple[str, ...], state: State) -> np.ndarray:
    return np.array([allows_symbol(state, symbol) for symbol in symbols])
