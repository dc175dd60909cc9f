"""How FinQA's official scorer runs and compares programs, quirks included. Users' answers never pass here."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import sympy

Grid = Sequence[Sequence[str]]

MAX_STEPS = 100  # the longest gold program has 6

_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "exp": operator.pow,
    "greater": operator.gt,
}
_OVER_ROW: dict[str, Callable[[list[float]], float]] = {
    "table_sum": sum,
    "table_average": lambda numbers: sum(numbers) / len(numbers),
    "table_max": max,
    "table_min": min,
}
_INVALID = (ArithmeticError, LookupError, TypeError, ValueError)


class _Step(NamedTuple):
    name: str
    first: str
    second: str


def judge(tokens: Sequence[str] | None, gold: Mapping[str, Any]) -> dict[str, float]:
    equivalent = same_program(tokenize(gold["program"]), tokens or ())
    return judge_execution(tokens, gold) | {"program_accuracy": float(equivalent)}


def judge_execution(tokens: Sequence[str] | None, gold: Mapping[str, Any]) -> dict[str, float]:
    answer = gold["answer"] if gold["answer"] in ("yes", "no") else float(gold["answer"])
    return {"execution_accuracy": float(run(tokens or (), gold["table"]) == answer)}


def tokenize(program: str) -> list[str]:
    """
    >>> tokenize("subtract(5, 4), divide(#0, 4)")
    ['subtract(', '5', '4', ')', 'divide(', '#0', '4', ')', 'EOF']
    """
    pieces = program.replace("(", "(, ").replace(")", ", ), ").split(", ")
    return [*filter(None, pieces), "EOF"]


def run(tokens: Sequence[str], table: Grid) -> float | str | None:
    """A number rounded to five places, "yes" or "no"; None for an invalid program."""
    results: list[Any] = []
    try:
        for name, first, second in _steps(tokens):
            if name in _OVER_ROW:
                cells = {row[0]: row[1:] for row in table}[first]
                results.append(
                    _OVER_ROW[name]([_number(cell.replace("$", "").split("(")[0]) for cell in cells])
                )
            else:
                pair = (_earlier(text, results) if "#" in text else _number(text) for text in (first, second))
                result = _BINARY[name](*pair)
                results.append(("yes" if result else "no") if name == "greater" else result)
        return results[-1] if results[-1] in ("yes", "no") else round(results[-1], 5)
    except _INVALID:
        return None


def same_program(gold: Sequence[str], predicted: Sequence[str]) -> bool:
    """Symbolic equivalence. Literals are matched by their spelling, so `100` is not `const_100`."""
    try:
        leaves = [leaf for at, step in enumerate(_steps(gold)) for leaf in _leaves(step, at)]
        symbols = {leaf: sympy.Symbol(f"a{number}") for number, leaf in enumerate(dict.fromkeys(leaves))}
        expected, found = _expression(gold, symbols), _expression(predicted, symbols)
        return bool(expected == found or sympy.simplify(expected) == sympy.simplify(found))
    except _INVALID:
        return False


def _steps(tokens: Sequence[str]) -> list[_Step]:
    """The last token is dropped unseen, and so is a last step that is not closed."""
    steps: list[_Step] = []
    for start in range(0, len(tokens) - 1, 4):
        opening, *rest = tokens[start : min(start + 4, len(tokens) - 1)]
        name = opening.removesuffix("(")
        if name == opening or name not in _BINARY | _OVER_ROW or len(steps) == MAX_STEPS:
            raise ValueError(opening)
        if len(rest) == 3:
            if rest[2] != ")" or any(bracket in text for text in rest[:2] for bracket in "()"):
                raise ValueError(rest)
            steps.append(_Step(name, rest[0].strip(), rest[1].strip()))
    return steps


def _number(text: str) -> float:
    text = text.replace(",", "")
    if "%" in text:
        return float(text.replace("%", "")) / 100
    return -1.0 if text == "const_m1" else float(text.replace("const_", ""))


def _earlier(reference: str, results: list[Any]) -> Any:
    return dict(enumerate(results))[int(reference.replace("#", ""))]


def _leaves(step: _Step, position: int) -> list[object]:
    """A table step is one unknown, and a different one when it comes first."""
    if step.name in _OVER_ROW:
        return [(step, position == 0)]
    return [text for text in (step.first, step.second) if "#" not in text]


def _expression(tokens: Sequence[str], symbols: dict[object, sympy.Symbol]) -> Any:
    results: list[Any] = []
    for position, step in enumerate(_steps(tokens)):
        if step.name in _OVER_ROW:
            results.append(symbols[_leaves(step, position)[0]])
        else:
            pair = (_earlier(text, results) if "#" in text else symbols[text] for text in step[1:])
            results.append(_BINARY[step.name](*pair))
    return results[-1]
