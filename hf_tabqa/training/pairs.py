"""Which spans the contrastive losses pull towards the question, and which they push away."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hf_tabqa.documents.document import Cell, Fragment, Operand
from hf_tabqa.modeling.contrast import Granularity
from hf_tabqa.modeling.encoded import Levels, Mention, Span, cover
from hf_tabqa.programs.language import Excerpt, Program, references
from hf_tabqa.programs.series import line_operands


@dataclass(frozen=True, slots=True)
class Unit:
    """Some tokens at one granularity. A flat table's header is its only level and its combined header."""

    granularity: Granularity
    tokens: tuple[Span, ...]
    text: str
    combined: bool = True
    level: tuple[object, int] | None = None  # the table, and the depth in it


@dataclass(frozen=True, slots=True, eq=False)
class Pairs:
    units: list[Unit]
    negatives: np.ndarray  # (units, units): row p marks the negatives of positive p

    def sampled(self, max_positives: int, max_negatives: int, chance: np.random.Generator) -> np.ndarray:
        """`negatives`, with at most K1 positives per granularity and K2 negatives per positive."""
        kept = _thinned(self.negatives, max_negatives, chance)
        granularities = np.array([unit.granularity for unit in self.units], dtype=np.int64)
        positives = (granularities == np.arange(len(Granularity))[:, None]) & kept.any(axis=1)
        return kept & _thinned(positives, max_positives, chance).any(axis=0, keepdims=True).T


def contrast_pairs(
    mentions: Sequence[Mention],
    program: Program,
    *,
    equal_text: bool,
    exact: bool = False,
    levels: bool = True,
) -> Pairs:
    """Mentions that the program needs support it: unless `exact`, at any place of their value.

    Without `levels`, a hierarchy is sampled as if it were flat: by its combined headers alone.
    """

    def units_of(some: Iterable[Mention]) -> list[Unit]:
        return list(dict.fromkeys(u for mention in some for u in _units(mention) if levels or u.combined))

    used = {_identity(piece, exact) for piece in _used(program)}
    supporting = [mention for mention in mentions if _identity(mention.subject, exact) in used]
    positives = units_of(supporting)
    # A row's name is written once for all its cells. If one of them supports, those tokens are no negative.
    taken = {(unit.granularity, unit.tokens) for unit in positives}
    others = units_of(mention for mention in mentions if mention not in supporting)
    distractors = [unit for unit in others if (unit.granularity, unit.tokens) not in taken]
    units = [*positives, *distractors]
    negatives = np.zeros((len(units), len(units)), dtype=bool)
    for row, positive in zip(negatives, positives, strict=False):
        row[len(positives) :] = [_contrasts(positive, other, equal_text) for other in distractors]
    return Pairs(units, negatives)


def _used(program: Program) -> Iterator[Operand | Fragment]:
    for piece in references(program):
        if isinstance(piece, Operand | Excerpt):
            yield piece if isinstance(piece, Operand) else piece.fragment
        else:
            yield from line_operands(piece)


def _identity(subject: Operand | Fragment, exact: bool) -> object:
    return subject.value if isinstance(subject, Operand) and not exact else subject


def _contrasts(positive: Unit, other: Unit, equal_text: bool) -> bool:
    if positive.granularity != other.granularity or (positive.text == other.text and not equal_text):
        return False
    return (positive.combined and other.combined) or (
        positive.level is not None and positive.level == other.level
    )


def _units(mention: Mention) -> Iterator[Unit]:
    subject = mention.subject
    fragment = subject.fragment if isinstance(subject, Operand) else subject
    headers = [header.text for _, header, _ in (*mention.row, *mention.column)]
    yield Unit(Granularity.SENTENCE, mention.sentence, " ".join([*headers, fragment.text]))
    yield Unit(Granularity.VALUE, (mention.value,), subject.text)
    if isinstance(fragment, Cell):
        table = fragment.place.source, fragment.place.table
        yield from _header_units(Granularity.ROW, mention.row, table)
        yield from _header_units(Granularity.COLUMN, mention.column, table)


def _header_units(granularity: Granularity, levels: Levels, table: object) -> Iterator[Unit]:
    for depth, header, span in levels:
        yield Unit(granularity, (span,), header.text, combined=len(levels) == 1, level=(table, depth))
    if len(levels) > 1:
        yield Unit(granularity, (cover(levels),), " / ".join(header.text for _, header, _ in levels))


def _thinned(mask: np.ndarray, most: int, chance: np.random.Generator) -> np.ndarray:
    """At most `most` random marks per row."""
    if mask.sum(axis=1).max(initial=0) <= most:
        return mask
    keys = np.where(mask, chance.random(mask.shape), np.inf)
    return mask & (keys.argsort(axis=1).argsort(axis=1) < most)
