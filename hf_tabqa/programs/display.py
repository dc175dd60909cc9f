"""Results as people write them."""

import math
import re
from typing import Any

from hf_tabqa.documents.document import Cell, Operand
from hf_tabqa.documents.quantities import SCALE_NAMES
from hf_tabqa.programs.executor import Result
from hf_tabqa.programs.language import Call, Constant, Program, walk
from hf_tabqa.programs.units import Unit, unit_of

_WANTS_PERCENT = re.compile(
    r"%|percent|\b(?:(?:pro)?portion|(?<!per )share|fraction|margin|rate|return|growth|roi)\b", re.I
)
_WANTS_YEAR = re.compile(r"\b(?:which|what)(?: \w+){0,3} years?\b", re.IGNORECASE)
_LONE_YEAR = re.compile(r"\D*(?:\d\d?\D+)?(?<![-/–])((?:19|20)\d\d)(?![-/–]?\d)(?:\D|\(\d\))*")


def as_asked(result: Any, question: str) -> Any:
    """
    >>> as_asked("December 31, 2019", "In which year was it highest?")
    '2019'
    """
    if isinstance(result, list):
        return [as_asked(part, question) for part in result]
    year = (
        isinstance(result, str)
        and len(result) < 50
        and _WANTS_YEAR.search(question)
        and _LONE_YEAR.fullmatch(result)
    )
    return year[1] if year else result


def as_offered(result: Any, program: Program, question: str) -> Any:
    """For "Ana or Ben?" the answer is one of those, also where rows are first labelled by a date or an ID."""
    match program:
        case Call("argmax" | "argmin", (Call("cells", rivals),)) if (
            isinstance(result, str) and " or " in question
        ):
            cells = (own.fragment for own in rivals if isinstance(own, Operand))
            paths = [[header.text for header in cell.row_path] for cell in cells if isinstance(cell, Cell)]
            own, others = (
                [text for path in paths if (result in path) == is_own for text in path]
                for is_own in (True, False)
            )
            named = [
                text
                for text in own
                if text not in others and re.search(rf"\b{re.escape(text)}\b", question, re.I)
            ]
            return named[0] if named and result not in named else result
    return result


def display(result: Result, program: Program, question: str) -> str:
    """ "12.5%", "$1,204 million", "yes". The question decides whether a ratio is shown as a percentage."""
    if isinstance(result, bool):
        return "yes" if result else "no"
    if isinstance(result, str):
        return result
    if isinstance(result, list):
        if isinstance(program, Call) and program.operator == "breakdown":
            return "; ".join(f"{label}: {display(value, program, question)}" for label, value in result)
        shown = [display(*pair, question) for pair in parts(result, program)]
        return ("; " if any("," in part for part in shown) else ", ").join(shown) or "none"
    unit = shown_unit(result, program, question)
    if unit.kind in ("percent", "points"):
        in_points = isinstance(program, Call) and program.operator == "subtract"
        in_points = in_points and not any(isinstance(node, Constant) for node in walk(program))
        figure = 100 * result if unit.kind == "percent" else result
        return f"{_digits(figure)}{' percentage points' if in_points else '%'}"
    return f"{result:g}" if unit.kind == "year" else _amount(result, unit)


def parts(result: Any, program: Program) -> list[tuple[Any, Program]]:
    """Each item of a list, or the one value, with the program that tells its unit."""
    if not isinstance(result, list):
        return [(result, program)]
    if isinstance(program, Call) and program.operator == "list":
        return list(zip(result, program.arguments, strict=True))
    return [(part, program) for part in result]


def shown_unit(result: float, program: Program, question: str) -> Unit:
    unit = unit_of(program)
    # A table may mark only some rows with its currency, so a share can look like money per unit.
    is_share = (
        isinstance(program, Call) and program.operator == "divide" and abs(result) <= 1 and not unit.scale
    )
    is_ratio = unit.kind == "ratio" or (is_share and unit.kind == "amount")
    return Unit("percent") if is_ratio and _WANTS_PERCENT.search(question) else unit


def _amount(value: float, unit: Unit) -> str:
    scale = SCALE_NAMES.get(round(unit.scale or 1))
    digits = _digits(abs(value) * (1 if scale else unit.scale or 1), cents=bool(unit.currency) and not scale)
    currency = f"{unit.currency} " if unit.currency.isalpha() else unit.currency
    return f"{'−' if value < 0 else ''}{currency}{digits}{f' {scale}' if scale else ''}"


def _digits(value: float, *, cents: bool = False) -> str:
    """Two decimals, or as many as show three significant digits.

    >>> _digits(1204.0), _digits(-0.0012345), _digits(12.5), _digits(12.5, cents=True)
    ('1,204', '−0.00123', '12.5', '12.50')
    """
    value = round(value, 12) + 0
    decimals = max(2, 2 - math.floor(math.log10(abs(value) or 1)))
    whole, _, fraction = f"{value:,.{decimals}f}".replace("-", "−").rstrip("0").partition(".")
    return f"{whole}.{fraction.ljust(2 if cents else 1, '0')}" if fraction else whole
