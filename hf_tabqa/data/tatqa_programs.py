"""Finds our program for a TAT-QA question from its derivation and its answer."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from hf_tabqa.data.searching import (
    ARITHMETIC,
    Search,
    closeness,
    context,
    first_that_gives,
    letters,
    plain,
    spanning,
)
from hf_tabqa.data.split_files import Record
from hf_tabqa.documents.document import Cell, Document, Fragment, Operand, Passage, operands
from hf_tabqa.documents.quantities import find_quantities, parse_number
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.canonical import canonical
from hf_tabqa.programs.executor import evaluate
from hf_tabqa.programs.language import CONSTANTS, Call, Constant, Program, ProgramError, call, whole

_FIGURE = re.compile(r"\d[\d,]*\.?\d*")
_COMPARES = re.compile(
    r"\b(?:higher|highest|larger|largest|greater|greatest|most|more|lower|lowest|smaller|smallest|least|less|top"
    r"|bigger|biggest|exceed\w*|above|below|longest|oldest|youngest)\b",
    re.IGNORECASE,
)
_LONG_LIST = 4


def from_tatqa(record: Record, answer: Any, question: Question, document: Document) -> Program:
    """`ProgramError` if none gives the answer."""
    binder = _Binder(question, document, in_text=record["answer_from"] == "text")
    derivation = record["derivation"] or ""
    if record["answer_type"] == "arithmetic":
        found = first_that_gives(binder.readings(derivation), lambda result: _rounds_to(result, answer))
    elif record["answer_type"] == "count":
        found = binder.counting([item.strip() for item in derivation.split("##")], float(answer))
    else:
        found = binder.quoting(answer if isinstance(answer, list) else [str(answer)], derivation)
    if found is None:
        raise ProgramError("no program gives the answer")
    return found


def _rounds_to(result: Any, answer: Any) -> bool:
    if not isinstance(result, float) or not isinstance(answer, int | float):
        return False
    return any(abs(result * factor - answer) < 0.011 for factor in ((1, 100) if abs(answer) > 0.02 else (1,)))


class _Binder:
    def __init__(self, question: Question, document: Document, *, in_text: bool) -> None:
        self.question, self.document, self.in_text = question, document, in_text
        self.fragments = list(document.fragments())
        self.numbers = operands(self.fragments)

    def likeliest(self, fragment: Fragment) -> tuple[bool, float]:
        return isinstance(fragment, Passage) == self.in_text, closeness(context(fragment), self.question)

    def number(self, figure: float) -> Operand | None:
        alike = [number for number in self.numbers if abs(number.quantity.figure) == abs(figure)]
        return max(alike, key=lambda number: self.likeliest(number.fragment), default=None)

    def readings(self, derivation: str) -> Iterator[Program]:
        """Annotators write a negative cell as -5, (5) or 5. The plainest reading comes first."""
        text = derivation.translate({ord("["): "(", ord("]"): ")", ord("–"): "-", ord("−"): "-"})
        try:
            tree = ast.parse(re.sub(r"[^-+*/().\d]", "", text), mode="eval").body
        except (SyntaxError, ValueError, RecursionError):
            return
        signed = self.bind(tree, signs=False)
        yield from map(canonical, (signed, _all_added(signed), _all_added(signed, "subtract")))
        yield canonical(self.bind(tree, signs=True))
        yield canonical(self.bind(tree, signs=True, magnitudes=True))

    def bind(
        self, node: ast.expr, *, signs: bool, magnitudes: bool = False, is_factor: bool = False
    ) -> Program:
        options = {"signs": signs, "magnitudes": magnitudes}
        match node:
            case ast.BinOp(left, operator, right) if type(operator) in ARITHMETIC:
                name = ARITHMETIC[type(operator)]
                is_ratio = isinstance(left, ast.BinOp) and isinstance(left.op, ast.Div)
                factor = (
                    name == "multiply"
                    or (name == "divide" and not isinstance(left, ast.Constant))
                    or is_ratio
                )
                return call(name, self.bind(left, **options), self.bind(right, **options, is_factor=factor))
            case ast.UnaryOp(ast.USub(), ast.Constant() as inner):
                leaf = self.bind(inner, signs=False)
                return call("negate", leaf) if signs and evaluate(leaf) > 0 else leaf
            case ast.UnaryOp(operator, inner):
                found = self.bind(inner, **options)
                return call("negate", found) if signs and isinstance(operator, ast.USub) else found
            case ast.Constant(int(figure) | float(figure)):
                number = self.number(figure)
                if figure in CONSTANTS and (number is None or (is_factor and (figure <= 5 or figure == 100))):
                    return Constant(figure)
                number = number or next(
                    (o for o in operands([self.question]) if o.quantity.figure == figure), None
                )
                if number is not None:
                    return call("abs", number) if magnitudes and number.value < 0 else number
        raise ProgramError("the derivation uses what is not in the context")

    def searches(self, derivation: str = "") -> list[Search]:
        figures = {float(text.replace(",", "")) for text in _FIGURE.findall(derivation)}
        hints = {
            n.fragment
            for n in self.numbers
            if abs(n.quantity.figure) in figures and isinstance(n.fragment, Cell)
        }
        return [Search(self.question, table, hints) for table in self.document.tables]

    def counting(self, items: list[str], count: float) -> Program | None:
        for search in self.searches():
            if found := search.passing(lambda result: result == count, "count"):
                return found
            if not _COMPARES.search(self.question.text) and (values := search.listing(items)):
                return call("count", values)
        listed = None if _COMPARES.search(self.question.text) else self.listed(items)
        return call("count", listed) if listed and len(items) == count else None

    def quoting(self, answers: list[str], derivation: str) -> Program | None:
        compares = _COMPARES.search(self.question.text) and re.search(
            r"\b(?:which|who)\b|what (?:\w+ )?year", self.question.text, re.I
        )
        for search in self.searches(derivation) if compares or re.search("[<>]", derivation) else ():
            if found := search.passing(search.names(answers), "labels") or search.ranking(answers):
                return found
        if len(answers) == 1:
            # A comparison that we cannot compute must not be learnt as a guess.
            return None if compares and not self.in_text else self.piece(answers[0])
        for search in self.searches() if len(answers) >= _LONG_LIST and not parse_number(answers[0]) else ():
            if values := search.listing(answers):
                return call("labels", values)
        return None if compares and not self.in_text else self.listed(answers)

    def listed(self, answers: list[str]) -> Program | None:
        pieces = [piece for piece in map(self.piece, answers) if piece]
        if len(pieces) < len(answers):
            return None
        if not any(isinstance(piece, Operand) and not piece.quantity.is_year for piece in pieces):
            order = {fragment: at for at, fragment in enumerate(self.fragments)}
            starts = {p: p.arguments[0] if isinstance(p, Call) else p for p in pieces}
            pieces.sort(key=lambda piece: order[starts[piece].fragment])  # type: ignore[union-attr]
        return call("list", *pieces)

    def piece(self, answer: str) -> Program | None:
        """A number, a whole header, cell or sentence, or a run of words."""
        answer = " ".join(answer.split())
        found = find_quantities(answer)
        lone = (
            found[0] if len(found) == 1 and found[0].end - found[0].start >= len(answer.rstrip(".")) else None
        )
        if (quantity := parse_number(answer) or lone) and (number := self.number(quantity.figure)):
            return number
        wanted = letters(answer)
        same = [
            f
            for f in self.fragments
            if wanted in (letters(f.text), plain(f.text) if len(f.text) < 80 else "")
        ]
        if same and wanted:
            return whole(max(same, key=self.likeliest))
        holding = [
            passage for passage in self.document.passages if wanted and wanted in letters(passage.text)
        ]
        for passage in sorted(holding, key=self.likeliest, reverse=True):
            if span := spanning(passage, wanted):
                return span
        # Of an answer that runs over sentences, the longest one is the best that a program can do.
        inside = [
            p for p in self.document.passages if len(p.text) > len(answer) / 2 and letters(p.text) in wanted
        ]
        return whole(inside[0]) if inside else None


def _all_added(node: Program, name: str = "add") -> Program:
    """With negative cells, "a - b" may mean a + b, and "-a + b" may mean a − b."""
    if not isinstance(node, Call):
        return node
    arguments = (_all_added(argument, name) for argument in node.arguments)
    return call(name if node.operator in ("add", "subtract") else node.operator, *arguments)
