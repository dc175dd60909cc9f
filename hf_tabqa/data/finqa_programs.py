"""Translates between FinQA's step programs and ours."""

import re
from collections.abc import Sequence
from functools import reduce

from hf_tabqa.documents.document import Cell, Document, Line, Operand, Row, operands
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.canonical import canonical
from hf_tabqa.programs.executor import evaluate
from hf_tabqa.programs.language import CONSTANTS, Call, Constant, Program, ProgramError, Type, call
from hf_tabqa.programs.operators import type_of
from hf_tabqa.programs.rendering import literal
from hf_tabqa.programs.series import line_operands

Grid = Sequence[Sequence[str]]

_STEP = re.compile(r"\s*(\w+)\(([^()]*), ([^(),]*)\),?")
_BINARY = {name: name for name in ("add", "subtract", "multiply", "divide", "greater")} | {"exp": "power"}
_OVER_ROW = {"table_sum": "sum", "table_average": "mean", "table_max": "max", "table_min": "min"}
_FINQA_NAMES = {ours: theirs for theirs, ours in (_BINARY | _OVER_ROW).items()}


def split_steps(program: str) -> list[tuple[str, str, str]]:
    """
    >>> split_steps("subtract(5829, 5735), divide(#0, 5735)")
    [('subtract', '5829', '5735'), ('divide', '#0', '5735')]
    """
    if not program.strip() or _STEP.sub("", program).strip():
        raise ProgramError(f"not a FinQA program: '{program}'")
    return _STEP.findall(program)


def from_finqa(program: str, question: Question, document: Document, table: Grid) -> Program:
    """A gold program with each number bound to a place that holds it; `ProgramError` if one has none."""
    numbers = operands([*document.fragments(), question])
    results: list[Program] = []
    for name, first, second in split_steps(program):
        if name in _OVER_ROW:
            results.append(call(_OVER_ROW[name], _row(first, document, table)))
        elif name in _BINARY:
            # In these places a small constant is a count or a conversion, even if the page shows it too.
            scaling = name in ("multiply", "divide", "exp") or second == "const_1"
            pair = _argument(first, results, numbers, False), _argument(second, results, numbers, scaling)
            results.append(_percent_of_index(Call(_BINARY[name], pair)))
        else:
            raise ProgramError(f"unknown FinQA operator '{name}'")
    type_of(results[-1])
    return _mended_mean(canonical(results[-1]))


def _mended_mean(program: Program) -> Program:
    """Some annotators wrote the mean of n numbers as (a + b + … + n) / 2. A model must not learn that."""
    match program:
        case Call("divide", (Call("sum", (*terms, Constant(count))), Constant(2))) if count == len(terms):
            return call("mean", *terms)
    return program


def _percent_of_index(step: Call) -> Call:
    """In (x − 100) / 100, the divisor is the same base as the one subtracted."""
    match step:
        case Call("divide", (Call("subtract", (_, Operand() as base)) as change, Constant(value))):
            return call("divide", change, base) if base.value == value else step
    return step


def _row(label: str, document: Document, table: Grid) -> Row:
    numbers = [number for number, row in enumerate(table, start=1) if row and row[0] == label]
    rows = [row for found in document.tables for row in found.rows if [row.place.row] == numbers[-1:]]
    if not rows:
        raise ProgramError(f"no row is labelled '{label}'")
    return rows[0]


def _argument(text: str, results: list[Program], numbers: list[Operand], scaling: bool) -> Program:
    try:
        if text.startswith("#"):
            return results[int(text[1:])]
        figure = float(text.replace("const_m", "-").removeprefix("const_").removesuffix("%"))
    except (ValueError, IndexError):
        raise ProgramError(f"'{text}' is neither a number nor an earlier step") from None
    if text.startswith("const_"):
        # FinQA writes const_5 for every 5, also for one that the page states as an amount.
        stated = [o for o in numbers if o.value == figure and (o.unit or isinstance(o.fragment, Cell))]
        return stated[0] if stated and not scaling and figure > 0 else Constant(figure)
    return _bind(figure, text.endswith("%"), numbers)


def _bind(figure: float, percent: bool, numbers: list[Operand]) -> Program:
    value = figure / 100 if percent else figure
    alike = [o for o in numbers if abs(o.quantity.figure) == abs(figure) or abs(o.value) == abs(value)]
    if not alike:
        if value in CONSTANTS:
            return Constant(value)
        raise ProgramError(f"{figure:g} is not on the page")
    best = min(
        alike, key=lambda o: (abs(o.value) != abs(value), o.value * value < 0, o.fragment.place.table is None)
    )
    if best.value * value >= 0:
        return best
    return call("abs" if value > 0 else "negate", best)


def to_finqa(program: Program, table: Grid) -> list[str]:
    """The same computation as tokens of FinQA's submission format. Without a table, it names no rows."""
    writer = _Writer(table)
    if not (result := writer.argument(program)).startswith("#"):
        writer.step("add", result, "const_0")  # FinQA has no lookup
    return [*(token for name, *pair in writer.steps for token in (f"{name}(", *pair, ")")), "EOF"]


def _terms(node: Program) -> Sequence[Program]:
    if type_of(node) == Type.NUMBER:
        return [node]
    numbers = line_operands(values := evaluate(node))
    if not isinstance(node, Line) and [number.value for number in numbers] != values.values.tolist():
        raise ProgramError("FinQA's language cannot express this program")
    return numbers


class _Writer:
    def __init__(self, table: Grid) -> None:
        self.table = table
        self.steps: dict[tuple[str, str, str], int] = {}

    def step(self, name: str, first: str, second: str) -> str:
        return f"#{self.steps.setdefault((name, first, second), len(self.steps))}"

    def argument(self, node: Program) -> str:
        match node:
            case Operand() | Constant():
                return f"const_{node.value:.0f}" if node.value in CONSTANTS and node.value else literal(node)
            case Call("abs", (inner,)):
                return self.argument(call("negate", inner) if evaluate(inner) < 0 else inner)
            case Call("negate", (Operand() as inner,)):
                return literal(inner)[1:] if inner.value < 0 else f"-{literal(inner)}"
            case Call("negate", (inner,)):
                return self.step("multiply", self.argument(inner), "const_m1")
            case Call("growth", (new, old)):
                return self.argument(call("divide", call("subtract", new, old), old))
            case Call("compound", (new, old, periods)):
                root = call("power", call("divide", new, old), call("divide", Constant(1), periods))
                return self.argument(call("subtract", root, Constant(1)))
            case Call("sum" | "mean" | "min" | "max" as name, arguments):
                return self.aggregate(name, arguments)
            case Call(name, (first, second)) if name in _FINQA_NAMES:
                return self.step(_FINQA_NAMES[name], self.argument(first), self.argument(second))
        raise ProgramError("FinQA's language cannot express this program")

    def aggregate(self, name: str, arguments: tuple[Program, ...]) -> str:
        if len(arguments) == 1 and isinstance(row := arguments[0], Row) and (label := self.whole_row(row)):
            return self.step(_FINQA_NAMES[name], label, "none")
        terms = [term for node in arguments for term in _terms(node)]
        if name in ("min", "max"):
            return self.argument((min if name == "min" else max)(terms, key=evaluate))
        total = reduce(lambda left, right: self.step("add", left, right), map(self.argument, terms))
        return total if name == "sum" else self.step("divide", total, f"const_{len(terms)}")

    def whole_row(self, row: Row) -> str | None:
        """The row's label, if FinQA's table operators would read from it the numbers that we do."""
        if not self.table:
            return None
        label, *texts = self.table[(row.place.row or 0) - 1]
        numbers = line_operands(row)
        plain = len(numbers) == len(texts) and all(o.text[0] not in "(—" and o.value for o in numbers)
        unique = [other[0] for other in self.table if other].count(label) == 1
        return label if plain and unique and not re.search(r"[()|#]", label) else None
