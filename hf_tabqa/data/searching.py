"""Finds programs for questions that come with an answer alone."""

import ast
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

from hf_tabqa.documents.document import (
    Cell,
    Column,
    Fragment,
    Header,
    Line,
    Operand,
    Passage,
    Row,
    Table,
    operands,
    path_text,
)
from hf_tabqa.documents.question import Question
from hf_tabqa.documents.words import words_of
from hf_tabqa.programs.display import as_asked
from hf_tabqa.programs.executor import evaluate, execute
from hf_tabqa.programs.language import Constant, Excerpt, Program, ProgramError, call, whole
from hf_tabqa.programs.series import as_series
from hf_tabqa.programs.units import aligned

ARITHMETIC = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide", ast.Pow: "power"}

_LOWEST = re.compile(r"\b(?:low|small|less|least|few|minimum|short|young|worst|bottom)", re.IGNORECASE)
_COMMON = frozenset("the of in and for to a an as at on by or was is what which".split())  # noqa: SIM905
_LINES_TRIED, _FEW, _MOST_CELLS = 6, 3, 8


@lru_cache(maxsize=1 << 14)
def words(text: str) -> frozenset[str]:
    return frozenset(
        word[:5].rstrip("s") for word in re.findall(r"[^\W_]+", text.lower()) if word not in _COMMON
    )


def plain(text: Any) -> str:
    """For comparing answers: without case, punctuation or a closing remark."""
    text = f"{text:.10g}" if isinstance(text, int | float) else text
    return letters(re.sub(r"(?<=.) ?\([^()]*\)\W*$", "", text))


def letters(text: str) -> str:
    return "".join(re.findall(r"[^\W_]", text.lower()))


def spanning(passage: Passage, text: str) -> Program | None:
    """The run of a sentence's words that spells `text`."""
    found, wanted = [word for word in words_of(passage) if letters(word.text)], letters(text)
    for first in range(len(found)):
        rest, last = wanted, first
        while last < len(found) and rest.startswith(own := letters(found[last].text)) and rest:
            rest, last = rest[len(own) :], last + 1
        if not rest:
            ends = (found[first], found[last - 1])
            return call("span", *(Excerpt(passage, word.start, word.start + len(word.text)) for word in ends))
    return None


def number_in(question: Question, count: int) -> Program:
    return next((number for number in operands([question]) if number.value == count), Constant(count))


def closeness(text: str, question: Question) -> float:
    """The words that a text shares with the question, with up to one more for having no others."""
    shared = len(words(text) & words(question.text))
    return shared + shared / max(len(words(text)), 1)


def context(fragment: Fragment) -> str:
    return (
        path_text((*fragment.row_path, *fragment.column_path))
        if isinstance(fragment, Cell)
        else fragment.text
    )


def first_that_gives(programs: Iterable[Program], is_answer: Callable[[Any], bool]) -> Program | None:
    for program in programs:
        with suppress(ProgramError):
            if is_answer(execute(aligned(program))):
                return program
    return None


@dataclass(frozen=True)
class Search:
    """`hints` are headers and cells that the annotators linked to the question."""

    question: Question
    table: Table
    hints: Collection[Fragment] = ()

    def names(self, answers: Sequence[Any]) -> Callable[[Any], bool]:

        def test(result: Any) -> bool:
            found = result if isinstance(result, list) else [result]
            options = found, as_asked(found, self.question.text)
            return any(sorted(map(plain, option)) == sorted(map(plain, answers)) for option in options)

        return test

    def ranking(self, answers: Sequence[Any], highest: bool | None = None, place: int = 1) -> Program | None:
        """A program that names the answers as the highest or lowest few, or one as the `place`-th."""
        if highest is None:
            highest = not _LOWEST.search(self.question.text)
        best, worst, keep = ("argmax", "argmin", "top") if highest else ("argmin", "argmax", "bottom")

        def ranked(values: Program) -> Program:
            if len(answers) > 1:
                return call("labels", call(keep, values, number_in(self.question, len(answers))))
            return call(best, values) if place == 1 else call(worst, call(keep, values, Constant(place)))

        contests = (
            v for v in self.rivalries(answers[0]) if len(as_series(evaluate(v)).values) > len(answers)
        )
        return first_that_gives(map(ranked, contests), self.names(answers))

    def passing(self, is_answer: Callable[[Any], bool], outer: str) -> Program | None:
        """A program that counts or lists a line's cells above or below a number in the question."""
        limits: list[Program] = [
            number for number in operands([self.question]) if not number.quantity.is_year
        ]
        limits = limits or [Constant(0)] * bool(re.search("positive|negative", self.question.text))
        below = re.search(r"\b(?:less|lower|below|smaller|fewer|negative)\b", self.question.text)
        name = "where_below" if below else "where_above"
        lines = self.likely([*self.table.rows, *self.table.columns])[:3]
        programs = (
            call(outer, call(name, line, line, limit)) for line, limit in product(lines, limits[::-1])
        )
        return first_that_gives(programs, is_answer)

    def listing(self, answers: Sequence[Any]) -> Program | None:
        """The values whose labels are the answers: a whole line, or the part under a header."""
        for line, header in self.places(answers[0]):
            if crossing := self.likely(self.table.columns if isinstance(line, Row) else self.table.rows):
                under = [
                    call("labelled", crossing[0], whole(above))
                    for above in line.path[: line.path.index(header)]
                ]
                options = (call("labels", values) for values in (*under[::-1], crossing[0]))
                if found := first_that_gives(options, self.names(answers)):
                    return found.arguments[0]  # type: ignore[union-attr]
        return None

    def likely(self, lines: Sequence[Line]) -> list[Row | Column]:
        def score(line: Line) -> float:
            linked = sum(piece in self.hints for piece in (*line.path, *line.cells))
            return 3 * linked + closeness(line.label, self.question) + 0.5 * line.is_summary

        numeric = [
            line
            for line in lines
            if isinstance(line, Row | Column) and sum(c.is_number for c in line.cells) > 1
        ]
        return sorted(numeric, key=score, reverse=True)

    def places(self, answer: Any) -> list[tuple[Line, Header]]:
        is_answer = self.names([answer])
        lines = [*self.table.rows, *self.table.columns]
        found = [(line, header) for line in lines for header in line.path if is_answer(header.text)]
        linked = [pair for pair in found if pair[1] in self.hints] or found
        order = {line: at for at, line in enumerate(self.likely([line for line, _ in linked]))}
        return sorted(linked, key=lambda pair: order.get(pair[0], len(order)))[:_FEW]  # type: ignore[call-overload]

    def rivalries(self, answer: Any) -> Iterator[Program]:
        """The series in which a header could be compared with its like, likeliest first."""
        for line, header in self.places(answer):
            along, across = (self.table.rows, self.table.columns)[:: 1 if isinstance(line, Row) else -1]
            depth = line.path.index(header)
            peers = [other for other in along if other is line or _is_peer(other, line, depth)]
            offered = " or " in self.question.text
            named = [other for other in peers if other is line or self.is_named(other.path[depth], offered)]
            for crossing in self.likely(across)[:_LINES_TRIED]:
                yield from _spellings(
                    crossing, line, named if len(named) > 1 else peers, choice=len(named) > 1
                )
                if len(named) > 1 and not offered:
                    yield from _spellings(crossing, line, peers, choice=False)

    def is_named(self, header: Header, offered: bool) -> bool:
        return header in self.hints or (
            offered and bool(words(header.text)) and words(header.text) <= words(self.question.text)
        )


def _is_peer(other: Line, line: Line, depth: int) -> bool:
    pairs = zip(other.path, line.path, strict=False)
    same = all(a.text == b.text for at, (a, b) in enumerate(pairs) if at != depth)
    return (
        len(other.path) == len(line.path) and same and not other.path[depth].text.lower().startswith("total")
    )


def _spellings(crossing: Row | Column, line: Line, peers: Sequence[Line], choice: bool) -> Iterator[Program]:
    """The shortest way to say "these cells of `crossing`". A choice in the question is spelled out."""
    cells = [cell for peer in peers for cell in peer.cells if cell.is_number and cell in crossing.cells]
    if len(cells) < 2:
        return
    spelled = call("cells", *(Operand(cell, cell.quantities[0]) for cell in cells))
    shorter: list[Program] = [] if choice else [crossing]
    if not choice and len(cells) > _FEW:
        shorter += [call("labelled", crossing, whole(header)) for header in line.path[::-1]]
    for values in shorter:
        if {cell for cell in as_series(evaluate(values)).cells() if cell.is_number} == set(cells):
            yield values
            return
    yield spelled if len(cells) <= _MOST_CELLS else crossing


def named_time(text: str, question: Question) -> Excerpt:
    """The question's own words for a time. A month may take the full stop along, as "Sept." does."""
    phrases = [Excerpt(question, phrase.start, phrase.end) for phrase in question.phrases]
    for phrase in phrases:
        if phrase.text.casefold().rstrip(".") == text.casefold().rstrip("."):
            return phrase
    named = ", ".join(f"'{phrase.text}'" for phrase in phrases) or "none"
    raise ProgramError(f"'{text}' is not one of the times that the question names ({named})")
