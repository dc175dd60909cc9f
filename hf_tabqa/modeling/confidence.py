"""A question's readings, each with the chance that it is right."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from hf_tabqa.documents.document import Cell, Document, Header, Line, Operand, Passage
from hf_tabqa.documents.question import Question
from hf_tabqa.modeling.encoded import Encoded
from hf_tabqa.modeling.engine import Engine, processor_of
from hf_tabqa.modeling.search import Solution, solve
from hf_tabqa.programs.display import as_asked, as_offered
from hf_tabqa.programs.language import Constant, Excerpt, Reference, references, walk
from hf_tabqa.retrieval.candidates import Kind, Retrieved
from hf_tabqa.retrieval.conditions import overlooked
from hf_tabqa.retrieval.index import index_of
from hf_tabqa.retrieval.query import SHORTLIST, Query

SIGNS = (
    "bias",
    "odds",
    "log_probability",
    "weakest_piece",
    "best_piece",
    "doubt",
    "known_words",
    "question_length",
    "context_length",
    "program_length",
    "lookup",
    "text",
    "quotation",
    "list",
    "whole_lines",
    "constants",
    "from_sentences",
    "nested_headers",
    "only_tables",
    "odds_on_tables",
    "numbers_in_text",
    "numbers_in_cells",
)
"""What a model's calibration weighs."""

_LONG_SHOT = 0.02


@dataclass(frozen=True, slots=True)
class Reading:
    solution: Solution
    signs: Mapping[str, float]
    confidence: float


class ReadOut(NamedTuple):
    readings: list[Reading]  # best first
    retrieved: list[Retrieved]
    query: Query
    encoded: Encoded


def read_out(model: Engine, question: Question, document: Document) -> ReadOut:
    """A program that overlooks one of the question's conditions comes last, as a refusal."""
    processor = processor_of(model)
    query = processor.query(question.given_years(index_of(document).years_named), document)
    retrieved = processor.retrieve(query)
    encoded = processor.encode(query, retrieved)
    kept, set_aside = [], []
    for solution in solve(model, encoded):
        if reason := solution.result is not None and overlooked(solution.program, query):
            set_aside.append(replace(solution, result=None, refusal=reason))
        else:
            result = as_offered(solution.result, solution.program, question.text)
            kept.append(replace(solution, result=as_asked(result, question.text)))
    # What is left may be a long shot, and then the reason why the favourite fell is the better answer.
    at = sum(not set_aside or s.probability > _LONG_SHOT * set_aside[0].probability for s in kept)
    readings, left = [], 1.0
    scores = {referent.reference: referent.score for referent in encoded.referents}
    for solution in (*kept[:at], *set_aside, *kept[at:]):
        signs = _signs(solution, query, retrieved, scores, len(encoded.input_ids))
        chance = (
            0.0 if solution.result is None else min(_chance(model.config.calibration, signs, solution), left)
        )
        readings.append(Reading(solution, signs, chance))
        left = min(left - chance, chance or left)
    return ReadOut(readings, retrieved, query, encoded)


def _chance(weights: Mapping[str, float] | None, signs: Mapping[str, float], solution: Solution) -> float:
    if weights is None:
        return solution.probability
    return 1 / (1 + math.exp(-sum(weight * signs[name] for name, weight in weights.items())))


def _signs(
    solution: Solution,
    query: Query,
    retrieved: Sequence[Retrieved],
    scores: Mapping[Reference, float],
    tokens: int,
) -> dict[str, float]:
    probability, program = min(max(solution.probability, 1e-4), 1 - 1e-4), solution.program
    pieces, nodes = references(program), list(walk(program))
    support = [scores[piece] for piece in pieces if math.isfinite(scores.get(piece, math.inf))]
    fragments = [piece.fragment for piece in pieces if isinstance(piece, Operand | Excerpt)]
    cells = [fragment for fragment in fragments if isinstance(fragment, Cell)]
    chances = [1 / (1 + math.exp(-max(found.score, -30))) for found in retrieved]
    odds, by_kind = math.log(probability / (1 - probability)), query.index.by_kind
    only_tables = len(by_kind[Kind.SENTENCE]) < 2
    values = (
        1,
        odds,
        math.log(probability),
        max(min(support, default=0), -6),
        min(max(support, default=0), 6),
        sum(chance * (1 - chance) for chance in chances),
        query.nearest.mean() if query.stems else 0,
        math.log1p(len(query.stems)),
        math.log(tokens / 100),
        math.log(len(nodes)),
        isinstance(program, Operand),
        isinstance(solution.result, str),
        isinstance(solution.result, str) and any(isinstance(fragment, Passage) for fragment in fragments),
        isinstance(solution.result, list),
        any(isinstance(piece, Line) for piece in pieces),
        any(isinstance(node, Constant) for node in nodes),
        any(not isinstance(fragment, Cell | Header | Question) for fragment in fragments),
        any(len(cell.row_path) + len(cell.column_path) > 2 for cell in cells),
        only_tables,
        odds * only_tables,
        *(
            math.log1p(min(len(by_kind[kind]), SHORTLIST[kind]))
            for kind in (Kind.TEXT_NUMBER, Kind.CELL_NUMBER)
        ),
    )
    return dict(zip(SIGNS, map(float, values), strict=True))
