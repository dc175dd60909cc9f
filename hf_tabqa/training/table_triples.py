"""A table as a small graph: each header is under its parent, and a row has a value in a column."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hf_tabqa.modeling.encoded import NOWHERE, Mention, Span, cover

_MOST = 8  # of each kind, for each question


def table_triples(mentions: Sequence[Mention], chance: np.random.Generator) -> np.ndarray:
    """(triples, 4, 2): the spans of a head, a relation, its tail and a false tail. "Under" has no span."""
    paths = [path for mention in mentions for path in (mention.row, mention.column)]
    parents = {
        (child[2], NOWHERE): (parent[2], parent[1].text) for path in paths for parent, child in pairwise(path)
    }
    values = {
        (cover(m.row), cover(m.column)): (m.value, m.subject.text) for m in mentions if m.row and m.column
    }
    rows: list[tuple[Span, ...]] = []
    for stated in (list(parents.items()), list(values.items())):
        for at in chance.permutation(len(stated))[:_MOST]:
            subject, (tail, text) = stated[at]
            if others := [span for _, (span, other) in stated if other != text]:
                rows.append((*subject, tail, others[chance.integers(len(others))]))
    return np.array(rows, dtype=np.int64).reshape(-1, 4, 2)
