"""The examples of a training run: several benchmarks and synthetic questions, and those held out of it."""

import logging
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from hf_tabqa.data.example import Example
from hf_tabqa.data.own import read_examples
from hf_tabqa.data.split_files import Record
from hf_tabqa.data.synthetic import among, synthesize
from hf_tabqa.documents.document import Document
from hf_tabqa.errors import TabQAError
from hf_tabqa.metrics.benchmarks import BENCHMARKS, Benchmark
from hf_tabqa.modeling.search import Solution

logger = logging.getLogger(__name__)

_HELD_OUT_TABLES = 16  # one in so many
_HELD_OUT_SYNTHETIC = 50  # one question for so many
_OTHER_PAGES = 3


class Case(NamedTuple):
    """A held-out question, and whether a list of solutions, best first, answers it."""

    example: Example
    is_answered_by: Callable[[Sequence[Solution]], bool]


def is_held_out(name: str, record: Record) -> bool:
    """TAT-QA's and HiTab's dev sets stand in for test sets, so some of their training tables serve as dev.

    Of FinQA's dev set, the pages of every other company are used, and the rest can check the calibration.
    """
    if name == "finqa":
        return zlib.crc32(record["id"].split("/")[0].encode()) % 2 == 0
    return zlib.crc32(record["table_id"].encode()) % _HELD_OUT_TABLES == 0


def mixture(
    names: Sequence[str], data: Path | None, synthetic: int, crowded: float, most: int | None, seed: int
) -> tuple[list[Example], list[Case]]:
    """`crowded` is the share of the benchmarks' questions whose document is put among others."""
    examples: list[Example] = []
    cases: list[Case] = []
    for name in names:
        if name not in BENCHMARKS or name == "multihiertt":
            raise TabQAError(f"cannot train on '{name}'; the benchmarks are finqa, tatqa and hitab")
        train, held = _records(
            name, data / name if data and (data / name).is_dir() else data, alone=len(names) == 1
        )
        benchmark = BENCHMARKS[name]
        examples += map(benchmark.to_example, train[:most])
        cases += [_case(benchmark, record) for record in held[:most] if record["answer"] is not None]
    documents, chance = list(dict.fromkeys(example.document for example in examples)), Random(seed)
    for at, example in enumerate(examples):
        if chance.random() < crowded:
            others = {_name(other): other for other in chance.choices(documents, k=_OTHER_PAGES)}
            others.pop(_name(example.document), None)
            examples[at] = replace(example, document=among(example.document, list(others.values()), chance))
    held_out = synthesize([], synthetic // _HELD_OUT_SYNTHETIC, seed + 1)
    cases += [Case(example, partial(_gives_answer, example)) for example in held_out]
    return examples + synthesize(documents, synthetic, seed), cases


def own_questions(path: Path, held_out_share: float) -> tuple[list[Example], list[Case]]:
    """A question that has no program is reported, and can still be held out."""
    examples: list[Example] = []
    cases = []
    for example in read_examples(path):
        if zlib.crc32(example.question.text.encode()) / 2**32 < held_out_share:
            cases.append(Case(example, partial(_gives_answer, example)))
        elif example.problem:
            logger.warning("Not training on %s: %s. Give its formula.", example.id, example.problem)
        else:
            examples.append(example)
    return examples, cases


def _name(document: Document) -> str:
    return next(document.fragments()).place.source if document.blocks else ""


def _records(name: str, data: Path | None, *, alone: bool) -> tuple[Sequence[Record], Sequence[Record]]:
    builder = BENCHMARKS[name].builder
    train = builder.load(data, "train")
    if name != "finqa":
        return [r for r in train if not is_held_out(name, r)], [r for r in train if is_held_out(name, r)]
    has_dev = data is None or (data.is_dir() and "dev" in builder.split_files(data))
    return train, [r for r in (builder.load(data, "dev") if has_dev else ()) if alone or is_held_out(name, r)]


def _case(benchmark: Benchmark, record: Record) -> Case:
    example = benchmark.to_example(record)

    def is_answered_by(solutions: Sequence[Solution]) -> bool:
        found = [(solution.program, solution.result) for solution in solutions]
        return benchmark.is_right(benchmark.prediction(found, example, record), record)

    return Case(example, is_answered_by)


def _gives_answer(example: Example, solutions: Sequence[Solution]) -> bool:
    return bool(solutions) and example.is_answered_by(solutions[0].result)
