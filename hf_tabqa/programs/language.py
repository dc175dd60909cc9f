"""Programs are typed expression trees whose leaves are pieces of the document."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto
from typing import TypeAlias

from hf_tabqa.documents.document import Column, Fragment, Operand, Row
from hf_tabqa.errors import TabQAError


class ProgramError(TabQAError):
    """A program is malformed, ill-typed, or has no result on this document."""


class Refusal(ProgramError):
    """The document cannot answer a program that fits its question. The next best would be a guess."""


class Type(Flag):
    """What an expression gives. A union says what an argument accepts."""

    NUMBER = auto()
    BOOLEAN = auto()
    TEXT = auto()  # computed text: a label, or a span
    EXCERPT = auto()  # a header, a text cell or a word, pointed at
    ROW = auto()
    COLUMN = auto()
    SERIES = auto()  # labelled values computed from lines
    LIST = auto()
    KEY = auto()  # what to group by, computed from a line
    NOTHING = auto()


LINE = Type.ROW | Type.COLUMN
VALUES = LINE | Type.SERIES
ANSWER = Type.NUMBER | Type.BOOLEAN | Type.TEXT | Type.EXCERPT | Type.LIST | Type.NOTHING

CONSTANTS = (*range(11), 12, 100, 365, 1000, 10_000, 100_000, 1_000_000, 1_000_000_000)
"""The numbers that a model may write without finding them in the document."""


@dataclass(frozen=True, slots=True)
class Constant:
    value: float


@dataclass(frozen=True, slots=True)
class Excerpt:
    """`fragment.text[start:end]`."""

    fragment: Fragment
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.fragment.text[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Call:
    operator: str
    arguments: tuple["Program", ...]


Reference: TypeAlias = Operand | Excerpt | Row | Column
Program: TypeAlias = Call | Constant | Reference

LEAF_TYPES: dict[type, Type] = {
    Constant: Type.NUMBER,
    Operand: Type.NUMBER,
    Excerpt: Type.EXCERPT,
    Row: Type.ROW,
    Column: Type.COLUMN,
}


UNANSWERABLE = Call("unanswerable", ())


def call(operator: str, *arguments: Program) -> Call:
    return Call(operator, arguments)


def whole(fragment: Fragment) -> Excerpt:
    return Excerpt(fragment, 0, len(fragment.text))


def walk(program: Program) -> Iterator[Program]:
    """Every node, each before its arguments."""
    yield program
    if isinstance(program, Call):
        for argument in program.arguments:
            yield from walk(argument)


def references(program: Program) -> list[Reference]:
    """The distinct pieces of the document that a program uses, in order of use."""
    return list(dict.fromkeys(node for node in walk(program) if not isinstance(node, Call | Constant)))
