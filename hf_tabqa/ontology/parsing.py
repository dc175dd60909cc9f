"""One ontology file as RDF statements. The content decides the syntax, since `.owl` may hold any of them."""

import io
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

import numpy as np
from pyoxigraph import Quad, RdfFormat, parse

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_text
from hf_tabqa.ontology.owl_syntaxes import OPAQUE, OwlSyntax, to_rdf_xml
from hf_tabqa.ontology.xml_entities import expand_entities

MAX_NESTING = 200  # deeper, some parsers overflow their stack, and others take quadratic time
MAX_RDF_XML_NESTING = 5000  # some tools write each item of a list inside the one before

_BRACKETS = re.compile(rf"{OPAQUE}|([({{])|([)}}])", re.DOTALL)
_NO_TAGS = re.compile(rb"<!(?:--.*?-->|\[CDATA\[.*?\]\]>)", re.DOTALL)
_COMMENTS = r"(?:\s|[#!][^\n]*\n)*+"
_XML = re.compile(r"\s*<(?:[?!]|[\w:.-]+\s+[\w:]+\s*=)")
_OPENINGS: dict[str, RdfFormat | OwlSyntax] = {
    r"(?:\s|<\?.*?\?>|<!--.*?-->)*+<(?:\w+:)?Ontology\s(?![^>]*rdf:about)": "owx",
    rf"{_COMMENTS}(?:Prefix|Ontology)\s*\(": "ofn",
    rf"{_COMMENTS}(?:Prefix|Ontology):\s": "omn",
    rf"{_COMMENTS}(?:(?:format-version|data-version|ontology|date):\s|\[(?:Term|Typedef)\])": "obo",
    r"\s*(?:\{|\[\s*\{)": RdfFormat.JSON_LD,
}


def parse_file(path: Path) -> Iterator[Quad]:
    text, source = read_text(path), str(path)
    is_xml = _XML.match(text) is not None
    text = expand_entities(text, source) if is_xml else text
    known = (syntax for opening, syntax in _OPENINGS.items() if re.match(opening, text, re.DOTALL))
    syntax = next(known, RdfFormat.RDF_XML if is_xml else RdfFormat.TURTLE)
    limit = MAX_RDF_XML_NESTING if syntax == RdfFormat.RDF_XML else MAX_NESTING
    if syntax not in ("obo", RdfFormat.TURTLE) and (_tag_depth if is_xml else _depth)(text) > limit:
        raise TabQAError(f"{source}: expressions are nested deeper than the limit of {limit:,}")
    converted, base = isinstance(syntax, str), path.absolute().as_uri()
    if isinstance(syntax, str):
        text, syntax = to_rdf_xml(text, syntax, source), RdfFormat.RDF_XML
    try:
        # Lenient about characters in IRIs only: published ontologies are full of them.
        yield from parse(text, syntax, base_iri=base, rename_blank_nodes=True, lenient=True)
    except SyntaxError as error:
        line = "" if converted else f", line {error.lineno or _failing_line(text, syntax, base)}"
        raise TabQAError(f"{source}{line}: {' '.join(error.msg.split())}") from None


def _depth(text: str) -> int:
    return max(accumulate(bool(opens) - bool(closes) for opens, closes in _BRACKETS.findall(text)), default=0)


def _tag_depth(text: str) -> int:
    """Of well-formed XML."""
    content = np.frombuffer(_NO_TAGS.sub(b"", text.encode()), dtype=np.uint8)
    starts, ends = np.flatnonzero(content == ord("<")), np.flatnonzero(content == ord(">"))
    first, last = content[starts + 1], content[ends[ends.searchsorted(starts)] - 1]
    opens = (first != ord("?")) & (last != ord("/"))
    return int(np.where(first == ord("/"), -1, opens).cumsum().max())


def _failing_line(text: str, syntax: RdfFormat, base: str) -> int:
    """The RDF/XML parser names no line, so it is fed again, one line at a time."""
    lines = _LineByLine(text.encode())
    with suppress(SyntaxError):
        deque(parse(lines, syntax, base_iri=base, lenient=True), maxlen=0)
    return 1 + lines.getvalue().count(b"\n", 0, lines.tell() - 1)


class _LineByLine(io.BytesIO):
    def read(self, size: int | None = -1) -> bytes:
        return self.readline(size)
