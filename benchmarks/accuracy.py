"""One pass over a benchmark: its official scores, calibration, accuracy against coverage, and kinds of error.

    python -m benchmarks.accuracy --dataset tatqa --data FOLDER [--split held-out] [--show CLASS]

"held-out" is the part of the data that training leaves out for choices and for fitting the calibration. On
FinQA's dev set, calibration is scored on the other part only.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from benchmarks.errors import first_fault
from benchmarks.trust import summary
from hf_tabqa import DEFAULT_MODEL, Answerer
from hf_tabqa.data.finqa import FinQA
from hf_tabqa.data.searching import plain
from hf_tabqa.metrics.benchmarks import BENCHMARKS
from hf_tabqa.modeling.confidence import read_out
from hf_tabqa.pipelines.abstention import objection
from hf_tabqa.programs.executor import execute
from hf_tabqa.programs.rendering import source
from hf_tabqa.training.mixture import is_held_out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--dataset", choices=BENCHMARKS, required=True)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument(
        "--without", type=Path, help="leave out the questions of this FinQA folder's train split"
    )
    parser.add_argument("--torch", action="store_true", help="run the model in float32, not compiled")
    parser.add_argument("--show", nargs="+", default=[], help="print the questions of these classes")
    options = parser.parse_args()
    name, benchmark = options.dataset, BENCHMARKS[options.dataset]
    model = Answerer(options.model, compiled=not options.torch).engine
    if options.split == "held-out":
        records = benchmark.builder.load(options.data, "dev" if name == "finqa" else "train")
        records = [record for record in records if is_held_out(name, record) and record["answer"] is not None]
    else:
        records = benchmark.builder.load(options.data, options.split)
    if options.without:
        trained = {plain(record["question"]) for record in FinQA.load(options.without, "train")}
        records = [record for record in records if plain(record["question"]) not in trained]

    submission, faults, by_kind, trusted, shares = {}, Counter(), defaultdict(list), [], defaultdict(list)
    for record in tqdm(records, unit="question"):
        example = benchmark.to_example(record, gold=False)
        found = read_out(model, example.question, example.document)
        readings = [reading for reading in found.readings if reading.solution.result is not None]
        pairs = [(reading.solution.program, reading.solution.result) for reading in readings]
        submission[record["id"]] = benchmark.prediction(pairs, example, record)

        gold = benchmark.to_example(record).program
        golden = [(gold, execute(gold))] if gold else []
        right, gold_is_right, *in_beam = (
            benchmark.is_right(benchmark.prediction(some, example, record), record)
            for some in (pairs, golden, *([pair] for pair in pairs))
        )
        fault = (
            "nothing"
            if right
            else first_fault(gold if gold_is_right else None, found.encoded, pairs[0][0] if pairs else None)
        )
        faults[fault] += 1
        by_kind[record.get("answer_type") or (record.get("aggregation") or [""])[0]].append(right)
        shares["right result in the beam"].append(any(in_beam))
        shares["ask abstains"].append(objection(found) is not None)
        shares["hundreds of input tokens"].append(len(found.encoded.input_ids) / 100)
        if not (name == "finqa" and options.split == "dev" and is_held_out(name, record)):
            trusted.append((readings[0].confidence if readings else 0.0, right))
        if fault in options.show:
            programs = [source(program)[:120] for program in (gold, *[p for p, _ in pairs[:1]]) if program]
            print(f"[{fault}] {record['question']}  {record['answer'][:60]}\n    {'  /  '.join(programs)}")

    print({measure: round(value, 2) for measure, value in benchmark.score(submission, records).items()})
    print(summary(*zip(*trusted, strict=True)))
    print(", ".join(f"{label} {100 * fmean(values):.1f}" for label, values in shares.items()))
    print("first fault:", ", ".join(f"{fault} {count}" for fault, count in faults.most_common()))
    print(
        "right by kind:", ", ".join(f"{kind} {sum(own)}/{len(own)}" for kind, own in by_kind.items() if kind)
    )


if __name__ == "__main__":
    main()
