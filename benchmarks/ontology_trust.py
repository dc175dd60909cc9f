"""Measures the calibration of `onto suggest`, and how well `onto audit` finds planted errors.

python benchmarks/ontology_trust.py calibration MODEL VALID.tsv TEST.tsv
python benchmarks/ontology_trust.py audit ONTOLOGY
"""

import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import torch

from hf_tabqa import Completer, TripleTrainingArguments
from hf_tabqa.modeling.ranking import Ranker
from hf_tabqa.ontology.lists import read_pairs
from hf_tabqa.ontology.loading import load_ontology
from hf_tabqa.ontology.ontology import HEAD, HIERARCHY, TAIL, VIEW, VIEWS, as_triples, in_views
from hf_tabqa.training.triples.calibration import cases
from hf_tabqa.training.triples.recipe import OntologyRecipe, train

BINS = torch.tensor([0.05, 0.2, 0.4, 0.6, 0.8])


def calibration(folder: Path, valid: Path, test: Path) -> None:
    """The missing triples are the test pairs of as many heads as the validation pairs had."""
    model = Completer(folder).model
    ontology, random = model.ontology.ontology, np.random.default_rng(0)
    fitted, pairs = read_pairs(valid, ontology), read_pairs(test, ontology)
    heads = random.permutation(np.unique(pairs[:, HEAD]))[: len(np.unique(fitted[:, HEAD]))]
    view = pairs[0, VIEW]
    found = cases(Ranker(model), pairs[np.isin(pairs[:, HEAD], heads)], VIEWS[view], seed=0)
    scores = (found.evidence @ model.triple_heads.calibration[view]).sigmoid()
    print("| mean score | missing in fact | suggestions |\n|---|---|---|")
    for number in (bins := torch.bucketize(scores, BINS)).unique():
        chosen = bins == number
        means = (
            np.average(values[chosen], weights=found.weights[chosen]) for values in (scores, found.is_missing)
        )
        print("| {:.3f} | {:.3f} | {:,} |".format(*means, int(chosen.sum())))


def audit(path: Path) -> None:
    """Moves 1% of the subclass and type triples to the tail of another, trains, and audits as many."""
    ontology, random = load_ontology(path), np.random.default_rng(0)
    triples, hierarchy = ontology.triples.copy(), np.flatnonzero(in_views(ontology.triples, *HIERARCHY))
    moved = random.choice(hierarchy, max(len(hierarchy) // 100, 1), replace=False)
    triples[moved, TAIL] = triples[random.choice(hierarchy, len(moved)), TAIL]
    planted = {
        (t.head, t.tail) for t in set(ontology.spell(triples[moved])) - set(ontology.spell(ontology.triples))
    }
    spoiled, none = ontology.with_triples(np.unique(triples, axis=0)), as_triples([])
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        train(spoiled, none, none, OntologyRecipe(), TripleTrainingArguments(folder))
        hits = [(doubt.entity, doubt.tail) in planted for doubt in Completer(folder).audit(top=len(planted))]
    print(f"{len(planted)} planted; in the first 20 doubts: {sum(hits[:20])}; in {len(hits)}: {sum(hits)}")


if __name__ == "__main__":
    {"calibration": calibration, "audit": audit}[sys.argv[1]](*map(Path, sys.argv[2:]))
