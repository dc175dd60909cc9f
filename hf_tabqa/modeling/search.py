"""Beam search under the grammar, and a vote among the programs that run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from hf_tabqa.documents.document import Line, Operand
from hf_tabqa.modeling.encoded import Encoded
from hf_tabqa.modeling.engine import Engine
from hf_tabqa.modeling.options import Options
from hf_tabqa.programs.executor import Result, execute
from hf_tabqa.programs.grammar import START, State, advance, from_tokens
from hf_tabqa.programs.language import Call, Excerpt, Program, ProgramError, Refusal, walk
from hf_tabqa.programs.units import aligned

_NEGLIGIBLE = 0.02  # of the best finished program's probability
_LONG_LINE = 10_000  # cells


@dataclass(frozen=True, slots=True)
class Solution:
    """`probability` is that of all the programs found with this result; `program` is the likeliest.

    A program that finds that the document cannot answer has no result, and says why in `refusal`.
    """

    program: Program
    result: Result | None
    probability: float
    refusal: str = ""


class _Beam(NamedTuple):
    probability: float
    choices: tuple[int, ...]
    state: State


def solve(model: Engine, encoded: Encoded) -> list[Solution]:
    """The distinct results that the model finds, best first. Empty if no program runs."""
    if not encoded.referents:
        return []
    votes: dict[str, Solution] = {}
    for found in sorted(_search(model, encoded), key=lambda solution: -solution.probability):
        key = f"{found.result + 0:.9g}" if isinstance(found.result, float) else repr(found.result)
        first = votes.get(key, replace(found, probability=0.0))
        votes[key] = replace(first, probability=first.probability + found.probability)
    return sorted(votes.values(), key=lambda solution: -solution.probability)


def _search(model: Engine, encoded: Encoded) -> Iterator[Solution]:
    config, options = model.config, Options(model.config.symbols, encoded)
    step, beams, best = model.stepper(encoded), [_Beam(1.0, (), START)], 0.0
    for remaining in reversed(range(config.max_program_length)):
        logits = step(np.array([beam.choices for beam in beams], dtype=np.int64)).astype(np.float64)
        extended, beams = _extend(beams, logits, options, 2 * config.beam_width), []
        for beam in extended:
            if not beam.state:
                if found := _run(beam, options, max(best, extended[0].probability)):
                    yield found
                    best = best if found.refusal else max(best, beam.probability)
            elif len(beam.state) <= remaining:
                beams.append(beam)
        beams = [beam for beam in beams[: config.beam_width] if beam.probability > _NEGLIGIBLE * best]
        if not beams:
            return


def _run(beam: _Beam, options: Options, best: float) -> Solution | None:
    """A long shot is not worth a pass over a long table."""
    program = from_tokens(options.tokens[choice] for choice in beam.choices)
    is_costly = any(isinstance(node, Line) and len(node.cells) > _LONG_LINE for node in walk(program))
    if _repeats_itself(program, options) or (is_costly and beam.probability < 2 * _NEGLIGIBLE * best):
        return None
    try:
        program = aligned(program)
        return Solution(program, execute(program), beam.probability)
    except Refusal as refusal:
        return Solution(program, None, beam.probability, str(refusal))
    except ProgramError:
        return None


def _repeats_itself(program: Program, options: Options) -> bool:
    """Whether a step takes a text or a total twice, as x / x does, though the context has it only once."""
    for node in walk(program):
        if isinstance(node, Call) and node.operator not in ("span", "multiply"):
            steps = [step for step in node.arguments if isinstance(step, Call)]
            if any(one == other and _reads_lines(one) for one, other in combinations(steps, 2)):
                return True
            leaves = [leaf for leaf in node.arguments if isinstance(leaf, Operand | Excerpt)]
            for one, other in combinations(leaves, 2):
                is_same = one.fragment is other.fragment and _start(one) == _start(other)
                if is_same and (one != other or options.meaning(one).sum() < 2):
                    return True
    return False


def _reads_lines(program: Program) -> bool:
    return any(isinstance(node, Line) for node in walk(program))


def _start(leaf: Operand | Excerpt) -> int:
    return leaf.quantity.start if isinstance(leaf, Operand) else leaf.start


def _extend(beams: list[_Beam], logits: np.ndarray, options: Options, count: int) -> list[_Beam]:
    """The likeliest next steps. A value's places pool their probability; the likeliest stands for all."""
    extended = []
    for beam, scores in zip(beams, logits, strict=True):
        if not (allowed := options.allowed(beam.state)).any():
            continue
        scores = np.where(allowed, scores, -math.inf)
        chances = np.exp(scores - scores.max())
        pooled = np.bincount(options.classes, chances / chances.sum())
        for meaning in np.argsort(-pooled)[: min(count, np.count_nonzero(pooled))]:
            choice = int(np.argmax(chances * (options.classes == meaning)))
            state = advance(beam.state, options.tokens[choice])
            extended.append(_Beam(beam.probability * float(pooled[meaning]), (*beam.choices, choice), state))
    return sorted(extended, key=lambda beam: -beam.probability)[:count]
