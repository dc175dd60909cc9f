"""FinQA dev accuracy when each page lies among 50 pages of other companies.

    python -m benchmarks.buried --data FINQA_FOLDER

The questions were written for one page and seldom name their company, so some have several fair answers here.
"""

import argparse
from pathlib import Path
from random import Random

from tqdm import tqdm

from hf_tabqa import DEFAULT_MODEL, Answerer
from hf_tabqa.data.finqa import load_records, to_example
from hf_tabqa.data.synthetic import among

OTHERS = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--count", type=int, default=300, help="how many dev questions to draw")
    options = parser.parse_args()
    answerer, chance = Answerer(options.model), Random(0)
    examples = [to_example(record) for record in load_records(options.data, "dev")]
    pages = {}
    for example in examples:
        pages.setdefault(example.id.split("/")[0], []).append(example.document)
    right = {"alone": 0, "buried": 0}
    for example in tqdm(chance.sample(examples, options.count), unit="question"):
        companies = chance.sample([name for name in pages if name != example.id.split("/")[0]], OTHERS)
        report = among(example.document, [chance.choice(pages[name]) for name in companies], chance)
        for name, document in (("alone", example.document), ("buried", report)):
            solutions = answerer.solutions(example.question, document)
            right[name] += bool(solutions) and example.is_answered_by(solutions[0].result)
    print(", ".join(f"{name} {100 * count / options.count:.1f}%" for name, count in right.items()))
    print(f"kept {100 * right['buried'] / right['alone']:.0f}%")


if __name__ == "__main__":
    main()
