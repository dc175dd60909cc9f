"""Suggestions as files for Protégé and ROBOT, and vectors as files for other tools."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from safetensors.torch import save
from torch import Tensor

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import replacing, write_text
from hf_tabqa.ontology.lookup import is_iri
from hf_tabqa.ontology.triples import View
from hf_tabqa.ontology.vocabulary import PREFIXES
from hf_tabqa.pipelines.completion.results import Completion, Suggestion

_NEW_TERMS = "urn:hf-tabqa:new:"
_IN_IRIS = {
    ord(character): f"%{ord(character):02X}" for character in '<>"{}|^`\\' + bytes(range(33)).decode()
}


def check_format(path: Path) -> None:
    if path.suffix.lower() not in (".ttl", ".tsv", ".csv"):
        raise TabQAError(
            f"{path}: the name must end in .ttl for Turtle, or .tsv or .csv for a ROBOT template"
        )


def write_suggestions(path: str | Path, completions: Sequence[Completion]) -> None:
    """Turtle for a `.ttl` file, and a ROBOT template for `.tsv` or `.csv`."""
    check_format(path := Path(path))
    useful = [completion for completion in completions if completion.suggestions]
    if path.suffix.lower() == ".ttl":
        write_text(path, "".join(_turtle(useful)))
    else:
        text = io.StringIO()
        csv.writer(
            text, delimiter="," if path.suffix.lower() == ".csv" else "\t", lineterminator="\n"
        ).writerows(_template(useful))
        write_text(path, text.getvalue())


def _subject(completion: Completion) -> tuple[str, str]:
    """Its IRI, and its type."""
    is_label = completion.new and not is_iri(completion.entity)
    iri = _NEW_TERMS + quote(completion.entity, safe="") if is_label else completion.entity
    return iri, "owl:Class" if completion.view in (
        View.SUBCLASS,
        View.CLASS_PROPERTY,
    ) else "owl:NamedIndividual"


def _note(suggestion: Suggestion) -> str:
    return f"Suggested with score {suggestion.score:.2f}: {suggestion.reason}"


def _turtle(completions: Sequence[Completion]) -> Iterator[str]:
    """Each axiom carries its score and reason. JSON's string escapes are also Turtle's."""
    yield from (f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
    yield "\n[] a owl:Ontology .\n"
    for number, completion in enumerate(completions):
        (subject, kind), relation = _subject(completion), _term(completion.relation)
        yield (
            f"\n{_term(subject)} a {kind} ; rdfs:label {json.dumps(completion.label, ensure_ascii=False)} .\n"
            if completion.new
            else f"\n{_term(subject)} a {kind} .\n"
        )
        if completion.view in (View.CLASS_PROPERTY, View.OBJECT):
            yield f"{relation} a owl:ObjectProperty .\n"
        for place, suggestion in enumerate(completion.suggestions):
            predicate, target = relation, _term(suggestion.iri)
            is_class = suggestion.is_class and completion.view != View.OBJECT
            yield f"{target} a {'owl:Class' if is_class else 'owl:NamedIndividual'} .\n"
            if completion.view == View.CLASS_PROPERTY:
                filler = f"owl:{'someValuesFrom' if is_class else 'hasValue'} {target}"
                predicate, target = "rdfs:subClassOf", f"_:r{number}x{place}"
                yield f"{target} a owl:Restriction ; owl:onProperty {relation} ; {filler} .\n"
            yield f"{_term(subject)} {predicate} {target} .\n"
            yield f"[] a owl:Axiom ; owl:annotatedSource {_term(subject)} ; owl:annotatedProperty {predicate} ;\n"
            yield f"    owl:annotatedTarget {target} ; rdfs:comment {json.dumps(_note(suggestion), ensure_ascii=False)} .\n"


def _term(iri: str) -> str:
    return f"<{iri.translate(_IN_IRIS)}>"


def _template(completions: Sequence[Completion]) -> Iterator[list[str]]:
    """One row for each suggestion, so that deleting the row rejects it. Columns without a template are for people."""
    pairs = [(completion, suggestion) for completion in completions for suggestion in completion.suggestions]
    templates = list(dict.fromkeys(_column(*pair) for pair in pairs))
    yield [
        "ID",
        "Type",
        "New label",
        "Entity",
        "Suggestion",
        "Score",
        "Reason",
        *(name for name, _ in templates),
    ]
    yield ["ID", "TYPE", "LABEL", "", "", "", "", *(template for _, template in templates)]
    for completion, suggestion in pairs:
        axioms = [suggestion.iri if column == _column(completion, suggestion) else "" for column in templates]
        label = completion.label if completion.new else ""
        cells = [
            *_subject(completion),
            label,
            completion.label,
            suggestion.label,
            f"{suggestion.score:.4f}",
            suggestion.reason,
            *axioms,
        ]
        yield list(map(_as_text, cells))


def _column(completion: Completion, suggestion: Suggestion) -> tuple[str, str]:
    restriction = f"SC {_term(completion.relation)} {'some' if suggestion.is_class else 'value'} %"
    templates = {View.SUBCLASS: "SC %", View.TYPE: "TI %", View.OBJECT: f"I {completion.relation}"}
    return _as_text(completion.relation_label), templates.get(completion.view, restriction)


def _as_text(cell: str) -> str:
    """A spreadsheet takes nothing for a formula after a space, and ROBOT trims it."""
    cell = " ".join(cell.split())
    return f" {cell}" if cell.startswith(("=", "+", "-", "@")) else cell


def write_vectors(path: str | Path, iris: list[str], vectors: Tensor) -> None:
    """Safetensors for a `.safetensors` file, with the IRIs in its metadata. Otherwise word2vec's text format."""
    with replacing(Path(path)) as partial:
        if Path(path).suffix.lower() == ".safetensors":
            partial.write_bytes(save({"vectors": vectors.contiguous()}, {"iris": json.dumps(iris)}))
            return
        numbers = " %.5g" * vectors.shape[1] + "\n"
        with partial.open("w", encoding="utf-8") as file:
            file.write(f"{len(iris)} {vectors.shape[1]}\n")
            for iri, vector in zip(iris, vectors, strict=True):
                file.write(iri.translate(_IN_IRIS) + numbers % tuple(vector.tolist()))
