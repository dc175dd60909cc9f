"""Every operator's types, meaning and notation. The parser, grammar, executor and renderer all read this."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from hf_tabqa.documents.document import Operand
from hf_tabqa.programs import filters, grouping, series
from hf_tabqa.programs.language import (
    LEAF_TYPES,
    LINE,
    VALUES,
    Call,
    Excerpt,
    Program,
    ProgramError,
    Refusal,
    Type,
)

SUM, PRODUCT, POWER, ATOM = range(1, 5)  # how tightly a notation binds
_QUOTED_REST = re.compile(r'[^"“”]{0,60}?(?=[.,]?["”])')


@dataclass(frozen=True, slots=True)
class Operator:
    """
    With `variadic`, the last parameter repeats. With `on_references`, `apply` receives the pieces of the
    document and not their values. `notation` is a format string; argument i is bracketed if it binds less
    tightly than `needs[i]`.
    """

    parameters: tuple[Type, ...]
    result: Type
    apply: Callable[..., Any]
    variadic: bool = False
    on_references: bool = False
    notation: str = ""
    binds: int = ATOM
    needs: tuple[int, ...] = ()


def _arithmetic(apply: Callable[[float, float], float], notation: str, binds: int, *needs: int) -> Operator:
    return Operator(
        (Type.NUMBER, Type.NUMBER), Type.NUMBER, apply, notation=notation, binds=binds, needs=needs
    )


def _comparison(apply: Callable[[float, float], bool], notation: str) -> Operator:
    return Operator((Type.NUMBER, Type.NUMBER), Type.BOOLEAN, apply, notation=notation, binds=0)


def _aggregate(reduce: Callable[[np.ndarray], Any]) -> Operator:
    return Operator(
        (Type.NUMBER | VALUES,), Type.NUMBER, lambda *s: float(reduce(series.numbers(*s))), variadic=True
    )


def _selection(apply: Callable[..., series.Series], *parameters: Type) -> Operator:
    return Operator((VALUES, *parameters), Type.SERIES, apply)


def _threshold(passes: Callable[[np.ndarray, float], np.ndarray]) -> Operator:
    return _selection(
        lambda values, line, limit: filters.where_number(values, line, lambda x: passes(x, limit)),
        LINE,
        Type.NUMBER,
    )


def _pairing(combine: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Operator:
    return _selection(partial(series.paired, combine=combine), LINE)


def _grouping(how: str) -> Operator:
    return _selection(partial(grouping.grouped, how=how), Type.COLUMN | Type.KEY | Type.EXCERPT)


def _growth(new: Any, old: Any) -> Any:
    return (new - old) / old


def _refuse() -> None:
    raise Refusal("the document does not seem to hold what is asked")


def _breakdown(values: series.Values) -> list[list[str | float]]:
    found = series.valued(values)
    return [list(pair) for pair in zip(series.labels(found), found.values.tolist(), strict=True)]


def _cells(*picked: Program) -> series.Series:
    operands = [node for node in picked if isinstance(node, Operand)]
    if len(operands) < len(picked):
        raise ProgramError("cells takes numbers from a table, not computed ones")
    return series.chosen(*operands)


def _span(first: Excerpt, last: Excerpt) -> str:
    if first.fragment is not last.fragment or last.end <= first.start:
        raise ProgramError("a span must run forwards within one passage or cell")
    text = first.fragment.text
    # A span that opens a quoted name runs to its end.
    rest = _QUOTED_REST.match(text, last.end) if text.endswith(('"', "“"), 0, first.start) else None
    is_open = rest and not any(mark in text[first.start : last.end] for mark in '"”')
    return text[first.start : rest.end() if rest and is_open else last.end]


def _count(source: Any) -> float:
    return float(len(source if isinstance(source, list) else series.as_series(source).values))


_NUMBER, _COLUMN, _EXCERPT = Type.NUMBER, Type.COLUMN, Type.EXCERPT

PAIRINGS = {
    "differences": operator.sub,
    "growths": _growth,
    "ratios": operator.truediv,
    "products": operator.mul,
}

OPERATORS: dict[str, Operator] = {
    "add": _arithmetic(operator.add, "{0} + {1}", SUM, SUM, SUM),
    "subtract": _arithmetic(operator.sub, "{0} − {1}", SUM, SUM, PRODUCT),
    "multiply": _arithmetic(operator.mul, "{0} × {1}", PRODUCT, PRODUCT, PRODUCT),
    "divide": _arithmetic(operator.truediv, "{0} / {1}", PRODUCT, PRODUCT, POWER),
    "power": _arithmetic(math.pow, "{0} ^ {1}", POWER, ATOM, ATOM),
    "growth": _arithmetic(_growth, "({0} − {1}) / {1}", PRODUCT, SUM, POWER),
    "abs": Operator((_NUMBER,), _NUMBER, abs, notation="|{0}|"),
    "negate": Operator((_NUMBER,), _NUMBER, operator.neg, notation="−{0}", binds=SUM, needs=(ATOM,)),
    "greater": _comparison(operator.gt, "{0} > {1}"),
    "less": _comparison(operator.lt, "{0} < {1}"),
    "compound": Operator(
        (_NUMBER, _NUMBER, _NUMBER),
        _NUMBER,
        lambda new, old, periods: math.pow(new / old, 1 / periods) - 1,
        notation="({0} / {1}) ^ (1 / {2}) − 1",
        binds=SUM,
        needs=(PRODUCT, POWER, POWER),
    ),
    "sum": _aggregate(lambda values: math.fsum(values.tolist())),
    "mean": _aggregate(lambda values: fmean(values.tolist())),
    "median": _aggregate(np.median),
    "min": _aggregate(np.min),
    "max": _aggregate(np.max),
    "count": Operator((VALUES | Type.LIST,), _NUMBER, _count),
    "argmax": Operator((VALUES,), Type.TEXT, partial(series.extreme, highest=True)),
    "argmin": Operator((VALUES,), Type.TEXT, partial(series.extreme, highest=False)),
    "cells": Operator((_NUMBER,), Type.SERIES, _cells, variadic=True, on_references=True),
    "top": _selection(partial(series.ranked, highest=True), _NUMBER),
    "bottom": _selection(partial(series.ranked, highest=False), _NUMBER),
    "named_by": _selection(series.named_by, _COLUMN),
    **{name: _pairing(combine) for name, combine in PAIRINGS.items()},
    "sums_across": Operator((LINE,), Type.SERIES, partial(series.across, mean=False)),
    "means_across": Operator((LINE,), Type.SERIES, partial(series.across, mean=True)),
    "positive": _selection(partial(series.signed, sign=1)),
    "negative": _selection(partial(series.signed, sign=-1)),
    "labelled": _selection(filters.labelled, _EXCERPT),
    "where_equal": _selection(filters.where_equal, _COLUMN, _EXCERPT),
    "where_either": _selection(filters.where_equal, _COLUMN, _EXCERPT, _EXCERPT),
    "where_not": _selection(partial(filters.where_equal, keep=False), _COLUMN, _EXCERPT),
    "where_between": _selection(
        lambda v, line, low, high: filters.where_number(v, line, lambda x: (low <= x) & (x <= high)),
        LINE,
        _NUMBER,
        _NUMBER,
    ),
    "where_above": _threshold(operator.gt),
    "where_below": _threshold(operator.lt),
    "where_at_least": _threshold(operator.ge),
    "where_at_most": _threshold(operator.le),
    "during": _selection(filters.during, LINE, _EXCERPT),
    **{f"group_{how}": _grouping(how) for how in ("sum", "mean", "min", "max", "count")},
    **{
        name: Operator((_COLUMN,), Type.KEY, partial(grouping.by_time, months=months))
        for name, months in (("months", 1), ("quarters", 3), ("years", 12))
    },
    "labels": Operator((VALUES,), Type.LIST, series.labels),
    "values": Operator((VALUES,), Type.LIST, lambda values: series.numbers(values).tolist()),
    "distinct": Operator((VALUES,), Type.LIST, grouping.distinct),
    "breakdown": Operator((VALUES,), Type.LIST, _breakdown),
    "span": Operator((_EXCERPT, _EXCERPT), Type.TEXT, _span),
    "list": Operator((_NUMBER | Type.TEXT | _EXCERPT,), Type.LIST, lambda *parts: list(parts), variadic=True),
    # States the scale of a result where the document does not: scaled(x, 1000) is "x thousand".
    "scaled": Operator((_NUMBER, _NUMBER), _NUMBER, lambda value, _: value),
    "unanswerable": Operator((), Type.NOTHING, _refuse),
}


THRESHOLDS = ("where_above", "where_below", "where_at_least", "where_at_most", "where_between")
CATEGORY_FILTERS = ("where_equal", "where_either", "where_not")


def type_of(program: Program) -> Type:
    """The type of a program; `ProgramError` if any call in it is ill-typed."""
    if not isinstance(program, Call):
        return LEAF_TYPES[type(program)]
    if program.operator not in OPERATORS:
        raise ProgramError(f"unknown operator '{program.operator}'")
    spec, given = OPERATORS[program.operator], len(program.arguments)
    if given < len(spec.parameters) or (given > len(spec.parameters) and not spec.variadic):
        raise ProgramError(f"{program.operator} takes {len(spec.parameters)} argument(s), not {given}")
    for index, argument in enumerate(program.arguments):
        found = type_of(argument)
        if found not in spec.parameters[min(index, len(spec.parameters) - 1)]:
            raise ProgramError(f"argument {index + 1} of {program.operator} cannot be of type {found.name}")
    return spec.result
