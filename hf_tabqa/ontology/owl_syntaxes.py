"""OWL/XML, functional syntax, Manchester syntax and OBO, converted to RDF/XML by py-horned-owl."""

import re
from typing import Literal
from urllib.parse import urljoin

from hf_tabqa.errors import TabQAError
from hf_tabqa.ontology.vocabulary import OWL, PREFIXES

OwlSyntax = Literal["owx", "ofn", "omn", "obo"]

OPAQUE = r'"(?:[^"\\]|\\.)*"|<[^<>\s]*>|#[^\n]*'  # strings, IRIs and comments
_BARE_CARDINALITY = re.compile(rf"{OPAQUE}|(\b(?:min|max|exactly)\s+\d+)(?=\s+(?:and|or)\s)", re.DOTALL)
_BARE_DATATYPE = re.compile(rf"{OPAQUE}|(?<![\w:.-])(integer|decimal|float|string)(?![\w:.-])", re.DOTALL)
_BASE = re.compile(r"""xml:base\s*=\s*["']([^"']+)""")
_RELATIVE_IRI = re.compile(r"""(\sIRI\s*=\s*"|<IRI>)(?![A-Za-z][\w+.-]*:)([^"<]+)""")
_PREFIX_FORMS = {"ofn": "Prefix({}:=<{}>) ", "omn": "Prefix: {}: <{}> "}


def to_rdf_xml(text: str, syntax: OwlSyntax, source: str) -> str:
    try:
        import pyhornedowl
    except ImportError:
        raise TabQAError(f"{source}: this syntax needs an extra, as in: pip install '.[owl]'") from None
    text = _spelled_out(text, syntax)
    try:
        return pyhornedowl.open_ontology_from_string(text, syntax).save_to_string("rdf")
    except ValueError as error:
        raise TabQAError(f"{source}{_cause(str(error), text)}") from None


def _spelled_out(text: str, syntax: OwlSyntax) -> str:
    """Writes out what the standard lets a file omit and the parser does not. No line moves."""
    if syntax == "owx" and (base := _BASE.search(text)):  # it would append them to the ontology's IRI
        text = _RELATIVE_IRI.sub(lambda found: found[1] + urljoin(base[1], found[2]), text)
    if syntax == "omn":
        text = _BARE_DATATYPE.sub(lambda found: f"xsd:{found[1]}" if found[1] else found[0], text)
        # In "r max 1 and …" it would take "and" for a class.
        text = _BARE_CARDINALITY.sub(lambda found: f"{found[1]} <{OWL}Thing>" if found[1] else found[0], text)
    if form := _PREFIX_FORMS.get(syntax):
        missing = [name for name in PREFIXES if not re.search(rf"Prefix[(:]\s*{name}:", text)]
        text = "".join(form.format(name, PREFIXES[name]) for name in missing) + text
    return text if text.endswith("\n") else f"{text}\n"


def _cause(message: str, text: str) -> str:
    """The line and the reason, out of the parser's dump of its error."""
    position = re.search(r"Byte(?:Position|Span)\((\d+)", message)
    line = position and 1 + text.encode().count(b"\n", 0, int(position[1]))
    expected, stated = re.search(r"positives: \[(.*?)\]", message), re.search(r'Error\("(.*?)"', message)
    reason = f"expected {expected[1]}" if expected else stated[1] if stated else " ".join(message.split())
    return f"{f', line {line}' if line else ''}: {reason}"
