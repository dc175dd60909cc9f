"""Runs programs."""

import math
from typing import Any, TypeAlias

from hf_tabqa.documents.document import Operand
from hf_tabqa.programs.language import ANSWER, Call, Constant, Excerpt, Program, ProgramError, Refusal
from hf_tabqa.programs.operators import OPERATORS, type_of

Result: TypeAlias = float | bool | str | list[Any]


def execute(program: Program) -> Result:
    """A program's result; `ProgramError` if it is ill-typed or has none, as on division by zero."""
    if (found := type_of(program)) not in ANSWER:
        raise ProgramError(f"a program of type {found.name} is not an answer")
    result = evaluate(program)
    return [_plain(part) for part in result] if isinstance(result, list) else _plain(result)


def evaluate(node: Program) -> Any:
    """The value of any well-typed node."""
    if isinstance(node, Operand | Constant):
        return float(node.value)
    if not isinstance(node, Call):
        return node
    spec = OPERATORS[node.operator]
    arguments = node.arguments if spec.on_references else [evaluate(argument) for argument in node.arguments]
    try:
        value = spec.apply(*arguments)
    except Refusal:
        raise
    except (ArithmeticError, ValueError) as error:
        raise ProgramError(f"{node.operator}: {error}") from None
    if isinstance(value, float) and not math.isfinite(value):
        raise ProgramError(f"{node.operator}: the result is too large")
    return value


def _plain(value: Any) -> Any:
    return value.text if isinstance(value, Excerpt) else value
