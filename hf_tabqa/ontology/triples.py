"""The five views of an ontology, and their file format."""

import re
from collections.abc import Iterable
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

from hf_tabqa.files import write_text

_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})
_FORMULA = re.compile(r'(?![-+]?[\d.]+(?:[eE][-+]?\d+)?$)[-+=@"]')


class View(StrEnum):
    SUBCLASS = auto()
    TYPE = auto()
    CLASS_PROPERTY = auto()
    OBJECT = auto()
    DATA = auto()


VIEWS = tuple(View)


class Triple(NamedTuple):
    """Full IRIs, except that the tail in the data view is a literal's text."""

    view: View
    head: str
    relation: str
    tail: str


def write_triples(path: Path, triples: Iterable[Triple]) -> None:
    write_text(path, "".join("\t".join(map(_cell, triple)) + "\n" for triple in triples))


def _cell(text: str) -> str:
    r"""One line, which a spreadsheet does not take for a formula.

    >>> print(_cell("=A1\tB"), _cell("-5"))
    \=A1\tB -5
    """
    return ("\\" if _FORMULA.match(text) else "") + text.translate(_ESCAPES)
