"""The currency and scale of a program's result, and conversions where its operands' scales differ."""

from dataclasses import dataclass, replace
from typing import Literal

from hf_tabqa.documents.document import Cell, Line, Operand, Passage
from hf_tabqa.documents.profiles import profile_of
from hf_tabqa.programs.executor import evaluate
from hf_tabqa.programs.language import Call, Constant, Program, Type, call
from hf_tabqa.programs.operators import THRESHOLDS, type_of

_LIKE_WITH_LIKE = {"add", "subtract", "sum", "mean", "median", "min", "max", "growth", "greater", "less"}
_CONVERSIONS = {10**3, 10**6, 10**9}
_IN_FULL = 100_000  # a sum of money this large in running text is written out, not in thousands


@dataclass(frozen=True, slots=True)
class Unit:
    """A "ratio" may be shown as a percentage or a multiple. `scale` is None where none is stated.

    A "percent" is a fraction; "points" are the bare figures under a header such as "Margin (%)".
    """

    kind: Literal["amount", "percent", "points", "ratio", "year"] = "amount"
    currency: str = ""
    scale: float | None = None


def unit_of(node: Program) -> Unit:
    match node:
        case Operand():
            return _operand_unit(node)
        case Line():
            unit = _common([_operand_unit(operand) for operand in profile_of(node).samples])
            return replace(unit, scale=profile_of(node).scale or unit.scale)
        case Call("sums_across" | "means_across", (Line() as line,)) if sample := line.axis.sample:
            return _operand_unit(Operand(sample, sample.quantities[0]))
        case Call("growth" | "growths" | "compound", _):
            return Unit("percent")
        case Call("count" | "group_count" | "power", _):
            return Unit()
        case Call("scaled", (inner, scale)):
            return replace(unit_of(inner), scale=evaluate(scale))
        case Call("multiply" | "products", (left, right)):
            return _product(left, right)
        case Call("divide" | "ratios", (left, right)):
            return _quotient(left, right)
        case Call(name, arguments):
            shared = arguments if name in _LIKE_WITH_LIKE | {"cells", "differences"} else arguments[:1]
            unit = _common([unit_of(argument) for argument in shared if not isinstance(argument, Constant)])
            return Unit() if unit.kind == "year" and name == "subtract" else unit
    return Unit()


def aligned(program: Program) -> Program:
    """The program with the conversions it lacks: $1.2 billion + $300 million is 1.2 × 1,000 + 300."""
    program = _aligned(program)
    if isinstance(program, Call) and program.operator == "divide":
        unit = unit_of(program)
        if unit.kind == "ratio" and unit.scale:
            return Call("divide", _in_one_scale(program.arguments))
    return program


def _aligned(node: Program) -> Program:
    if not isinstance(node, Call):
        return node
    arguments = tuple(map(_aligned, node.arguments))
    if node.operator in THRESHOLDS:
        values, tested, *limits = arguments
        return call(node.operator, values, tested, *(_in_unit(limit, unit_of(tested)) for limit in limits))
    if node.operator == "compound":
        return call("compound", *_in_one_scale(arguments[:2]), arguments[2])
    comparable = node.operator in _LIKE_WITH_LIKE and all(type_of(a) == Type.NUMBER for a in arguments)
    return Call(node.operator, _in_one_scale(arguments) if comparable else arguments)


def _in_unit(limit: Program, tested: Unit) -> Program:
    """ "Over $2 million" is 2,000 in a table of thousands, and "over 5%" is 5 under "Margin (%)"."""
    own, factor = unit_of(limit), 1.0
    if own.kind == "percent" and tested.kind in ("amount", "points"):
        factor = 100
    elif own.kind == "amount" and tested.kind == "percent" and abs(evaluate(limit)) >= 1:
        factor = 0.01
    elif own.scale:
        factor = own.scale / (tested.scale or 1)
    if factor == 1:
        return limit
    return (
        call("multiply", limit, Constant(factor))
        if factor > 1
        else call("divide", limit, Constant(round(1 / factor)))
    )


def _in_one_scale(terms: tuple[Program, ...]) -> tuple[Program, ...]:
    scales = [unit.scale if unit.kind == "amount" else None for unit in map(unit_of, terms)]
    smallest = min(filter(None, scales), default=1)
    factors = [round((scale or smallest) / smallest) for scale in scales]
    pairs = zip(terms, factors, strict=True)
    return tuple(term if factor == 1 else call("multiply", term, Constant(factor)) for term, factor in pairs)


def _operand_unit(operand: Operand) -> Unit:
    if operand.unit == "%" or operand.quantity.is_year:
        return Unit("year" if operand.quantity.is_year else "percent")
    if isinstance(operand.fragment, Cell) and operand.fragment.in_percent:
        return Unit("points")
    in_full = isinstance(operand.fragment, Passage) and operand.unit and abs(operand.value) >= _IN_FULL
    return Unit("amount", operand.unit, operand.scale if operand.scale > 1 or in_full else None)


def _common(units: list[Unit]) -> Unit:
    """What the units agree on. One that says nothing agrees with any."""
    kinds = {unit.kind for unit in units}
    currencies, scales = {unit.currency for unit in units} - {""}, {unit.scale for unit in units} - {None}
    return Unit(
        kinds.pop() if len(kinds) == 1 else "percent" if kinds == {"percent", "ratio"} else "amount",
        currencies.pop() if len(currencies) == 1 else "",
        scales.pop() if len(scales) == 1 else None,
    )


def _product(left: Program, right: Program) -> Unit:
    first, second = unit_of(left), unit_of(right)
    if isinstance(left, Constant) or isinstance(right, Constant):
        unit, factor = (first, right) if isinstance(right, Constant) else (second, left)
        if factor == Constant(100) and unit.kind != "amount":
            return Unit()
        converts = unit.scale and evaluate(factor) in _CONVERSIONS
        return replace(unit, scale=unit.scale / evaluate(factor)) if converts else unit
    if "points" in (first.kind, second.kind):
        return Unit()
    if first.kind != "amount" or second.kind != "amount":
        return first if first.kind == "amount" else second
    scale = (first.scale or 1) * (second.scale or 1) if first.scale or second.scale else None
    return Unit("amount", first.currency or second.currency, scale)


def _quotient(left: Program, right: Program) -> Unit:
    first, second = unit_of(left), unit_of(right)
    if isinstance(right, Constant):
        if right.value == 100:
            return Unit("percent")
        return (
            replace(first, scale=first.scale * right.value)
            if first.scale and right.value in _CONVERSIONS
            else first
        )
    if first.kind == "amount" and second.kind != "amount":
        return first
    scale = first.scale / second.scale if first.scale and second.scale else None
    if first.currency and not second.currency:
        return Unit("amount", first.currency, scale or first.scale)
    if second.currency and not first.currency and first.scale and not second.scale:
        return Unit("amount", "", first.scale)
    return Unit("ratio", "", scale)
