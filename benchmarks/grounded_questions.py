"""Accuracy of `ask` with and without an ontology, on the questions that need one.

python -m benchmarks.grounded_questions --foodon FILE_OR_TRAINED_FOLDER [--split dev] [--show]
"""

import argparse
from collections import defaultdict
from pathlib import Path

from benchmarks.everyday_questions import agrees
from hf_tabqa import DEFAULT_MODEL, Answerer
from hf_tabqa.files import parse_json_lines, read_text

FOLDER = Path(__file__).parent / "grounded"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foodon", required=True)
    parser.add_argument("--accounts", default=FOLDER.parents[1] / "examples" / "accounts.ttl")
    parser.add_argument("--split", default="dev", choices=("dev", "test"))
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--show", action="store_true", help="print the questions that go wrong")
    options = parser.parse_args()
    plain, folder = Answerer(options.model), FOLDER / options.split
    grounded = {
        name: Answerer(options.model, ontology=getattr(options, name)) for name in ("accounts", "foodon")
    }
    verdicts = defaultdict(list)
    for asked in parse_json_lines(read_text(folder / "questions.jsonl"), options.split):
        answers = [
            own(folder / asked["file"], asked["question"]) for own in (plain, grounded[asked["ontology"]])
        ]
        right = [agrees(answer.answer, asked["answer"]) for answer in answers]
        for group in ("all", asked["ontology"], asked["kind"]):
            verdicts[group].append(right)
        if options.show and not right[1]:
            print(f"{asked['question']}  [{asked['answer']}]")
            print(f"    {answers[1].expression} = {answers[1].display}")
            print("   ", [(link.term, link.relation, link.header) for link in answers[1].links])
    for group, pairs in verdicts.items():
        without, given = (100 * sum(own) / len(pairs) for own in zip(*pairs, strict=True))
        print(f"{group:10}{len(pairs):4} questions: {without:5.1f}% without, {given:5.1f}% with")


if __name__ == "__main__":
    main()
