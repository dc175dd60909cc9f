"""A formula as a user writes it: `=(B2-C2)/C2`, `(5,829 - 5,735) / 5,735` or `growth(5829, 5735)`."""

import ast
import re
from functools import cached_property, reduce
from itertools import count

from hf_tabqa.data.own.pointing import pointable
from hf_tabqa.data.searching import ARITHMETIC
from hf_tabqa.documents.document import Cell, Column, Document, Fragment, Operand, Row, operands
from hf_tabqa.documents.profiles import profile_of
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.canonical import canonical
from hf_tabqa.programs.language import Call, Constant, Excerpt, Program, ProgramError, call, whole
from hf_tabqa.programs.operators import type_of
from hf_tabqa.programs.parser import parse
from hf_tabqa.programs.spreadsheets import FUNCTIONS, SIGNS

MAX_FORMULA_LENGTH = 600

_PROGRAM = re.compile(r'"|[a-z_]+\(')
_ADDRESS = r"\$?([A-Z]{1,3})\$?(\d*)"
_RANGE = re.compile(rf"(?:'((?:[^']|'')+)'!|(\w+)!)?{_ADDRESS}(?::{_ADDRESS})?", re.IGNORECASE)
_LEAF = re.compile(
    rf'"[^"]*"|(?<![\w.])(?=[^-+*/^(),;<>]*[\d:])(?:{_RANGE.pattern})(?![\w(])|[\d.]+%?', re.IGNORECASE
)
_GROUPING = re.compile(r"(?<=\d),(?=\d{3}\b)|[$€£](?=\d)")
_SYMBOLS = str.maketrans({"−": "-", "×": "*", "÷": "/", "^": "**", ";": ","})
_AGGREGATES = {name: operator for operator, name in FUNCTIONS.items()} | {"COUNTA": "count", "ABS": "abs"}
_CRITERION = re.compile(r"(<>|[<>]?=?)(.+)")


def from_formula(text: str, question: Question, document: Document) -> Program:
    """`ProgramError` names what cannot be read."""
    if len(text) > MAX_FORMULA_LENGTH:
        raise ProgramError(f"the formula is longer than the limit of {MAX_FORMULA_LENGTH} characters")
    text = text.removeprefix("'")  # which keeps a spreadsheet from running it
    if _PROGRAM.match(text):
        program = parse(text, document)
    else:
        arithmetic = text[1:] if text.startswith("=") else _GROUPING.sub("", text)
        type_of(program := _Reader(document).read(arithmetic))
    return canonical(pointable(program, question))


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.leaves: list[str] = []

    def read(self, text: str) -> Program:
        """Addresses, numbers and texts are set aside, and what is left is Python's syntax."""
        self.leaves, numbers = [match[0] for match in _LEAF.finditer(text)], count()
        skeleton = _LEAF.sub(lambda _: str(next(numbers)), text).translate(_SYMBOLS).strip()
        try:
            return self.node(ast.parse(skeleton, mode="eval").body)
        except SyntaxError:
            raise ProgramError(f"cannot read the formula '{text}'") from None

    def node(self, node: ast.expr) -> Program:
        match node:
            case ast.BinOp(left, operator, right) if type(operator) in ARITHMETIC:
                return call(ARITHMETIC[type(operator)], self.node(left), self.node(right))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(at))) if self.leaves[at][0].isdigit():
                signed = parse(f"-{self.leaves[at]}", self.document)
                return signed if isinstance(signed, Operand) else call("negate", self.node(node.operand))
            case ast.UnaryOp(ast.USub(), inner):
                return call("negate", self.node(inner))
            case ast.Compare(left, [ast.Gt() | ast.Lt() as sign], [right]):
                return call(
                    "greater" if isinstance(sign, ast.Gt) else "less", self.node(left), self.node(right)
                )
            case ast.Call(ast.Name(name), arguments, []):
                return self.function(name.upper(), arguments)
            case ast.Constant(int()) if len(parts := self.parts(node)) == 1:
                return parts[0]
        raise ProgramError("the formula has a part that no program can express; give the answer alone")

    def function(self, name: str, arguments: list[ast.expr]) -> Program:
        plain_name, _, plural = name.partition("IF")
        if plain_name not in _AGGREGATES:
            raise ProgramError(f"{name} is not supported; give the answer alone")
        parts = [part for argument in arguments for part in self.parts(argument)]
        if plain_name == name:
            return Call(_AGGREGATES[name], tuple(parts))
        if len(parts) % 2 == 0:  # COUNTIF, and SUMIF on the tested cells themselves
            parts = [*parts[:1], *parts]
        elif not plural:
            parts = [parts[-1], *parts[:-1]]
        if len(parts) < 3:
            raise ProgramError(f"{name} lacks a condition")
        conditions = zip(parts[1::2], parts[2::2], strict=True)
        return call(_AGGREGATES[plain_name], reduce(_filtered, conditions, parts[0]))

    def parts(self, node: ast.expr) -> list[Program]:
        """A range is a whole row or column if it can be, and its cells if not."""
        if not isinstance(node, ast.Constant) or type(node.value) is not int:
            return [self.node(node)]
        if (leaf := self.leaves[node.value]).startswith('"'):
            return [whole(Fragment(leaf[1:-1], self.lines[0].place, ()))]
        if not (address := _RANGE.fullmatch(leaf)):
            return [parse(leaf, self.document)]
        cells = self.cells(address)
        named = set(cells)
        for line in self.lines if len(cells) > 1 else ():
            if {line.cells[at] for at in profile_of(line).counted} <= named <= set(line.cells):
                return [line]
        return [operands([cell])[0] if cell.is_number else whole(cell) for cell in cells]

    @cached_property
    def lines(self) -> list[Row | Column]:
        if not self.document.tables:
            raise ProgramError("the file has no table")
        tables = self.document.tables
        return [
            *(c for table in tables for c in table.all_columns),
            *(r for table in tables for r in table.rows),
        ]

    def cells(self, address: re.Match[str]) -> list[Cell]:
        quoted, bare, left, top, right, bottom = address.groups()
        sheet = (quoted or bare or "").replace("''", "'").casefold()
        columns = range(_column_number(left), _column_number(right or left) + 1)
        rows = range(int(top or 1), int(bottom or top or 10**9) + 1)
        found = [
            cell
            for line in self.lines
            if line.place.row is None and line.place.column in columns
            for cell in line.cells
            if cell.place.row in rows and sheet in ("", (cell.place.sheet or "").casefold())
        ]
        if not found or any(cell.place.sheet is None for cell in found):
            raise ProgramError(f"{address[0]} is no filled cell of a spreadsheet's table")
        if len({(cell.place.source, cell.place.sheet) for cell in found}) > 1:
            raise ProgramError(f"{address[0]} is in several sheets; name one, as in Sheet1!{address[0]}")
        return found


def _column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters.upper(), 0)


def _filtered(values: Program, condition: tuple[Program, Program]) -> Program:
    tested, criterion = condition
    if not isinstance(criterion, Excerpt) or not (match := _CRITERION.fullmatch(criterion.text)):
        return call("where_between", values, tested, criterion, criterion)
    if name := next((name for name, signs in SIGNS.items() if signs == [match[1]]), None):
        limit = parse(match[2])
        return call(name, values, tested, limit if isinstance(limit, Constant) else criterion)
    wanted = Excerpt(criterion.fragment, match.start(2), match.end(2))
    return call("where_not" if match[1] == "<>" else "where_equal", values, tested, wanted)
