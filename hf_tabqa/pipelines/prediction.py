"""Answers a benchmark's questions in its submission format."""

from collections.abc import Sequence
from typing import Any

from tqdm import tqdm

from hf_tabqa.data.split_files import Record
from hf_tabqa.metrics.benchmarks import Benchmark
from hf_tabqa.pipelines.answering import Answerer


def predict(answerer: Answerer, benchmark: Benchmark, records: Sequence[Record]) -> dict[str, Any]:
    """For each id, the best answer that the benchmark's format can express. It never abstains."""

    def prediction(record: Record) -> Any:
        example = benchmark.to_example(record, gold=False)
        found = (
            (solution.program, solution.result)
            for solution in answerer.solutions(example.question, example.document)
        )
        return benchmark.prediction(found, example, record)

    made = tqdm(answerer.engine.each(prediction, records), "Answering", len(records), unit="question")
    return {record["id"]: own for own, record in zip(made, records, strict=True)}
