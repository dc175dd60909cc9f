"""Seconds for each command, at a usual size and at ten times that, as a Markdown table.

    python -m benchmarks.commands

The command line is timed from start to exit. In Python, the package is imported and the question-answering
model is loaded already.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from gradio_client import Client, handle_file
from transformers import pipeline

from benchmarks.ontology_scale import ontology
from benchmarks.processes import command, free_port, wait_until_listening
from benchmarks.readers import FACTORS, QUESTIONS, ROWS, seconds, show
from benchmarks.scale import ON_SHEETS, write_sheet
from hf_tabqa import DEFAULT_MODEL, Answerer, Completer, export, read, train_ontology
from hf_tabqa.metrics.benchmarks import BENCHMARKS
from hf_tabqa.ontology.projection import project
from hf_tabqa.pipelines.prediction import predict
from hf_tabqa.training.recipe import read_recipe, train
from hf_tabqa.views.page import page

CLASSES, QUESTION, FINQA = 300, ON_SHEETS[1], BENCHMARKS["finqa"]


def answering(folder: Path, factor: int) -> dict[str, tuple]:
    """Each job's command, and the same in Python and in the pipeline."""
    write_sheet(sheet := folder / "sheet.csv", ROWS * factor)
    ask, source, answerer = ("ask", sheet, "-q", QUESTION), folder / "ontology.ttl", Answerer()
    grounded = Answerer(ontology=source)
    piped = pipeline("numerical-question-answering", DEFAULT_MODEL, ontology=source)
    return {
        f"`ask --html`, {ROWS:,} rows": (
            (*ask, "--html", folder / "answer.html"),
            lambda: page(document := read(sheet), [answerer(document, QUESTION)]),
        ),
        f"`ask --ontology`, {ROWS:,} rows and {CLASSES} classes": (
            (*ask, "--ontology", source),
            lambda: grounded(sheet, QUESTION),
            lambda: piped(sheet, QUESTION),
        ),
        "`export --model`": (
            ("export", "--output", folder / "export"),
            lambda: export(DEFAULT_MODEL, folder / "export-2"),
        ),
    }


def benchmarking(folder: Path, factor: int) -> dict[str, tuple]:
    gold = {"question": "what was the change in sales?", "program": "subtract(9, 7)", "exe_ans": 2}
    table = [["", "2024", "2023"], ["sales", "9", "7"]]
    record = {"pre_text": ["costs rose ."] * 20, "post_text": [], "table": table, "qa": gold}
    records = [{"id": str(number), **record} for number in range(QUESTIONS * factor)]
    (folder / "dev.json").write_text(json.dumps(records))
    data, predicted, answerer = (
        ("--dataset", "finqa", "--data", folder),
        folder / "predicted.json",
        Answerer(),
    )
    recipe = Path("recipes/finetune.yaml")
    tuning = "--synthetic_questions", str(QUESTIONS * factor), "--num_train_epochs", "1", "--output_dir"
    return {
        f"`predict`, {QUESTIONS} questions": (
            ("predict", *data, "--output", predicted),
            lambda: predict(answerer, FINQA, FINQA.builder.load(folder, "dev")),
        ),
        f"`evaluate`, {QUESTIONS} predictions": (
            ("evaluate", *data, "--predictions", predicted),
            lambda: FINQA.score(FINQA.layout.read(predicted), FINQA.builder.load(folder, "dev")),
        ),
        f"`export --dataset`, {QUESTIONS} questions": (
            ("export", *data, "--output", folder / "parquet"),
            lambda: FINQA.builder(folder).export(folder / "parquet-2"),
        ),
        f"`train`, one pass over {QUESTIONS} questions": (
            ("train", recipe, *tuning, folder / "run"),
            lambda: train(*read_recipe(recipe, [*tuning, str(folder / "run-2")])),
        ),
    }


def completing(folder: Path, _factor: int) -> dict[str, tuple]:
    source, model, pairs = folder / "ontology.ttl", folder / "model", folder / "pairs.tsv"
    pairs.write_text("".join(f"urn:example:C{n}\turn:example:C0\n" for n in range(1, 4)))
    return {
        f"`onto project`, {CLASSES} classes": (
            ("onto", "project", source, "--output", folder / "triples.tsv"),
            lambda: project(source),
        ),
        "`onto train`": (
            ("onto", "train", source, "--output", model, "--holdout", pairs),
            lambda: train_ontology(source, folder / "model-2", holdout=pairs),
        ),
        "`onto evaluate`, 3 pairs": (
            ("onto", "evaluate", model, "--test", pairs),
            lambda: Completer(model).evaluate(pairs),
        ),
        "`onto suggest`, all classes": (("onto", "suggest", model), lambda: Completer(model).suggest()),
        "`onto audit`": (("onto", "audit", model), lambda: Completer(model).audit()),
        "`onto embed`": (
            ("onto", "embed", model, "--output", folder / "vectors.txt"),
            lambda: Completer(model).embed(folder / "vectors-2.txt"),
        ),
    }


def demo(sheets: list[Path]) -> None:
    port = free_port()
    line, started = [sys.executable, "-m", "hf_tabqa", "demo", "--port", str(port)], time.perf_counter()
    with subprocess.Popen(line, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until_listening(process, port)
            show("`demo`, until it listens", [time.perf_counter() - started], (), ())
            client = Client(f"http://127.0.0.1:{port}", verbose=False, analytics_enabled=False)
            ask = partial(client.predict, api_name="/ask")
            times = [seconds(ask, [handle_file(sheet)], QUESTION) for sheet in sheets]
            show(f"`demo`, uploading and asking {ROWS:,} rows", times, (), ())
        finally:
            process.terminate()


def main(folder: Path) -> None:
    times = {}
    for factor in FACTORS:
        (own := folder / str(factor)).mkdir()
        (own / "ontology.ttl").write_text("".join(ontology(CLASSES * factor)))
        for jobs in (answering, benchmarking, completing):
            for name, (arguments, *calls) in jobs(own, factor).items():
                with redirect_stdout(sys.stderr):
                    found = command(*arguments).seconds, *map(seconds, calls)
                for column, time_taken in zip(times.setdefault(name, ([], [], [])), found, strict=False):
                    column.append(time_taken)
    print("| command | command line | Python | pipeline |\n|---|---|---|---|")
    for name, columns in times.items():
        show(name, *columns)
    demo([folder / str(factor) / "sheet.csv" for factor in FACTORS])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
