"""One question and its context as the model reads them."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from hf_tabqa.documents.document import Fragment, Header, Operand
from hf_tabqa.programs.language import Reference

Span: TypeAlias = tuple[int, int]
"""Token positions, from the first to just after the last."""

NOWHERE: Span = (0, 0)


class Referent(NamedTuple):
    """Something that the decoder can point at, with its own tokens, its row's and its column's."""

    reference: Reference
    own: Span
    row: Span = NOWHERE
    column: Span = NOWHERE
    year: int = 0
    score: float = float("-inf")


Levels: TypeAlias = tuple[tuple[int, Header, Span], ...]
"""The shown headers of a row or a column, each with its depth."""


class Mention(NamedTuple):
    """A retrieved cell, or a retrieved number in a sentence, as the contrastive losses see it."""

    subject: Operand | Fragment
    sentence: tuple[Span, ...]
    value: Span
    row: Levels = ()
    column: Levels = ()


@dataclass(frozen=True, slots=True, eq=False)
class Encoded:
    input_ids: np.ndarray  # (tokens,)
    token_features: np.ndarray  # (tokens, columns)
    question: Span  # the separator follows it
    referents: tuple[Referent, ...]
    mentions: tuple[Mention, ...]

    @property
    def references(self) -> list[Reference]:
        return [referent.reference for referent in self.referents]


def cover(levels: Levels) -> Span:
    return (levels[0][2][0], levels[-1][2][1]) if levels else NOWHERE
