"""Accuracy and abstention of `ask`, with its default settings, on the everyday questions.

python -m benchmarks.everyday_questions [--split dev] [--show]
"""

import argparse
import math
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.trust import summary
from hf_tabqa import DEFAULT_MODEL, Answerer, read
from hf_tabqa.files import parse_json_lines, read_text

FOLDER = Path(__file__).parent / "everyday"


def agrees(found: Any, wanted: Any) -> bool:
    """Numbers within 0.01%; text without case, punctuation or articles; groups in any order."""
    if isinstance(wanted, list) and isinstance(found, list):
        if all(isinstance(pair, list) for pair in (*found, *wanted)):
            found, wanted = (sorted(pairs, key=lambda pair: _words(pair[0])) for pairs in (found, wanted))
        return len(found) == len(wanted) and all(map(agrees, found, wanted))
    if isinstance(wanted, int | float) and isinstance(found, float):
        return math.isclose(found, wanted, rel_tol=1e-4, abs_tol=1e-9)
    return found is not None and not isinstance(found, list) and _words(found) == _words(wanted)


def _words(value: Any) -> list[str]:
    text = f"{value:.15g}" if isinstance(value, float) else str(value).lower()
    return [word for word in re.findall(r"\w+", text) if word not in ("a", "an", "the")] or [text]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=("dev", "test"))
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--ontology", help="to see that one which the questions do not need does no harm")
    parser.add_argument("--show", action="store_true", help="print the questions that go wrong")
    options = parser.parse_args()
    answerer = Answerer(options.model, ontology=options.ontology)
    folder, document = FOLDER / options.split, cache(read)
    by_kind, answered, abstained = defaultdict(list), [], {True: [], False: []}
    for asked in parse_json_lines(read_text(folder / "questions.jsonl"), options.split):
        answer = answerer(document(folder / asked["file"]), asked["question"])
        answerable = asked["answer"] is not None
        right = any(agrees(answer.answer, wanted) for wanted in (asked["answer"], *asked.get("also", ())))
        abstained[answerable].append(answer.answer is None)
        if answerable:
            by_kind[asked["kind"]].append(right)
        if answer.answer is not None:
            answered.append((answer.confidence, right))
        if options.show and not (right if answerable else answer.answer is None):
            print(f"{asked['question']}  [{asked['answer']}]")
            print(f"    {answer.expression} = {answer.display[:90]} ({answer.confidence:.2f})")
    verdicts = [right for kind in by_kind.values() for right in kind]
    print(f"right: {100 * fmean(verdicts):.1f}% of {len(verdicts)} answerable questions")
    print(", ".join(f"{kind} {sum(own)}/{len(own)}" for kind, own in by_kind.items()))
    for answerable, name in ((True, "answerable"), (False, "unanswerable")):
        print(f"abstains on {100 * fmean(abstained[answerable]):.1f}% of {len(abstained[answerable])} {name}")
    print(summary(*zip(*answered, strict=True)))


if __name__ == "__main__":
    main()
