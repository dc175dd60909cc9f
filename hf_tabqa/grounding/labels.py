"""A document's labels, with what an ontology says that each is."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from hf_tabqa.documents.document import Column, Document, Table
from hf_tabqa.documents.profiles import Content, category, profile_of
from hf_tabqa.grounding.lexicon import Lexicon


class Predictor(Protocol):
    """A model that was trained on the ontology."""

    def nearest(self, texts: Sequence[str]) -> list[set[int]]:
        """For each text, the entities whose vectors say that they are the same thing."""

    def parents(self, subjects: Sequence[str]) -> list[set[int]]:
        """For each IRI or new term, the classes that the ontology probably ought to give it."""


class Label(NamedTuple):
    """`same` and `above` are asserted. The others add what is predicted."""

    text: str
    same: set[int]
    above: set[int]
    likely_same: set[int]
    likely_above: set[int]


class Labels(NamedTuple):
    """The distinct texts down a column of a table or, without one, along its top."""

    table: Table
    column: Column | None
    labels: list[Label]


def labels_of(document: Document, lexicon: Lexicon, predictor: Predictor | None) -> list[Labels]:
    found = []
    for table, column, texts in _texts(document):
        labels = [_asserted(text, lexicon) for text in {category(text): text for text in texts}.values()]
        # Names of people or places resemble some entity too. A line has to be about the ontology's subject.
        if predictor is not None and any(label.same for label in labels):
            labels = _predicted(labels, lexicon, predictor)
        found.append(Labels(table, column, labels))
    return found


def _texts(document: Document) -> Iterator[tuple[Table, Column | None, list[str]]]:
    for table in document.tables:
        headers = (column.path[-1] for column in table.all_columns if column.path)
        yield table, None, [header.text for header in headers if not header.period]
        for column in table.all_columns:
            if profile_of(column).content in (Content.CATEGORIES, Content.NAMES):
                yield table, column, [cell.text for cell in column.cells]


def _asserted(text: str, lexicon: Lexicon) -> Label:
    same, above = lexicon.named(text), lexicon.above(lexicon.named(text, synonyms=False))
    return Label(text, same, above, same, above)


def _predicted(labels: list[Label], lexicon: Lexicon, predictor: Predictor) -> list[Label]:
    worded = [label for label in labels if any(map(str.isalpha, label.text))]
    alike = predictor.nearest([label.text for label in worded])
    subjects = [lexicon.entities[min(own.same)].iri if own.same else own.text for own in worded]
    better = {}
    for label, near, parents in zip(worded, alike, predictor.parents(subjects), strict=True):
        guessed = set() if label.same else near
        better[label.text] = label._replace(
            likely_same=label.same | guessed, likely_above=label.above | lexicon.above(guessed | parents)
        )
    return [better.get(label.text, label) for label in labels]
