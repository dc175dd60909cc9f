"""Seconds for each reader and each command, at a usual size and at ten times that, as Markdown tables.

    python -m benchmarks.breadth [readers] [commands]

The command line is timed from start to exit. In Python and in the pipeline, the model is loaded already.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from transformers import pipeline

import hf_tabqa
from benchmarks.ontology_scale import ontology
from benchmarks.processes import command
from benchmarks.scale import ON_REPORTS, ON_SHEETS, REPORT, write_report, write_sheet

ROWS, PAGES, QUESTIONS, CLASSES = 2000, 20, 30, 300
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


def commands(folder: Path) -> None:
    times = {}
    for factor in FACTORS:
        (own := folder / f"times-{factor}").mkdir()
        for name, arguments in _commands(own, factor).items():
            times.setdefault(name, []).append(command(*arguments).seconds)
    print("| command | seconds |\n|---|---|")
    for name, own_times in times.items():
        show(name, own_times)


def _commands(folder: Path, factor: int) -> dict[str, tuple]:
    write_sheet(sheet := folder / "sheet.csv", ROWS * factor)
    (source := folder / "ontology.ttl").write_text("".join(ontology(CLASSES * factor)))
    (pairs := folder / "pairs.tsv").write_text(
        "".join(f"urn:example:C{n}\turn:example:C0\n" for n in range(1, 4))
    )
    gold = {"question": "what was the change in sales?", "program": "subtract(9, 7)", "exe_ans": 2}
    page = {
        "pre_text": ["costs rose ."] * 20,
        "post_text": [],
        "table": [["", "2024", "2023"], ["sales", "9", "7"]],
    }
    records = [{"id": str(number), **page, "qa": gold} for number in range(QUESTIONS * factor)]
    (folder / "dev.json").write_text(json.dumps(records))
    data, model, ask = (
        ("--dataset", "finqa", "--data", folder),
        folder / "model",
        ("ask", sheet, "-q", ON_SHEETS[1]),
    )
    tuning = (
        "--synthetic_questions",
        QUESTIONS * factor,
        "--num_train_epochs",
        1,
        "--output_dir",
        folder / "run",
    )
    return {
        f"`ask --html`, {ROWS:,} rows": (*ask, "--html", folder / "answer.html"),
        f"`ask --ontology`, {ROWS:,} rows and {CLASSES} classes": (*ask, "--ontology", source),
        f"`predict`, {QUESTIONS} questions": ("predict", *data, "--output", folder / "predicted.json"),
        f"`evaluate`, {QUESTIONS} predictions": (
            "evaluate",
            *data,
            "--predictions",
            folder / "predicted.json",
        ),
        f"`export --dataset`, {QUESTIONS} questions": ("export", *data, "--output", folder / "parquet"),
        f"`train`, one pass over {QUESTIONS} questions": ("train", "recipes/finetune.yaml", *tuning),
        f"`onto project`, {CLASSES} classes": ("onto", "project", source, "--output", folder / "triples.tsv"),
        "`onto train`": ("onto", "train", source, "--output", model, "--holdout", pairs),
        "`onto evaluate`, 3 pairs": ("onto", "evaluate", model, "--test", pairs),
        "`onto suggest`, all classes": ("onto", "suggest", model),
        "`onto audit`": ("onto", "audit", model),
        "`onto embed`": ("onto", "embed", model, "--output", folder / "vectors.txt"),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or ("readers", "commands"):
            {"readers": readers, "commands": commands}[name](Path(folder))


if __name__ == "__main__":
    main()
