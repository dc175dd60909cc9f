"""A program over a spreadsheet's cells as a formula: `=(B2-C2)/C2`.

A formula holds addresses and numbers, and none of the document's or the question's text but a sheet's name.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hf_tabqa.documents.dates import YEAR
from hf_tabqa.documents.document import Cell, Fragment, Line, Operand, Place, Row
from hf_tabqa.documents.profiles import Profile, is_plain, profile_of
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.executor import evaluate
from hf_tabqa.programs.filters import overlapping, periods_of
from hf_tabqa.programs.language import Call, Constant, Excerpt, Program, ProgramError, Type, references
from hf_tabqa.programs.operators import ATOM, OPERATORS, type_of
from hf_tabqa.programs.rendering import notated
from hf_tabqa.programs.series import as_series, valued

_MOST_RANGES = 100
FUNCTIONS = {
    "sum": "SUM",
    "mean": "AVERAGE",
    "median": "MEDIAN",
    "min": "MIN",
    "max": "MAX",
    "count": "COUNT",
}
SIGNS = {"where_above": [">"], "where_below": ["<"], "where_at_least": [">="], "where_at_most": ["<="]}
_PAIRINGS = {"differences": "{0}-{1}", "growths": "({0}-{1})/{1}", "ratios": "{0}/{1}", "products": "{0}*{1}"}
_ASCII = str.maketrans({"−": "-", "×": "*", " ": None})


class _Selection(NamedTuple):
    """Whole lines, and the conditions on them as `SUMIFS` takes them."""

    line: Line
    criteria: tuple[str, ...] = ()


def spreadsheet_formula(program: Program) -> str | None:
    """None unless all that the program reads is in one CSV file or workbook, and a formula can say it."""
    places = [
        place
        for piece in references(program)
        if isinstance(piece, Line) or not isinstance(piece.fragment, Question)
        for place in (
            [piece.place, *(c.place for c in piece.cells[-1:])]
            if isinstance(piece, Line)
            else [piece.fragment.place]
        )
    ]
    if len({place.source for place in places}) != 1 or any(place.sheet is None for place in places):
        return None
    if not any(place.column for place in places):  # a number from a title or a note
        return None
    try:
        return f"={_Writer(qualified=len({place.sheet for place in places}) > 1).write(program)[0]}"
    except ProgramError:
        return None


class _Writer:
    def __init__(self, *, qualified: bool) -> None:
        self.qualified = qualified

    def write(self, node: Program) -> tuple[str, int]:
        """The text, and how tightly it binds."""
        if isinstance(node, Operand | Constant):
            if isinstance(node, Operand) and node.fragment.place.column and is_plain(node.fragment):
                return self.address(node.fragment.place), ATOM
            return f"{node.value:.15g}" if node.value >= 0 else f"({node.value:.15g})", ATOM
        if isinstance(node, Excerpt):
            return self.address(node.fragment.place), ATOM
        if isinstance(node, Line):
            raise ProgramError("a line is no value")
        name, arguments = node.operator, node.arguments
        if name in ("abs", "list"):
            return f"{'ABS' if name == 'abs' else 'HSTACK'}({self.listed(arguments)})", ATOM
        if OPERATORS[name].notation:
            notation = OPERATORS[name].notation.translate(_ASCII)
            return notated(OPERATORS[name], notation, [self.write(argument) for argument in arguments])
        if name in FUNCTIONS and all(type_of(argument) == Type.NUMBER for argument in arguments):
            return f"{FUNCTIONS[name]}({self.listed(arguments)})", ATOM
        if len(arguments) > 1:
            raise ProgramError("no formula says this")
        if name in FUNCTIONS:
            return self.aggregate(name, arguments[0]), ATOM
        return self.naming(name, arguments[0]), ATOM

    def listed(self, nodes: Sequence[Program]) -> str:
        return ",".join(self.write(node)[0] for node in nodes)

    def aggregate(self, name: str, values: Program) -> str:
        match values:
            case Call("distinct", (Line() as line,)):
                return f"COUNTA(UNIQUE({self.whole(line)}))"
            case Call("products", (Line() as first, Line() as second)) if name == "sum":
                return f"SUMPRODUCT({self.whole(first)},{self.whole(second, like=first)})"
            case Call() if name != "median" and (found := self.selection(values)) and found.criteria:
                return self.conditional(name, found)
        if type_of(values) == Type.LIST:
            raise ProgramError("no formula says this")
        series = as_series(evaluate(values)) if name == "count" else valued(evaluate(values))
        if series.line is None:
            raise ProgramError("no formula says this")
        ranges, plain = self.ranges(series.line, series.picked), series.line.plain[series.picked]
        if name == "count":
            return f"COUNTA({','.join(ranges)})"
        if series.values[~plain].any() or not np.array_equal(
            series.values, series.line.values[series.picked]
        ):
            raise ProgramError("the cells do not hold the values")
        # A dash is zero to us, and text to a spreadsheet, which would leave it out of a mean.
        dashes = ["0"] * int((~plain).sum()) * (name != "sum")
        return f"{FUNCTIONS[name]}({','.join([*ranges, *dashes])})"

    def conditional(self, name: str, selection: _Selection, *more: str) -> str:
        values = [] if name == "count" else [self.whole(selection.line, numeric=True)]
        return f"{FUNCTIONS[name]}IFS({','.join([*values, *selection.criteria, *more])})"

    def naming(self, name: str, values: Program) -> str:
        """An answer that is a label, or a list."""
        if name == "distinct" and isinstance(values, Line):
            return f"UNIQUE({self.whole(values)})"
        if name not in ("argmax", "argmin", "breakdown"):
            raise ProgramError("no formula says this")
        match values:
            case Call(how, (inner, Line() as key)) if how.startswith("group_") and (
                found := self.selection(inner)
            ):
                if not profile_of(key).is_tidy:
                    raise ProgramError("a spreadsheet would find more groups")
                names = self.whole(key, like=found.line)
                names, amounts = (
                    f"UNIQUE({names})",
                    self.conditional(how.removeprefix("group_"), found, names, f"UNIQUE({names})"),
                )
                if found.criteria and (how != "group_sum" or name != "argmax"):
                    raise ProgramError("a group that the filter empties would count as 0")
            case Call("named_by", (Line() as line, Line() as key)):
                names, amounts = self.whole(key, like=line), self.whole(line, numeric=True)
            case Call(pairing, (Line() as first, Line() as second)) if pairing in _PAIRINGS:
                ranges = self.whole(first, numeric=True), self.whole(second, like=first, numeric=True)
                names, amounts = self.headers(first), _PAIRINGS[pairing].format(*ranges)
            case Line():
                names, amounts = self.headers(values), self.whole(values, numeric=True)
            case Call("cells", (Operand() as first, Operand() as second)) if name != "breakdown":
                by_row = first.fragment.place.row != second.fragment.place.row
                ends = (self.address(_label(number.fragment, by_row).place) for number in (first, second))
                test = (">=" if name == "argmax" else "<=").join(self.write(n)[0] for n in (first, second))
                return f"IF({test},{','.join(ends)})"
            case _:
                raise ProgramError("no formula says this")
        if name == "breakdown":
            return f"{'V' if isinstance(values, Row) else 'H'}STACK({names},{amounts})"
        return f"INDEX({names},MATCH({name[3:].upper()}({amounts}),{amounts},0))"

    def selection(self, values: Program) -> _Selection | None:
        """None if the filters cannot be written as criteria over unbroken ranges."""
        if isinstance(values, Line):
            return _Selection(values)
        if (
            not isinstance(values, Call)
            or len(values.arguments) < 3
            or not (inner := self.selection(values.arguments[0]))
        ):
            return None
        _, tested, *given = values.arguments
        try:
            assert isinstance(tested, Line)
            lookup = self.whole(tested, like=inner.line)
            tests = self.tests(values.operator, profile_of(tested), given)
        except ProgramError:
            return None
        return inner._replace(
            criteria=(*inner.criteria, *(part for test in tests for part in (lookup, test)))
        )

    def tests(self, name: str, tested: Profile, given: Sequence[Program]) -> list[str]:
        if name in SIGNS or name == "where_between":
            signs = SIGNS.get(name, [">=", "<="])
            return [f'"{sign}{evaluate(limit):.15g}"' for sign, limit in zip(signs, given, strict=True)]
        if not isinstance(words := given[0], Excerpt):
            raise ProgramError("no criterion says this")
        if name in ("where_equal", "where_not") and re.fullmatch(r"\w[^*?~]*", words.text) and tested.is_tidy:
            return ['"<>"&' * (name == "where_not") + self.address(words.fragment.place)]
        if name == "during" and (passed := overlapping(tested, periods_of(words))).any():
            days = tested.periods[:, 0]
            first, last = days[passed].min(), days[passed].max()
            is_run = (passed == ((first <= days) & (days <= last))).all()
            if is_run and (days == tested.periods[:, 1])[tested.counted].all() and first > YEAR:
                return [f'">="&{_date(first)}', f'"<"&{_date(last)}+1']
        raise ProgramError("no criterion says this")

    def whole(self, line: Line, like: Line | None = None, *, numeric: bool = False) -> str:
        """The one range of a line's counted cells, beside that of `like`."""
        own, other = profile_of(line), profile_of(like or line)
        ranges = self.ranges(own, own.counted)
        if len(ranges) > 1 or not np.array_equal(own.positions[own.counted], other.positions[other.counted]):
            raise ProgramError("the line is not one range")
        if numeric and not own.plain[own.counted].all():
            raise ProgramError("a spreadsheet would not read the numbers")
        return ranges[0]

    def headers(self, line: Line) -> str:
        """The range beside or above a line's one range."""
        own = profile_of(line)
        first, last = (_label(own.cells[at], not own.is_row).place for at in own.counted[[0, -1]])
        if len(self.ranges(own, own.counted)) > 1 or (first.row == last.row) != own.is_row:
            raise ProgramError("the headers are not one range")
        return self.between(first, last)

    def ranges(self, line: Profile, picked: np.ndarray) -> list[str]:
        steps = np.diff(line.places[picked], axis=0)
        breaks = np.flatnonzero((steps[:, 0] != 0) | (steps[:, 1] + steps[:, 2] != 1))
        if len(breaks) >= _MOST_RANGES or not len(picked):
            raise ProgramError("the formula would have too many ranges, or none")
        ends = zip(picked[[0, *(breaks + 1)]], picked[[*breaks, -1]], strict=True)
        return [self.between(line.cells[first].place, line.cells[last].place) for first, last in ends]

    def between(self, first: Place, last: Place) -> str:
        return self.address(first) + f":{_coordinates(last)}" * (first != last)

    def address(self, place: Place) -> str:
        sheet = (place.sheet or "").replace("'", "''")
        return f"'{sheet}'!" * self.qualified + _coordinates(place)


def _coordinates(place: Place) -> str:
    if not place.row or not place.column:
        raise ProgramError("it is in no cell")
    letters, column = "", place.column
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{place.row}"


def _label(cell: Fragment, by_row: bool) -> Fragment:
    if not isinstance(cell, Cell) or len(path := cell.row_path if by_row else cell.column_path) != 1:
        raise ProgramError("no single cell names it")
    return path[0]


def _date(day: int) -> str:
    return f"DATE({day // YEAR},{day // 100 % 100},{day % 100})"
