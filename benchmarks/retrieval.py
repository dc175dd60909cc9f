"""What the retriever's second stage adds, on the questions that training holds out.

    python -m benchmarks.retrieval --data FOLDER

A question counts if the n pieces that its gold program needs are the n best, and if the model is shown them.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from hf_tabqa import DEFAULT_MODEL, TabQAProcessor
from hf_tabqa.retrieval.fitting import label, query_of
from hf_tabqa.retrieval.retriever import scores_of
from hf_tabqa.training.mixture import mixture, own_questions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    options = parser.parse_args()
    processor, found = TabQAProcessor.from_pretrained(options.model), defaultdict(list)
    cases = mixture(["finqa", "tatqa", "hitab"], options.data, 0, 0, None, 0)[1]
    examples = [case.example for case in cases + own_questions(Path("recipes/written"), 0.05)[1]]
    scorer = processor.scorer
    for example, item in zip(examples, label(examples, scorer.meanings), strict=True):
        features, query = item.inputs, query_of(example, scorer.meanings)
        stages = {"first stage": scorer.score(features), "both": scores_of(query, features, scorer)}
        for name, scores in stages.items() if item.needs else ():
            ranks = np.argsort(np.argsort(-scores))
            worst = max(ranks[places].min() for places in item.needs)
            shown = len(processor.selection.apply(features.candidates, scores))
            found[example.origin, name].append((worst < len(item.needs), worst < shown, shown))
    for (origin, name), rows in found.items():
        best, shown, count = np.mean(rows, axis=0)
        print(f"{origin} ({len(rows)}), {name}: best {best:.1%}, shown {shown:.1%} among {count:.1f}")


if __name__ == "__main__":
    main()
