"""The lists that users give: pairs, rejected suggestions, candidates and ancestors."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from hf_tabqa.documents.delimited import read_rows
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_text
from hf_tabqa.ontology.entities import Kind
from hf_tabqa.ontology.lookup import Lookup, is_iri
from hf_tabqa.ontology.ontology import VIEWS, Ontology, as_triples
from hf_tabqa.ontology.triples import View
from hf_tabqa.ontology.vocabulary import OWL

logger = logging.getLogger(__name__)

_THING = ("owl:thing", f"{OWL}Thing".lower())
_HEADER = re.compile(r"entit(?:y|ies)|terms?|labels?|iris?|ids?", re.IGNORECASE)


def read_pairs(path: Path, ontology: Ontology) -> np.ndarray:
    """Subclass and type triples, from rows of a class or an individual, then a class."""
    lookup, triples = Lookup(ontology), []
    for where, cells in entries(path, lookup):
        with located(where):
            if len(cells) != 2:
                raise TabQAError(f"expected two entities, and found {len(cells)} cells")
            head, tail = lookup.require(cells[0]), lookup.require(cells[1], Kind.CLASS)
            if head == tail or Kind.CLASS not in ontology.entities[tail].kind:
                raise TabQAError("the second entity must be a class, and another than the first")
        view = View.SUBCLASS if Kind.CLASS in ontology.entities[head].kind else View.TYPE
        triples.append((VIEWS.index(view), head, ontology.hierarchy_relation(view), tail))
    return as_triples(list(dict.fromkeys(triples)))


def read_held_out(
    ontology: Ontology, valid: str | Path | None, holdout: str | Path | Sequence[str | Path]
) -> tuple[np.ndarray, np.ndarray]:
    def read(paths: Sequence[str | Path]) -> np.ndarray:
        return np.concatenate([as_triples([]), *(read_pairs(Path(path), ontology) for path in paths)])

    return read([] if valid is None else [valid]), read(
        [holdout] if isinstance(holdout, str | Path) else holdout
    )


def read_entities(path: Path, ontology: Ontology) -> list[list[int]]:
    """Each row's entities. `owl:Thing`, which is none of them, is passed over."""
    lookup, rows = Lookup(ontology), []
    for where, cells in entries(path, lookup):
        with located(where):
            rows.append([lookup.require(cell) for cell in cells if cell.lower() not in _THING])
    return rows


def read_terms(path: Path) -> list[str]:
    """One IRI or label a line, under an optional header such as "label". Labels may hold commas."""
    lines = (line.strip().rstrip(",;\t") for line in read_text(path).split("\n"))
    terms = [re.sub(r'^"(.*)"$', lambda quoted: quoted[1].replace('""', '"'), line) for line in lines]
    terms = [term for term in terms if term.strip() and not term.startswith("#")]
    if not (terms := terms[1:] if terms and _HEADER.fullmatch(terms[0]) else terms):
        raise TabQAError(f"{path}: lists no entity")
    return terms


def entries(path: Path, lookup: Lookup) -> Iterator[tuple[str, list[str]]]:
    """The place and the filled cells of each row, after any title or header, which names no entity."""
    begun = False
    for number, row in enumerate(read_rows(read_text(path), str(path))[0], start=1):
        cells = [cell.strip() for cell in row if cell.strip()]
        cells = [
            part for cell in cells for part in (cell.split() if all(map(is_iri, cell.split())) else [cell])
        ]
        if not cells or cells[0].startswith("#"):
            continue
        with located(where := f"{path}, row {number}"):
            begun = begun or any(is_iri(cell) or lookup.find(cell) is not None for cell in cells)
        if begun:
            yield where, cells
        else:
            logger.warning("%s names no entity, and is taken for a heading.", where)
    if not begun:
        raise TabQAError(f"{path}: names no entity of the ontology")


@contextmanager
def located(where: str) -> Iterator[None]:
    try:
        yield
    except TabQAError as error:
        raise TabQAError(f"{where}: {error}") from None
