"""Suggestions as files for Protégé and ROBOT."""

import csv
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_text, replacing, write_text
from hf_tabqa.ontology.labels import words_of
from hf_tabqa.ontology.lookup import is_iri
from hf_tabqa.ontology.triples import View
from hf_tabqa.ontology.vocabulary import PREFIXES, escaped, local_name
from hf_tabqa.pipelines.completion.results import Completion, Suggestion

_NEW_TERMS = "urn:hf-tabqa:new:"
_SEPARATORS = {".tsv": "\t", ".csv": ","}
_COMMENT = "# Suggestions by hf-tabqa\n"
_COLUMNS = ("ID", "Type", "New label", "Entity", "Suggestion", "Score", "Reason")
_HEADERS = [separator.join(_COLUMNS) for separator in _SEPARATORS.values()]


def check_destination(path: Path) -> None:
    """An ontology is also a `.ttl` file, so only earlier suggestions are replaced."""
    if path.suffix.lower() not in (".ttl", *_SEPARATORS):
        raise TabQAError(f"{path}: the name must end in .ttl for Turtle, or .tsv or .csv for ROBOT")
    if path.is_file() and path.stat().st_size and not read_text(path).startswith((_COMMENT, *_HEADERS)):
        raise TabQAError(f"{path}: it already exists, and holds something other than suggestions")


def write_suggestions(path: str | Path, completions: Sequence[Completion]) -> None:
    """Turtle for a `.ttl` file, and a ROBOT template for `.tsv` or `.csv`."""
    check_destination(path := Path(path))
    pairs = [(completion, suggestion) for completion in completions for suggestion in completion.suggestions]
    if separator := _SEPARATORS.get(path.suffix.lower()):
        with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=separator, lineterminator="\n").writerows(_template(pairs))
    else:
        prefixes = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
        axioms = ("\n".join(_axiom(*pair, number)) for number, pair in enumerate(pairs))
        write_text(path, "\n\n".join([f"{_COMMENT}{prefixes}\n[] a owl:Ontology .", *axioms]) + "\n")


def _subject(completion: Completion) -> tuple[str, str]:
    """Its IRI, and its type."""
    is_label = completion.new and not is_iri(completion.entity)
    iri = _NEW_TERMS + quote(completion.entity, safe="") if is_label else completion.entity
    return iri, _kind(completion.view in (View.SUBCLASS, View.CLASS_PROPERTY))


def _kind(is_class: bool) -> str:
    return "owl:Class" if is_class else "owl:NamedIndividual"


def _axiom(completion: Completion, suggestion: Suggestion, number: int) -> Iterator[str]:
    """Lines of Turtle. The axiom carries its score and reason."""
    iri, kind = _subject(completion)
    subject, relation, target = (f"<{escaped(name)}>" for name in (iri, completion.relation, suggestion.iri))
    yield f"{subject} a {kind}" + (f" ; rdfs:label {_string(completion.label)} ." if completion.new else " .")
    yield f"{target} a {_kind(suggestion.is_class)} ."
    if completion.view in (View.CLASS_PROPERTY, View.OBJECT) and not relation.startswith(
        f"<{PREFIXES['owl']}"
    ):
        yield f"{relation} a owl:ObjectProperty ."
    if completion.view == View.CLASS_PROPERTY:
        filler = f"owl:{'someValuesFrom' if suggestion.is_class else 'hasValue'} {target}"
        yield f"_:r{number} a owl:Restriction ; owl:onProperty {relation} ; {filler} ."
        relation, target = "rdfs:subClassOf", f"_:r{number}"
    note = _string(f"Suggested with score {suggestion.score:.2f}: {suggestion.reason}")
    yield f"{subject} {relation} {target} ."
    yield f"[] a owl:Axiom ; owl:annotatedSource {subject} ; owl:annotatedProperty {relation} ;"
    yield f"    owl:annotatedTarget {target} ; rdfs:comment {note} ."


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # JSON's escapes are also Turtle's


def _template(pairs: Sequence[tuple[Completion, Suggestion]]) -> Iterator[list[str]]:
    """One row for each suggestion. The columns without a template string are for people."""
    columns = list(dict.fromkeys(_column(*pair) for pair in pairs))
    yield [*_COLUMNS, *(name for name, _ in columns)]
    yield ["ID", "TYPE", "LABEL", "", "", "", "", *(template for _, template in columns)]
    for completion, suggestion in pairs:
        own, label = _column(completion, suggestion), completion.label
        notes = label, suggestion.label, f"{suggestion.score:.4f}", suggestion.reason
        axioms = (suggestion.iri if column == own else "" for column in columns)
        yield [*map(_as_text, (*_subject(completion), label if completion.new else "", *notes, *axioms))]


def _column(completion: Completion, suggestion: Suggestion) -> tuple[str, str]:
    """In a class expression, ROBOT knows a property only by its label, or else by its IRI's tail."""
    relation, label = escaped(completion.relation), completion.relation_label
    name = local_name(relation) if label == words_of(relation) else "'" + label.replace("'", "\\'") + "'"
    templates = {View.SUBCLASS: "SC %", View.TYPE: "TI %", View.OBJECT: f"I {relation}"}
    restriction = f"SC {name} {'some' if suggestion.is_class else 'value'} %"
    return _as_text(label), templates.get(completion.view, restriction)


def _as_text(cell: str) -> str:
    """A spreadsheet takes nothing for a formula after a space, and ROBOT trims it."""
    cell = " ".join(cell.split())
    return f" {cell}" if cell.startswith(("=", "+", "-", "@")) else cell
