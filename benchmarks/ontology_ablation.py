"""Trains each variant of the ontology model, and ranks the validation pairs. Finished variants are kept.

python benchmarks/ontology_ablation.py ONTOLOGY VALID.tsv TEST.tsv RUNS_FOLDER

The test pairs are only removed. Several copies may run at once on one folder, and share the work.
"""

import json
import sys
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path

from hf_tabqa import Completer, train_ontology
from hf_tabqa.files import read_json, write_text
from hf_tabqa.matching.clues import CLUE_GROUPS

PAPER = {"recipe": Path(__file__).parents[1] / "recipes" / "ontology-paper.yaml", "test_share": 0}
VARIANTS = {
    "paper": PAPER,
    "default": {},
    "SLAW": {"task_weights": "slaw"},
    "subclass view alone": {"views": ["subclass"]},
    **{f"no {group}": {"clues": [g for g in CLUE_GROUPS if g != group]} for group in CLUE_GROUPS},
    "no hard negatives": {"hard_negatives": 0},
    "paper without post-training": PAPER | {"post_training_steps": 0},
    "pooled vectors": {"pooled_vectors": True},
    "post-training": {"post_training_steps": 500},
    "flan-t5-small": {"backbone": "google/flan-t5-small"},
    "bart-base": {"backbone": "facebook/bart-base"},
    "no clues": {"clues": []},
}


def main(ontology: Path, valid: Path, test: Path, runs: Path) -> None:
    for name, settings in VARIANTS.items():
        folder = runs / name
        with suppress(FileExistsError), redirect_stdout(sys.stderr):
            folder.mkdir(parents=True)
            start = time.process_time()
            train_ontology(ontology, folder / "model", valid=valid, holdout=test, **settings)
            scores = {"seconds": time.process_time() - start} | Completer(folder / "model").evaluate(valid)
            write_text(folder / "scores.json", json.dumps(scores))
    print("| variant | filtered MRR | Hits@1 | OWL2Vec* MRR | training, CPU s |\n|---|---|---|---|---|")
    for name in VARIANTS:
        if (runs / name / "scores.json").exists():
            scores = read_json(runs / name / "scores.json")
            figures = " | ".join(
                f"{scores[key]:.3f}" for key in ("filtered_mrr", "filtered_hits@1", "owl2vec_mrr")
            )
            print(f"| {name} | {figures} | {scores['seconds']:.0f} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
