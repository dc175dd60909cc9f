"""Checks XML and expands its entities, which the ontology parsers do in part or not at all."""

import re
from xml.parsers import expat

from hf_tabqa.errors import TabQAError

MAX_ENTITY_LENGTH = 2000

_REFERENCE = re.compile(r"(&[^\s&;#]+;)")
_XML_DECLARATION = re.compile(r"<\?xml[^>]*>")


def expand_entities(text: str, source: str) -> str:
    """The document without its prolog, with every line where it was. External entities are refused."""
    parser, entities = expat.ParserCreate("utf-8"), dict[str, str]()
    prolog_ends = [declaration.end() if (declaration := _XML_DECLARATION.match(text)) else 0]

    def expand(piece: str) -> str:
        parts = _REFERENCE.split(piece)
        parts[1::2] = map(entities.get, parts[1::2], parts[1::2])
        return "".join(parts)

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        where = f"{source}, line {parser.CurrentLineNumber}: the entity '{name}'"
        if value is None or is_parameter:
            raise TabQAError(f"{where} is an external or parameter entity; those are never read")
        if len(value) > MAX_ENTITY_LENGTH or len(value := expand(value)) > MAX_ENTITY_LENGTH:
            raise TabQAError(f"{where} is longer than the limit of {MAX_ENTITY_LENGTH:,} characters")
        entities.setdefault(f"&{name};", value)

    parser.EntityDeclHandler = declare
    parser.EndDoctypeDeclHandler = lambda: prolog_ends.append(parser.CurrentByteIndex + 1)
    content = text.encode()
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise TabQAError(f"{source}, line {error.lineno}: {expat.ErrorString(error.code)}") from None
    prolog, body = content[: prolog_ends[-1]], content[prolog_ends[-1] :].decode()
    return "\n" * prolog.count(b"\n") + (expand(body) if entities else body)
