"""The built-in names of RDF and OWL."""

import re
from urllib.parse import quote

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
RDF, RDFS, OWL, XSD = PREFIXES.values()
SWRL = "http://www.w3.org/2003/11/swrl"
SKOS = "http://www.w3.org/2004/02/skos/core#"
OBO, OBO_IN_OWL = "http://purl.obolibrary.org/obo/", "http://www.geneontology.org/formats/oboInOwl#"

TYPE, SUBCLASS, SAME_AS = f"{RDF}type", f"{RDFS}subClassOf", f"{OWL}sameAs"

ANNOTATION_NAMESPACES = ("http://purl.org/dc/", SKOS, OBO_IN_OWL)
"""Their properties are annotations, unless the ontology declares otherwise."""


_NOT_IN_IRIS = re.compile(r'[\x00-\x20\s<>"{}|^`\\]')


def escaped(iri: str) -> str:
    """Published IRIs hold characters that none may.

    >>> escaped("http://example.org/big cat>")
    'http://example.org/big%20cat%3E'
    """
    return _NOT_IN_IRIS.sub(lambda found: quote(found[0]), iri)


def is_built_in(iri: str) -> bool:
    return iri.startswith((RDF, RDFS, OWL, XSD, SWRL))


def local_name(iri: str) -> str:
    """
    >>> local_name("http://example.org/zoo#Cat"), local_name("http://example.org/zoo/Cat/")
    ('Cat', 'Cat')
    """
    return iri.rstrip("/#").replace("#", "/").rpartition("/")[2]
