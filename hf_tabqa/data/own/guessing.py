"""Finds the program behind an answer, among those that the question's words point to."""

from collections.abc import Iterator
from contextlib import suppress
from heapq import nlargest
from itertools import combinations, permutations, product
from typing import Any

from hf_tabqa.data.own.stated import gives
from hf_tabqa.data.searching import closeness, context, letters, spanning, words
from hf_tabqa.documents.document import Column, Document, Line, Operand, Row, Table, operands
from hf_tabqa.documents.profiles import Content, category, profile_of
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.canonical import canonical
from hf_tabqa.programs.executor import execute
from hf_tabqa.programs.language import Call, Excerpt, Program, ProgramError, call, references, walk, whole
from hf_tabqa.programs.operators import THRESHOLDS
from hf_tabqa.programs.rendering import source
from hf_tabqa.programs.units import aligned

_NUMBERS, _FOR_TRIPLES, _LINES, _TABLES, _TOTALS = 30, 10, 6, 2, 12  # how many of the closest are tried
_SHORT_TABLE = 500  # rows
_STEP_COST, _MARGIN = 0.1, 0.05
_CUES = {
    "sum": "total combined altogether sum",
    "mean": "average mean typical",
    "median": "median",
    "min": "lowest smallest minimum least",
    "max": "highest largest maximum most biggest",
    "argmin": "lowest smallest least fewest worst",
    "argmax": "highest largest most biggest best",
    "count": "many number count",
    "growth": "growth grow percent percentage",
    "divide": "ratio share per margin percent percentage proportion",
    "subtract": "change difference more less",
    "where_above": "over above more greater exceed",
    "where_below": "under below less fewer",
    "where_at_least": "least",
    "where_at_most": "most",
}


def from_answer(stated: Any, question: Question, document: Document) -> Program:
    """`ProgramError` if no program gives the answer, or if two that fit the question equally well do."""
    fits = {
        program: _fit(program, question)
        for program in map(canonical, _programs(stated, question, document))
        if gives(_result(program), stated)
    }
    if not fits:
        raise ProgramError(f"no program was found that gives {stated}")
    best, *others = sorted(fits, key=fits.__getitem__, reverse=True)
    for other in others:
        if (fits[best] <= 0 or fits[best] - fits[other] < _MARGIN) and source(other) != source(best):
            raise ProgramError(f"ambiguous: {source(best)} and {source(other)} both give {stated}")
    return best


def _result(program: Program) -> Any:
    with suppress(ProgramError):
        return execute(aligned(program))
    return None


def _fit(program: Program, question: Question) -> float:
    """The question's words that a program accounts for, less a little for each step and each other word."""
    steps = [node for node in walk(program) if isinstance(node, Call)]
    read = words(" ".join(map(_wording, references(program))))
    names, asked = [step.operator.removeprefix("group_") for step in steps], words(question.text)
    cues = [words(_CUES.get(name, "")) & asked for name in names]
    unasked = sum(not cued for name, cued in zip(names, cues, strict=True) if name != "sum")
    return len(asked & read.union(*cues)) - _STEP_COST * (len(steps) + unasked + min(len(read - asked), 5))


def _wording(piece: Program) -> str:
    if isinstance(piece, Operand):
        return piece.text if isinstance(piece.fragment, Question) else context(piece.fragment)
    return piece.label if isinstance(piece, Line) else piece.text if isinstance(piece, Excerpt) else ""


def _programs(stated: Any, question: Question, document: Document) -> Iterator[Program]:
    def near(program: Program) -> float:
        return closeness(" ".join(map(_wording, references(program))), question)

    fragments, wanted = list(document.fragments()), letters(str(stated))
    yield from (number for number in operands(fragments) if gives(number.value, stated))
    yield from (whole(f) for f in fragments if not f.quantities and letters(f.text) == wanted)
    if wanted.isalpha():
        yield from filter(None, (spanning(p, wanted) for p in document.passages if wanted in letters(p.text)))
    totals: list[Program] = []
    for table in nlargest(_TABLES, document.tables, key=lambda t: max(map(near, _lines(t)))):
        for values in _selections(table, question):
            totals.append(call("sum", values))
            yield from (call(how, values) for how in ("sum", "mean", "median", "min", "max", "count"))
            for ranked in (values, *_groups(values, table)):
                yield from (call(how, ranked) for how in ("argmax", "argmin", "breakdown"))
    numbers = nlargest(_NUMBERS, (n for n in operands(fragments) if not n.quantity.is_year), key=near)
    for terms in (numbers, nlargest(_TOTALS, totals, key=lambda total: _fit(total, question))):
        yield from (call(how, *p) for how in ("subtract", "divide", "growth") for p in permutations(terms, 2))
    for some in (*combinations(numbers, 2), *combinations(numbers[:_FOR_TRIPLES], 3)):
        yield from (call(how, *some) for how in ("sum", "mean", "list", "multiply")[: 6 - len(some)])


def _lines(table: Table) -> list[Row | Column]:
    """The rows of a long table are records, which nobody adds up across."""
    return [*table.columns, *(table.rows if len(table.rows) <= _SHORT_TABLE else ())]


def _selections(table: Table, question: Question) -> Iterator[Program]:
    """The likeliest lines: whole, and under one or two of the conditions that the question could mean."""
    lines = [line for line in _lines(table) if profile_of(line).samples]
    likely = nlargest(_LINES, lines, key=lambda line: (closeness(line.label, question), len(line.cells)))
    conditions = list(_conditions(table, question, [line for line in likely if isinstance(line, Column)]))
    yield from likely
    for size, line in product((1, 2), (line for line in likely if isinstance(line, Column))):
        for chosen in combinations(conditions, size):
            values: Program = line
            for name, *arguments in chosen:
                values = call(name, values, *arguments)
            yield values


def _conditions(table: Table, question: Question, measures: list[Column]) -> Iterator[tuple[Any, ...]]:
    asked = words(question.text)
    for column in table.all_columns:
        if (content := profile_of(column).content) == Content.CATEGORIES:
            named = {category(c.text): c for c in column.cells[::-1] if frozenset() < words(c.text) <= asked}
            yield from (("where_equal", column, whole(cell)) for cell in named.values())
        elif content == Content.TIMES:
            yield from (("during", column, Excerpt(question, p.start, p.end)) for p in question.phrases)
    limits = [number for number in operands([question]) if not number.quantity.is_year]
    cued = [name for name in THRESHOLDS if words(_CUES.get(name, "")) & asked]
    yield from product(cued, measures[:2], limits[:2])


def _groups(values: Program, table: Table) -> Iterator[Program]:
    for column in table.all_columns:
        if profile_of(column).content == Content.CATEGORIES:
            yield from (call(f"group_{how}", values, column) for how in ("sum", "mean", "count"))
