"""One spelling for each computation, so that a model does not have to guess an annotator's habits."""

from hf_tabqa.documents.document import Operand
from hf_tabqa.programs.language import Call, Constant, Program, Type, call
from hf_tabqa.programs.operators import type_of


def canonical(program: Program) -> Program:
    """Chains of additions become `sum` or `mean`, relative changes `growth`, and ratios stay fractions."""
    match program := _rewrite(program):
        case Call("multiply", (Call("divide" | "growth" | "compound") as ratio, Constant(100))):
            return ratio
    return program


def _rewrite(node: Program) -> Program:
    if not isinstance(node, Call):
        return node
    node = Call(node.operator, tuple(map(_rewrite, node.arguments)))
    match node:
        case Call("add", arguments):
            return Call("sum", tuple(sorted((t for a in arguments for t in _terms(a)), key=_reading_order)))
        case Call("divide", (Call("sum", terms), Constant(count))) if count == len(terms) > 1:
            return Call("mean", terms)
        case Call("divide", (Call("subtract", (new, old)), base)) if old == base:
            return call("growth", new, old)
        case Call(
            "subtract", (Call("power", (Call("divide", pair), Call("divide", (Constant(1), n)))), Constant(1))
        ):
            return call("compound", *pair, n)
        case Call("subtract", (Call("divide", (new, old)), Constant(1))):
            return call("growth", new, old)
        case Call("divide", (Operand() as share, Constant(100))) if share.quantity.unit == "%":
            return share
        case Call("multiply", (Constant() as factor, other)) if not isinstance(other, Constant):
            return _rewrite(call("multiply", other, factor))
        case Call("multiply", (other, Constant(-1))):
            return call("negate", other)
    return node


def _terms(node: Program) -> tuple[Program, ...]:
    if isinstance(node, Call) and node.operator == "sum" and {*map(type_of, node.arguments)} == {Type.NUMBER}:
        return node.arguments
    return (node,)


def _reading_order(node: Program) -> tuple[int, ...]:
    if not isinstance(node, Operand):
        return (2,)
    place = node.fragment.place
    return place.table is None, place.passage or 0, place.row or 0, place.column or 0, node.quantity.start
