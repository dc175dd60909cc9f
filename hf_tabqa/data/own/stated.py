"""Whether a result is the answer that someone wrote down, in their own rounding and spelling."""

import re
from typing import Any

from hf_tabqa.data.searching import plain
from hf_tabqa.documents.quantities import parse_number

_DECIMALS = re.compile(r"\.(\d+)")


def gives(result: Any, stated: Any) -> bool:
    """
    >>> gives(0.12345, "12.3%"), gives(1204.0, "$1,204 million"), gives(["Tea", "Milk"], "milk; tea")
    (True, True, True)
    >>> gives(0.12345, "12.4%"), gives(0.4, 0)
    (False, False)
    """
    if isinstance(result, list):
        parts = stated if isinstance(stated, list) else re.split(r"; ?|, | and ", str(stated))
        return len(parts) == len(result) and all(any(gives(r, part) for r in result) for part in parts)
    if result is None or isinstance(stated, list | dict):
        return False
    if isinstance(result, bool):
        return plain(str(stated)) in (("yes", "true") if result else ("no", "false"))
    if isinstance(result, str):
        return plain(result) == plain(stated)
    text = f"{stated:.12f}".rstrip("0").rstrip(".") if isinstance(stated, float) else str(stated)
    if (number := parse_number(text)) is None:
        return False
    decimals = max(map(len, _DECIMALS.findall(text)), default=0)
    # A whole number is exact, unless it is a percentage or large enough to have been rounded.
    is_rounded = decimals or number.unit == "%" or abs(number.figure) >= 100
    slack = 0.5001 * 10**-decimals if is_rounded else 1e-9
    factors = (100, 1) if number.unit == "%" else (1, 1 / number.scale)
    return any(abs(result * factor - number.figure) <= slack for factor in factors)
