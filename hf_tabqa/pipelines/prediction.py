"""Answers a benchmark's questions in its submission format."""

from collections.abc import Sequence
from typing import Any

from tqdm import tqdm

from hf_tabqa.data.split_files import Record
from hf_tabqa.metrics.benchmarks import Benchmark
from hf_tabqa.pipelines.answering import Answerer


def predict(answerer: Answerer, benchmark: Benchmark, records: Sequence[Record]) -> dict[str, Any]:
    """For each id, the best answer that the benchmark's format can express. It never abstains."""
    predictions = {}
    for record in tqdm(records, "Answering", unit="question"):
        example = benchmark.to_example(record, gold=False)
        found = (
            (solution.program, solution.result)
            for solution in answerer.solutions(example.question, example.document)
        )
        predictions[record["id"]] = benchmark.prediction(found, example, record)
    return predictions
