"""Random walks that stay inside one view, and their sentences."""

import numpy as np

from hf_tabqa.ontology.ontology import HEAD, RELATION, TAIL, VIEW, Ontology

END = -1


def walk(ontology: Ontology, per_entity: int, seed: int) -> np.ndarray:
    """From each head of each view, `per_entity` walks of at most two triples.

    Returns:
        (walks, 5): entity, relation, entity, relation, entity. The last two are `END` at a dead end.
    """
    size, random = len(ontology.entities), np.random.default_rng(seed)
    triples = ontology.triples[np.lexsort(ontology.triples[:, [HEAD, VIEW]].T)]
    origins = triples[:, VIEW] * size + triples[:, HEAD]

    def step(places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        low, high = np.searchsorted(origins, places), np.searchsorted(origins, places, side="right")
        chosen = np.minimum(random.integers(low, np.maximum(high, low + 1)), len(triples) - 1)
        return triples[chosen], high > low

    first, _ = step(np.unique(origins).repeat(per_entity))
    second, goes_on = step(first[:, VIEW] * size + first[:, TAIL])
    return np.hstack([first[:, HEAD:], np.where(goes_on[:, None], second[:, RELATION:], END)])


def verbalise(ontology: Ontology, walks: np.ndarray) -> list[str]:
    texts = [entity.text for entity in ontology.entities]
    return [" ".join(texts[step] for step in steps if step != END) for steps in walks.tolist()]
