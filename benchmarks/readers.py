"""Seconds for each reader, at a usual size and at ten times that, as a Markdown table.

    python -m benchmarks.readers

The command line is timed from start to exit. In Python and in the pipeline, the model is loaded already.
"""

import tempfile
import time
from pathlib import Path

import pandas as pd
from transformers import pipeline

import hf_tabqa
from benchmarks.processes import command
from benchmarks.scale import ON_REPORTS, ON_SHEETS, REPORT, write_report, write_sheet

ROWS, PAGES, QUESTIONS = 2000, 20, 30
FACTORS = (1, 10)


def seconds(run, *arguments) -> float:
    started = time.perf_counter()
    run(*arguments)
    return time.perf_counter() - started


def show(name: str, *columns) -> None:
    cells = (" / ".join(f"{time:.2f}" for time in times) for times in columns)
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def readers(folder: Path) -> None:
    answerer, ask = hf_tabqa.Answerer(), pipeline("numerical-question-answering", hf_tabqa.DEFAULT_MODEL)
    print("| one question on | command line | Python | pipeline |\n|---|---|---|---|")
    kinds = [
        (write_sheet, ROWS, "rows", ON_SHEETS[1], name)
        for name in ("csv", "xlsx", "json", "jsonl", "parquet")
    ]
    kinds += [
        (write_report, PAGES, "pages", ON_REPORTS[1], name) for name in ("md", "txt", "html", "docx", "pdf")
    ]
    for write, size, unit, question, suffix in kinds:
        paths = [folder / f"{size * factor}.{suffix}" for factor in FACTORS]
        for path in paths:
            write(path, int(path.stem))
        answerer(paths[0], question)  # which imports the reader
        whole = [command("ask", path, "-q", question).seconds for path in paths]
        show(
            f"{size:,} {unit} of {suffix}",
            whole,
            *([seconds(run, p, question) for p in paths] for run in (answerer, ask)),
        )
    frames = [pd.read_parquet(folder / f"{ROWS * factor}.parquet") for factor in FACTORS]
    show(
        f"{ROWS:,} rows of a DataFrame",
        (),
        *([seconds(run, f, ON_SHEETS[1]) for f in frames] for run in (answerer, ask)),
    )
    batches = [(ON_REPORTS * QUESTIONS * factor)[: QUESTIONS * factor] for factor in FACTORS]
    document = hf_tabqa.read(REPORT)
    show(
        f"one page, but {QUESTIONS} questions",
        [command("ask", REPORT, *(f"--question={q}" for q in batch)).seconds for batch in batches],
        [seconds(list, answerer.answer_all((document, q) for q in batch)) for batch in batches],
        [seconds(ask, REPORT, batch) for batch in batches],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        readers(Path(temporary))
