"""Finds our program for a HiTab question from its answer and the cells that are linked to it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import Any

from hf_tabqa.data.searching import Search, closeness, context, first_that_gives, plain
from hf_tabqa.documents.document import Cell, Document, Fragment, Operand
from hf_tabqa.documents.quantities import parse_number
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.display import parts
from hf_tabqa.programs.executor import Result, execute
from hf_tabqa.programs.language import Call, Constant, Program, ProgramError, call, whole
from hf_tabqa.programs.units import unit_of

_PLACES = {"second": 2, "2nd": 2, "next": 2, "third": 3, "3rd": 3, "fourth": 4, "fifth": 5}
_MOST_CELLS = 8


def in_hitab_units(result: Result, program: Program) -> list[Any]:
    """The answer list. A cell's "12%" is 12, and a computed ratio is a fraction."""

    def converted(value: Any, part: Program) -> Any:
        is_ratio = isinstance(part, Call) and part.operator in ("growth", "compound", "divide")
        if isinstance(value, bool):
            return "yes" if value else "no"
        return (
            100 * value
            if isinstance(value, float) and not is_ratio and unit_of(part).kind == "percent"
            else value
        )

    return [converted(*pair) for pair in parts(result, program)]


def from_hitab(
    answers: list[Any], kinds: Sequence[str], links: Mapping[str, Any], question: Question, document: Document
) -> Program:
    """`ProgramError` if none gives the answer."""
    at = {(piece.place.row, piece.place.column): piece for piece in document.fragments()}

    def linked(groups: Mapping[str, Mapping[str, Any]]) -> list[Fragment]:
        places = (re.findall(r"\d+", place) for group in groups.values() for place in group)
        return [at[key] for row, column in places if (key := (int(row) + 1, int(column) + 1)) in at]

    cells = linked(links.get("quantity_link", {}))
    hints = [*cells, *(piece for side in links.get("entity_link", {}).values() for piece in linked(side))]
    search, kind = Search(question, document.tables[0], set(hints)), " ".join(kinds)

    def fits(program: Program) -> bool:
        return bool(
            first_that_gives([program], lambda result: _agree(in_hitab_units(result, program), answers))
        )

    found = None
    if re.search("arg|than|max|min", kind):
        place = next((n for word, n in _PLACES.items() if re.search(rf"\b{word}\b", question.text)), 1)
        highest = None if "than" in kind else "max" in kind
        found = search.ranking(answers, highest, place if "kth" in kind else 1)
        found = found or search.ranking(
            answers, not highest if highest is not None else "less" not in kind, place
        )
    if found is None and kind in ("none", "max", "min", "range"):
        pieces = [_piece(answer, hints, list(at.values()), question) for answer in answers]
        found = (
            None if None in pieces else pieces[0] if len(pieces) == 1 else call("list", *filter(None, pieces))
        )
    if found is None and len(answers) == 1:
        picked = sorted(
            {c for c in cells if isinstance(c, Cell) and c.is_number}, key=lambda cell: cell.place[2:4]
        )
        found = next(
            filter(fits, _computations([Operand(cell, cell.quantities[0]) for cell in picked], kind)), None
        )
    if found is None:
        raise ProgramError("no program gives the answer")
    execute(found)
    return found


def _agree(found: list[Any], answers: list[Any]) -> bool:
    wanted = _figure(answers[0])
    return (
        len(found) == 1
        and isinstance(found[0], float)
        and wanted is not None
        and abs(found[0] - wanted) < 1e-4
    )


def _figure(answer: Any) -> float | None:
    number = parse_number(answer) if isinstance(answer, str) else None
    return number.figure if number else None if isinstance(answer, str) else answer


def _piece(answer: Any, hints: list[Fragment], pieces: list[Fragment], question: Question) -> Program | None:
    def reading(piece: Fragment) -> Program | None:
        if isinstance(piece, Cell) and piece.is_number:
            number = Operand(piece, piece.quantities[0])
            return number if _figure(answer) in (number.quantity.figure, number.value) else None
        return whole(piece) if plain(piece.text) == plain(answer) and piece.place.column else None

    def score(piece: Fragment) -> tuple[bool, int, float]:
        headers = (*piece.row_path, *piece.column_path) if isinstance(piece, Cell) else ()
        return piece in hints, sum(header in hints for header in headers), closeness(context(piece), question)

    best = max(filter(reading, pieces), key=score, default=None)
    return reading(best) if best else None


def _computations(numbers: list[Operand], kind: str) -> Iterator[Program]:
    """The simplest first."""
    if not 0 < len(numbers) <= _MOST_CELLS:
        return
    yield from (call("negate", number) for number in numbers if "opposite" in kind)
    yield from numbers if "sum" not in kind and len(numbers) == 1 else ()
    yield from (call(name, *numbers) for name in ("sum", "mean") if len(numbers) > 1)
    for first, second in permutations(numbers, 2):
        yield from (call(name, first, second) for name in ("divide", "subtract", "growth"))
        yield call("negate", call("growth", first, second))
    for total in numbers:
        rest = [number for number in numbers if number is not total]
        yield call("subtract", Constant(100), call("sum", *numbers) if rest else total)
        for size in range(2, len(rest) + 1):
            for some in (call("sum", *terms) for terms in combinations(rest, size)):
                yield from (
                    call("divide", some, total),
                    call("divide", total, some),
                    call("subtract", total, some),
                )
        yield call("divide", total, call("sum", *numbers))
