"""The features of candidates that do not depend on the question."""

import math
from functools import lru_cache

import numpy as np

from hf_tabqa.documents.document import Line, Operand
from hf_tabqa.documents.periods import is_day
from hf_tabqa.documents.profiles import Content, profile_of
from hf_tabqa.retrieval.candidates import Candidate, Kind
from hf_tabqa.retrieval.index import Index, Standing

_FIRST_KINDS = Kind.KEY  # format 1 knew those before it
_NUMBER_TRAITS, _LINE_TRAITS = 12, 9
_FIRST_TRAITS = _FIRST_KINDS + 2 * len(Standing().position) + _NUMBER_TRAITS


def traits(index: Index, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of format 1, and the later ones. Each candidate's are computed once."""
    if new := [at for at in chosen.tolist() if at not in index.traits]:
        index.traits.update(zip(new, _computed(index, np.array(new)), strict=True))
    rows = np.array([index.traits[at] for at in chosen.tolist()])
    return rows[:, :_FIRST_TRAITS], rows[:, _FIRST_TRAITS:]


def _computed(index: Index, chosen: np.ndarray) -> np.ndarray:
    standings = [index.standings[at] for at in chosen]
    describe = lru_cache(maxsize=None)(lambda line: _line_traits(index, line))
    kinds = np.eye(len(Kind))[index.kinds[chosen]]
    positions = np.array([(*down.position, *across.position) for down, across in standings])
    numbers = np.array([_number_traits(index, index.candidates[at]) for at in chosen])
    lines = np.array([(describe(down.line), describe(across.line)) for down, across in standings])
    # Whether a number is the lowest or the highest of its row and of its column.
    extremes = (lines[:, :, :2] == index.values[chosen, None, None]).reshape(len(chosen), -1)
    later = kinds[:, _FIRST_KINDS:], extremes, lines[:, :, 2:].reshape(len(chosen), -1)
    return np.hstack([kinds[:, :_FIRST_KINDS], positions, numbers, *later], dtype=np.float32)


def _line_traits(index: Index, line: Line | None) -> tuple[float, ...]:
    if line is None or not line.cells:
        return (math.inf, math.inf, *(0.0,) * (_LINE_TRAITS - 2))
    if line.place.row is None:
        contents = {profile_of(line).content}
        ends = profile_of(line).extremes
    else:  # a row is described by its table's label columns
        contents = {profile_of(key).content for key in index.table_at(line.place).keys}
        values = [cell.quantities[0].value for cell in line.cells if cell.is_number] or [math.inf]
        ends = min(values), max(values)
    dated = any(header.period for header in line.path)
    return (
        *ends,
        *(content in contents for content in Content),
        min(len(line.path), 4) / 2,
        dated,
        not line.path,
    )


def _number_traits(index: Index, candidate: Candidate) -> tuple[float, ...]:
    if not isinstance(candidate, Operand):
        return (0.0,) * _NUMBER_TRAITS
    quantity, value = candidate.quantity, candidate.value
    return (
        quantity.unit == "%",
        candidate.unit not in ("", "%"),
        candidate.scale > 1,
        quantity.is_year,
        is_day(candidate.fragment, quantity),
        value < 0,
        value == 0,
        value == 100,
        value == int(value),
        math.log1p(abs(quantity.figure)) / 8,
        math.log1p(min(index.counts[0][value], 9)),
        math.log1p(min(index.counts[1][value], 9)),
    )
