"""Retrieval recall, input length and a breakdown of the errors on one FinQA split.

python benchmarks/errors.py --data FINQA_FOLDER [--show CLASS]
"""

import argparse
from collections import Counter
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from hf_tabqa import DEFAULT_MODEL, Answerer
from hf_tabqa.data.example import Example
from hf_tabqa.data.finqa import load_records, to_example
from hf_tabqa.documents.document import Operand
from hf_tabqa.modeling.encoded import Encoded
from hf_tabqa.modeling.options import Options
from hf_tabqa.modeling.search import Solution, solve
from hf_tabqa.pipelines.abstention import objection
from hf_tabqa.programs.executor import evaluate, execute
from hf_tabqa.programs.grammar import to_tokens
from hf_tabqa.programs.language import Call, Program, references, walk
from hf_tabqa.programs.rendering import source


def in_context(example: Example, encoded: Encoded) -> bool:
    """Whether the model can point at every number and row that the gold program takes from the page."""
    options = Options((), encoded)
    return example.program is not None and all(options.meaning(r).any() for r in references(example.program))


def verdict(example: Example, encoded: Encoded, best: Solution | None) -> str:
    """The first stage that went wrong."""
    if best and example.is_answered_by(best.result):
        return "right"
    if example.program is None or not example.is_answered_by(execute(example.program)):
        return "parsing or annotation"
    if not in_context(example, encoded):
        return "retrieval"
    if best is None:
        return "operator"
    if _operands(best.program) == _operands(example.program):
        return "order" if _symbols(best.program) == _symbols(example.program) else "operator"
    return "operand" if _operators(best.program) == _operators(example.program) else "operator and operand"


def _operands(program: Program) -> set[object]:
    return {evaluate(piece) if isinstance(piece, Operand) else piece for piece in references(program)}


def _symbols(program: Program) -> Counter[str]:
    return Counter(token for token in to_tokens(program) if isinstance(token, str))


def _operators(program: Program) -> Counter[str]:
    return Counter(node.operator for node in walk(program) if isinstance(node, Call))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--show", nargs="+", default=[], help="print the questions of these classes")
    options = parser.parse_args()
    model = Answerer(options.model).model
    examples = [to_example(record) for record in load_records(options.data, options.split)]
    verdicts, lengths, recalled, in_beam = Counter(), [], 0, 0
    for example in tqdm(examples, unit="question"):
        encoded = model.processor(example.question, example.document)
        solutions = solve(model, encoded)
        found = verdict(example, encoded, solutions[0] if solutions else None)
        verdicts[found] += 1
        lengths.append(len(encoded.input_ids))
        recalled += in_context(example, encoded)
        in_beam += any(example.is_answered_by(solution.result) for solution in solutions)
        if found in options.show and solutions and example.program:
            programs = f"gold {source(example.program)}, ours {source(solutions[0].program)}"
            print(f"[{found}] {example.id}: {example.question.text}\n    {programs}")
    abstained = sum(objection(example.question, example.document) is not None for example in examples)
    print(f"{len(examples)} questions; mean input {fmean(lengths):.1f} tokens")
    shares = {
        "all gold operands in context": recalled,
        "right result in the beam": in_beam,
        "ask abstains at once": abstained,
    }
    for name, count in [*shares.items(), *verdicts.most_common()]:
        print(f"{name:30}{count:5}{100 * count / len(examples):8.2f}%")


if __name__ == "__main__":
    main()
