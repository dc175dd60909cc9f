"""Times all-class filtered ranking beside PyKEEN's evaluator on ERMLP. Needs `pip install pykeen`.

python benchmarks/ontology_ranking.py MODEL TEST.tsv

Both sides rank all classes as tails. ERMLP has our vector width and hidden size, and its fastest batch size.
Our time also covers loading the model, building its index and scoring a second protocol.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import ERMLP
from pykeen.triples import KGInfo

from hf_tabqa import Completer
from hf_tabqa.modeling.triple_heads import HIDDEN
from hf_tabqa.ontology.entities import Kind
from hf_tabqa.ontology.lists import read_pairs
from hf_tabqa.ontology.ontology import HEAD, RELATION, TAIL


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(model: Path, test: Path) -> None:
    completer = Completer(model)
    ontology, width = completer.ontology, completer.model.ontology.own.shape[1]
    pairs, classes = read_pairs(test, ontology), ontology.of_kind(Kind.CLASS)
    known = np.concatenate([ontology.triples, ontology.held_out])
    known = known[classes[known[:, HEAD]] & classes[known[:, TAIL]]]
    entities, relations = classes.cumsum() - 1, np.unique(known[:, RELATION])

    def mapped(triples: np.ndarray) -> torch.Tensor:
        columns = (
            entities[triples[:, HEAD]],
            relations.searchsorted(triples[:, RELATION]),
            entities[triples[:, TAIL]],
        )
        return torch.from_numpy(np.stack(columns, axis=1))

    info = KGInfo(int(classes.sum()), len(relations), create_inverse_triples=False)
    ermlp = ERMLP(triples_factory=info, embedding_dim=width, hidden_dim=HIDDEN, random_seed=0)

    def peer(triples: np.ndarray, size: int) -> Callable[[], object]:
        settings = {"additional_filter_triples": [mapped(known)], "targets": ("tail",), "use_tqdm": False}
        return lambda: RankBasedEvaluator().evaluate(ermlp, mapped(triples), batch_size=size, **settings)

    fastest = min((1, 4, 16, 64, 128), key=lambda size: seconds(peer(pairs[:256], size)))
    theirs, ours = seconds(peer(pairs, fastest)), seconds(lambda: Completer(model).evaluate(test))
    print(f"{len(pairs):,} pairs, {int(classes.sum()):,} classes, PyKEEN in batches of {fastest}")
    print(f"PyKEEN {theirs:.1f} s, hf-tabqa {ours:.1f} s, {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
