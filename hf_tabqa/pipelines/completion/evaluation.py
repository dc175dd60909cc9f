"""Ranks held-out pairs under both protocols."""

import numpy as np

from hf_tabqa.errors import TabQAError
from hf_tabqa.metrics.triple_rules import mean_rank, ranking_scores
from hf_tabqa.modeling.ranking import Ranker
from hf_tabqa.ontology.entities import Kind
from hf_tabqa.ontology.graph import reachable
from hf_tabqa.ontology.ontology import HEAD, TAIL, hierarchy_pairs
from hf_tabqa.ontology.rules import grouped
from hf_tabqa.ontology.splits import by_relation, unrelated


def evaluate(
    ranker: Ranker, test: np.ndarray, candidates: list[int] | None, ancestors: dict[int, list[int]] | None
) -> dict[str, float]:
    """
    Args:
        candidates: By default, all classes.
        ancestors: What the OWL2Vec* protocol filters for each head. By default, its indirect ancestors.
    """
    ontology, test = ranker.embedded.ontology, by_relation(test)
    if len(seen := ontology.spell(ontology.triples[~unrelated(ontology, test)][:1])):
        raise TabQAError(
            f"the model was trained on {seen[0].head} and {seen[0].tail}; train with these pairs as --holdout"
        )
    allowed = (
        ontology.of_kind(Kind.CLASS)
        if candidates is None
        else np.isin(np.arange(len(ontology.entities)), candidates)
    )
    if len(absent := test[~allowed[test[:, TAIL]], TAIL]):
        raise TabQAError(f"the answer {ontology.entities[absent[0]].iri} is not among the candidates")
    stated = grouped(hierarchy_pairs(ontology.triples))
    true = grouped(hierarchy_pairs(ontology.triples, ontology.held_out, test))

    # The OWL2Vec* protocol lets stated parents compete, so the heads score them too.
    rivals = [[head, *stated.get(head, ())] for head in test[:, HEAD].tolist()]
    width = max(map(len, rivals))
    extra = np.array([row + row[:1] * (width - len(row)) for row in rivals])
    ranks = []
    for rows, ranking in ranker.rank(test, extra, allowed):
        for scores, (_, head, _, answer) in zip(ranking.everything(), test[rows].tolist(), strict=True):
            scores[~allowed] = -np.inf
            if ancestors is None:
                inferred = set(reachable(head, lambda node: true.get(node, ()))).difference(true[head])
            else:
                inferred = set(ancestors.get(head, ()))
            ranks.append(
                [mean_rank(scores, answer, [head, *filtered]) for filtered in (true[head], inferred)]
            )
    protocols = zip(("filtered", "owl2vec"), np.array(ranks).T, strict=True)
    scores = {
        f"{protocol}_{name}": value
        for protocol, found in protocols
        for name, value in ranking_scores(found).items()
    }
    return scores | {"count": len(test)}
