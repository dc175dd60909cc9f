"""Results as people write them."""

import math
import re

from hf_tabqa.documents.quantities import SCALE_NAMES
from hf_tabqa.programs.executor import Result
from hf_tabqa.programs.language import Call, Constant, Program, walk
from hf_tabqa.programs.units import Unit, unit_of

_WANTS_PERCENT = re.compile(
    r"%|percent|\b(?:(?:pro)?portion|(?<!per )share|fraction|margin|rate|return|growth|roi)\b", re.I
)


def display(result: Result, program: Program, question: str) -> str:
    """ "12.5%", "$1,204 million", "yes". The question decides whether a ratio is shown as a percentage."""
    if isinstance(result, bool):
        return "yes" if result else "no"
    if isinstance(result, str):
        return result
    if isinstance(result, list):
        return ", ".join(part if isinstance(part, str) else _digits(part) for part in result)
    unit = unit_of(program)
    asked_percent = _WANTS_PERCENT.search(question) is not None
    # A table may mark only some rows with its currency, so a share can look like money per unit.
    is_share = (
        isinstance(program, Call) and program.operator == "divide" and abs(result) <= 1 and not unit.scale
    )
    if unit.kind == "percent" or (asked_percent and (unit.kind == "ratio" or is_share)):
        in_points = unit.kind != "amount" and isinstance(program, Call) and program.operator == "subtract"
        in_points = in_points and not any(isinstance(node, Constant) for node in walk(program))
        return f"{_digits(100 * result)}{' percentage points' if in_points else '%'}"
    return f"{result:g}" if unit.kind == "year" else _amount(result, unit)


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
