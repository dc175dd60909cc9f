"""One encoded question as the arrays that the encoder and the pointer take."""

from collections.abc import Sequence

import numpy as np

from hf_tabqa.documents.document import Column, Line, Operand, Row
from hf_tabqa.modeling.encoded import Encoded, Referent
from hf_tabqa.programs.language import Excerpt

REFERENT_KINDS = {Operand: 0, Excerpt: 1, Row: 2, Column: 3}


def input_arrays(encoded: Encoded) -> dict[str, np.ndarray]:
    spans = [(referent.own, referent.row, referent.column) for referent in encoded.referents]
    return {
        "input_ids": encoded.input_ids.astype(np.int64),
        "token_features": encoded.token_features.astype(np.int64),
        "referent_spans": np.array(spans, dtype=np.int64).reshape(-1, 3, 2),
        "referent_traits": _traits(encoded.referents),
    }


def _traits(referents: Sequence[Referent]) -> np.ndarray:
    """(referents, 5): kind; row (or sentence), column, year and rank by size, each 0 where there is none."""
    sizes = sorted({abs(r.reference.value) for r in referents if isinstance(r.reference, Operand)})
    rows: dict[object, int] = {}
    columns: dict[object, int] = {}
    traits = []
    for reference, *_, year, _ in referents:
        place = reference.place if isinstance(reference, Line) else reference.fragment.place
        row = rows.setdefault((place.source, place.table, place.row, place.passage), len(rows) + 1)
        column = columns.setdefault((place.source, place.table, place.column), len(columns) + 1)
        size = 1 + sizes.index(abs(reference.value)) if isinstance(reference, Operand) else 0
        traits.append((REFERENT_KINDS[type(reference)], row, column if place.column else 0, year, size))
    return np.array(traits, dtype=np.int64).reshape(-1, 5)
