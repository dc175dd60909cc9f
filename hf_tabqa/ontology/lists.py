"""The lists that users give: pairs, rejected suggestions, candidates and ancestors."""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from hf_tabqa.documents.delimited import read_rows
from hf_tabqa.errors import TabQAError, located
from hf_tabqa.files import read_text
from hf_tabqa.ontology.entities import Kind
from hf_tabqa.ontology.lookup import Lookup, is_iri
from hf_tabqa.ontology.ontology import VIEWS, Ontology, as_triples, hierarchy_pairs
from hf_tabqa.ontology.triples import View
from hf_tabqa.ontology.vocabulary import OWL

logger = logging.getLogger(__name__)

_THING = ("owl:thing", f"{OWL}Thing".lower())
_HEADER = re.compile(r"entit(?:y|ies)|terms?|labels?|iris?|ids?", re.IGNORECASE)
_TITLE_ROWS = 6


def read_pairs(path: Path, ontology: Ontology) -> np.ndarray:
    """Subclass and type triples, from rows of a class or an individual, then a class."""
    lookup, triples = Lookup(ontology), []
    stated = set(hierarchy_pairs(ontology.triples, ontology.held_out))
    for where, cells in entries(path, lookup):
        with located(where):
            if len(cells) != 2:
                raise TabQAError(f"expected two entities, and found {len(cells)} cells")
            head, tail = lookup.require(cells[0]), lookup.require(cells[1], Kind.CLASS)
            if (tail, head) in stated and (head, tail) not in stated:
                raise TabQAError("the parent comes first; give the child, then its parent")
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
    """IRIs or labels: one a line, or a column of a CSV or TSV file."""
    text = read_text(path)
    terms = _column(path, text) if {".csv", ".tsv"} & {*map(str.lower, path.suffixes)} else text.split("\n")
    if not (terms := [" ".join(term.split()) for term in terms if term.strip() and term[0] != "#"]):
        raise TabQAError(f"{path}: lists no entity")
    return terms


def _column(path: Path, text: str) -> list[str]:
    """The one under a header such as "label", or else the only one."""
    rows = read_rows(text, str(path))[0]
    for number, row in enumerate(rows[:_TITLE_ROWS]):
        if columns := [column for column, cell in enumerate(row) if _HEADER.fullmatch(cell.strip())]:
            if any(map(any, rows[:number])):
                logger.warning("%s: the rows above row %d are taken for a title.", path, number + 1)
            below = rows[number + 1 :]
            if not any(any(cells[len(row) :]) for cells in below):
                return [
                    next((cells[c] for c in columns if c < len(cells) and cells[c].strip()), "")
                    for cells in below
                ]
    filled = [[cell for cell in row if cell.strip()] for row in rows]
    if wide := [number for number, cells in enumerate(filled, start=1) if len(cells) > 1]:
        raise TabQAError(f"{path}, row {wide[0]}: several cells; quote commas, or head one column 'label'")
    return [cell for cells in filled for cell in cells]


def entries(path: Path, lookup: Lookup, *, may_be_empty: bool = False) -> Iterator[tuple[str, list[str]]]:
    """The place and the filled cells of each row, after any title or header, which names no entity."""
    if may_be_empty and not path.read_bytes().strip():
        return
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
    if not begun and not may_be_empty:
        raise TabQAError(f"{path}: names no entity of the ontology")
