"""Programs as text: `source` can be parsed back, `formula` is for people."""

import json

from hf_tabqa.documents.document import Line, Operand, Row
from hf_tabqa.programs.language import Call, Constant, Excerpt, Program, Type
from hf_tabqa.programs.operators import ATOM, OPERATORS, PRODUCT, SUM, Operator, type_of


def source(program: Program) -> str:
    """`growth(5829, 5735)`"""
    if isinstance(program, Call):
        return f"{program.operator}({', '.join(map(source, program.arguments))})"
    if isinstance(program, Operand | Constant):
        return literal(program)
    if isinstance(program, Excerpt):
        return _quoted(program.text)
    return f"{'row' if isinstance(program, Row) else 'column'}({_quoted(program.label)})"


def literal(number: Operand | Constant, grouping: str = "") -> str:
    if isinstance(number, Constant):
        return f"{number.value + 0:{grouping}.15g}"
    return f"{number.quantity.figure + 0:{grouping}.15g}{'%' if number.quantity.unit == '%' else ''}"


def formula(program: Program) -> str:
    """`(5,829 − 5,735) / 5,735`"""
    return _formula(program)[0]


def _formula(node: Program) -> tuple[str, int]:
    """The text, and how tightly it binds."""
    if isinstance(node, Operand | Constant):
        is_year = isinstance(node, Operand) and node.quantity.is_year
        return literal(node, "" if is_year else ",").replace("-", "−"), SUM if node.value < 0 else ATOM
    if isinstance(node, Line | Excerpt):
        return source(node), ATOM
    spec, parts = OPERATORS[node.operator], [_formula(argument) for argument in node.arguments]
    if (
        node.operator in ("sum", "mean")
        and len(parts) > 1
        and {*map(type_of, node.arguments)} == {Type.NUMBER}
    ):
        total = " + ".join(_bracketed(part, PRODUCT if index else SUM) for index, part in enumerate(parts))
        return (total, SUM) if node.operator == "sum" else (f"({total}) / {len(parts)}", PRODUCT)
    if not spec.notation:
        return f"{node.operator}({'; '.join(text for text, _ in parts)})", ATOM
    return notated(spec, spec.notation, parts)


def notated(spec: Operator, notation: str, parts: list[tuple[str, int]]) -> tuple[str, int]:
    return notation.format(*map(_bracketed, parts, spec.needs or (0,) * len(parts))), spec.binds


def _bracketed(part: tuple[str, int], needs: int) -> str:
    return f"({part[0]})" if part[1] < needs else part[0]


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
