"""Every operator's types, meaning and notation. The parser, grammar, executor and renderer all read this."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from hf_tabqa.documents.document import Operand
from hf_tabqa.programs import series
from hf_tabqa.programs.language import LEAF_TYPES, VALUES, Call, Excerpt, Program, ProgramError, Type

SUM, PRODUCT, POWER, ATOM = range(1, 5)  # how tightly a notation binds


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


def _aggregate(reduce: Callable[[list[float]], float]) -> Operator:
    return Operator(
        (Type.NUMBER | VALUES,), Type.NUMBER, lambda *s: reduce(series.numbers(*s)), variadic=True
    )


def _selection(apply: Callable[..., series.Series], *parameters: Type) -> Operator:
    return Operator((VALUES, *parameters), Type.SERIES, apply)


def _grouping(reduce: Callable[[list[float]], float]) -> Operator:
    return _selection(lambda values, key: series.grouped(values, key, reduce), Type.COLUMN | Type.EXCERPT)


def _extreme(*, highest: bool) -> Operator:
    return Operator((VALUES,), Type.TEXT, lambda values: series.ranked(values, 1, highest=highest)[0].label)


def _cells(*picked: Program) -> series.Series:
    operands = [node for node in picked if isinstance(node, Operand)]
    if len(operands) < len(picked):
        raise ProgramError("cells takes numbers from a table, not computed ones")
    return series.chosen(*operands)


def _span(first: Excerpt, last: Excerpt) -> str:
    if first.fragment is not last.fragment or last.end <= first.start:
        raise ProgramError("a span must run forwards within one passage or cell")
    return first.fragment.text[first.start : last.end]


def _count(*sources: Any) -> float:
    return float(sum(len(source if isinstance(source, list) else series.items(source)) for source in sources))


_NUMBER, _COLUMN, _EXCERPT = Type.NUMBER, Type.COLUMN, Type.EXCERPT

OPERATORS: dict[str, Operator] = {
    "add": _arithmetic(operator.add, "{0} + {1}", SUM, SUM, SUM),
    "subtract": _arithmetic(operator.sub, "{0} − {1}", SUM, SUM, PRODUCT),
    "multiply": _arithmetic(operator.mul, "{0} × {1}", PRODUCT, PRODUCT, PRODUCT),
    "divide": _arithmetic(operator.truediv, "{0} / {1}", PRODUCT, PRODUCT, POWER),
    "power": _arithmetic(math.pow, "{0} ^ {1}", POWER, ATOM, ATOM),
    "growth": _arithmetic(lambda new, old: (new - old) / old, "({0} − {1}) / {1}", PRODUCT, SUM, POWER),
    "abs": Operator((_NUMBER,), _NUMBER, abs, notation="|{0}|"),
    "negate": Operator((_NUMBER,), _NUMBER, operator.neg, notation="−{0}", binds=SUM, needs=(ATOM,)),
    "greater": _comparison(operator.gt, "{0} > {1}"),
    "less": _comparison(operator.lt, "{0} < {1}"),
    "sum": _aggregate(math.fsum),
    "mean": _aggregate(fmean),
    "min": _aggregate(min),
    "max": _aggregate(max),
    "count": Operator((VALUES | Type.LIST,), _NUMBER, _count),
    "argmax": _extreme(highest=True),
    "argmin": _extreme(highest=False),
    "cells": Operator((_NUMBER,), Type.SERIES, _cells, variadic=True, on_references=True),
    "top": _selection(lambda values, count: series.ranked(values, count, highest=True), _NUMBER),
    "bottom": _selection(lambda values, count: series.ranked(values, count, highest=False), _NUMBER),
    "labelled": _selection(lambda values, name: series.labelled(values, name.text), _EXCERPT),
    "where_equal": _selection(
        lambda v, c, name: series.where(v, c, series.holds(name.text)), _COLUMN, _EXCERPT
    ),
    "where_between": _selection(
        lambda v, c, low, high: series.where(v, c, series.within(low, high)), _COLUMN, _NUMBER, _NUMBER
    ),
    "where_above": _selection(
        lambda v, c, low: series.where(v, c, series.within(low, math.inf, strict=True)), _COLUMN, _NUMBER
    ),
    "where_below": _selection(
        lambda v, c, high: series.where(v, c, series.within(-math.inf, high, strict=True)), _COLUMN, _NUMBER
    ),
    "group_sum": _grouping(math.fsum),
    "group_mean": _grouping(fmean),
    "labels": Operator((VALUES,), Type.LIST, lambda values: [item.label for item in series.items(values)]),
    "values": Operator((VALUES,), Type.LIST, series.numbers),
    "span": Operator((_EXCERPT, _EXCERPT), Type.TEXT, _span),
    "list": Operator((_NUMBER | Type.TEXT | _EXCERPT,), Type.LIST, lambda *parts: list(parts), variadic=True),
    # States the scale of a result where the document does not: scaled(x, 1000) is "x thousand".
    "scaled": Operator((_NUMBER, _NUMBER), _NUMBER, lambda value, _: value),
}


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
