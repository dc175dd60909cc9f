"""Puts a question and a document in terms that the model can match without knowing the ontology.

A synonym gives way to the document's own word. A class becomes a further column that names its rows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

from hf_tabqa.documents.document import Cell, Column, Document, Header, Table
from hf_tabqa.documents.profiles import category, profile_of
from hf_tabqa.grounding.labels import Label, Labels, Predictor, labels_of
from hf_tabqa.grounding.lexicon import Lexicon, key_of
from hf_tabqa.grounding.links import Link
from hf_tabqa.grounding.terms import Term, Wording, terms_of
from hf_tabqa.ontology.ontology import Ontology

_OTHER = "Other"


class Grounded(NamedTuple):
    """`classes` are the added columns, of which an answer has to use one."""

    question: str
    document: Document
    links: tuple[Link, ...] = ()
    classes: tuple[Column, ...] = ()


class Grounder:
    def __init__(self, ontology: Ontology, predictor: Predictor | None = None) -> None:
        self.lexicon, self.predictor = Lexicon(ontology), predictor
        self._wordings: WeakKeyDictionary[Document, Wording] = WeakKeyDictionary()
        self._turn = Lock()  # a predictor's tokenizer serves one thread at a time

    def __call__(self, question: str, document: Document) -> Grounded:
        with self._turn:
            return self._grounded(question, document)

    def _grounded(self, question: str, document: Document) -> Grounded:
        if document not in self._wordings:
            self._wordings[document] = Wording(labels_of(document, self.lexicon, self.predictor))
        wording = self._wordings[document]
        links: list[Link] = []
        classes: dict[tuple[Table, Column], list[dict[str, str]]] = {}
        for term in sorted(terms_of(question, wording, self.lexicon, self.predictor), key=lambda t: -t.start):
            line, members, is_same = _meant(term, wording.lines)
            if line is None:
                continue
            links[:0] = self._links(term, line, members, is_same)
            if len(members) == 1 or line.column is None:
                *others, last = (label.text for label in members)
                words = f"{', '.join(others)} and {last}" if others else last
                question = question[: term.start] + words + question[term.end :]
            else:
                named = {category(label.text): term.text for label in members}
                apart = classes.setdefault((line.table, line.column), [{}])
                # Classes that share rows need a column each.
                apart.append(named) if apart[-1].keys() & named.keys() else apart[-1].update(named)
        if not classes:
            return Grounded(question, document, tuple(links))
        document, added = _classified(document, classes)
        return Grounded(question, document, tuple(links), added)

    def _links(self, term: Term, line: Labels, members: Sequence[Label], is_same: bool) -> list[Link]:
        def link(label: Label) -> Link:
            asserted, likely = (
                (label.same, label.likely_same) if is_same else (label.above, label.likely_above)
            )
            entity = self.lexicon.entities[min(term.entities & asserted or term.entities & likely)]
            predicted = term.predicted or not term.entities & asserted
            return Link(
                term.text, label.text, "same" if is_same else "under", entity.iri, entity.name, predicted
            )

        links = list(map(link, members))
        if is_same or line.column is None:
            return links
        counted = {line.column.cells[at].text for at in profile_of(line.column).counted}
        unknown = (own.text for own in line.labels if not own.likely_above and own.text in counted)
        return links + [
            replace(links[0], header=text, relation="unknown", predicted=False) for text in unknown
        ]


def _meant(term: Term, lines: Sequence[Labels]) -> tuple[Labels | None, list[Label], bool]:
    """The one label that a term is another name for, or else the line with the most labels under it."""
    same = [(line, label) for line in lines for label in line.labels if term.entities & label.likely_same]
    same = [
        (line, label) for line, label in same if not key_of(term.text) < key_of(label.text)
    ]  # "roasted nuts"
    asserted = [(line, label) for line, label in same if term.entities & label.same] or same
    if len({category(label.text) for _, label in asserted}) == 1:
        return asserted[0][0], [asserted[0][1]], True
    under = ((line, [own for own in line.labels if term.entities & own.likely_above]) for line in lines)
    line, members = max(under, key=lambda pair: len(pair[1]))
    if len(members) == 1 and (
        line.column is None or 2 * sum(bool(own.same) for own in line.labels) < len(line.labels)
    ):
        return None, [], False  # a chance match, as of the header "Date" and fruit
    # A class that holds everything, as "food" does on a menu, selects nothing.
    return line if 0 < len(members) < len(line.labels) else None, members, False


def _classified(
    document: Document, classes: Mapping[tuple[Table, Column], list[dict[str, str]]]
) -> tuple[Document, tuple[Column, ...]]:
    tables: dict[object, Table] = {}
    added = []
    for (table, column), namings in classes.items():
        for named in namings:
            grown = tables.get(table, table)
            added.append(_class_column(column, named))
            tables[table] = replace(grown, keys=(*grown.keys, added[-1]))
    return Document(tuple(tables.get(block, block) for block in document.blocks)), tuple(added)


def _class_column(labels: Column, named: Mapping[str, str]) -> Column:
    place = labels.place._replace(column=0)  # it is in no file
    path = (Header("Class", place, ()),)
    cells = (
        Cell(
            named.get(category(own.text), _OTHER), own.place._replace(column=0), (), own.row_path, path, False
        )
        for own in labels.cells
    )
    return Column(path, tuple(cells), labels.positions, place, labels.axis)
