"""Time and memory on generated files of growing size. Unix only; run it on an idle machine.

For each file, a fresh process reads and indexes it, and then answers the same few questions twice.
"""

import random
import re
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path
from statistics import fmean

import docx
import pandas as pd
from markdown_it import MarkdownIt
from reportlab.pdfgen.canvas import Canvas

import hf_tabqa
from benchmarks.processes import MEGABYTE
from hf_tabqa.cli.running import lasting_objects
from hf_tabqa.data.synthetic.facts import invent_facts
from hf_tabqa.data.synthetic.inventing import invent_series
from hf_tabqa.retrieval.index import index_of

REPORT = Path(__file__).parent.parent / "examples" / "report.md"
CASES = "1.md 200.md 2000.md 200.pdf 30.csv 10000.csv 100000.csv 100000.xlsx 100000.parquet"
ON_SHEETS = (
    "What is the total amount?",
    "What was the average amount for North?",
    "How many orders were there in March 2024?",
    "Which product had the highest total amount?",
    "What was the total amount for Tea in 2023?",
    "What was the amount of order 1012?",
)
ON_REPORTS = (
    "What was total revenue in 2025?",
    "By what percentage did total revenue grow from 2024 to 2025?",
    "What was the change in net income from 2024 to 2025?",
    "What share of total revenue in 2025 came from electric bicycles?",
)


def write_sheet(path: Path, rows: int) -> None:
    chance = random.Random(0)
    columns = {
        "Order ID": range(1000, 1000 + rows),
        "Date": sorted(date(2023, 1, 1) + timedelta(chance.randrange(730)) for _ in range(rows)),
        "Region": chance.choices(["North", "South", "East", "West"], k=rows),
        "Product": chance.choices(["Tea", "Cocoa", "Coffee", "Juice", "Milk"], k=rows),
        "Amount": [chance.randrange(100, 99_999) / 100 for _ in range(rows)],
    }
    frame = pd.DataFrame(columns)
    if path.suffix.startswith(".json"):
        frame.astype({"Date": str}).to_json(path, orient="records", lines=path.suffix == ".jsonl")
    else:
        {".csv": frame.to_csv, ".xlsx": frame.to_excel, ".parquet": frame.to_parquet}[path.suffix](
            path, index=False
        )


def page(chance: random.Random) -> str:
    """Twenty sentences and two tables, about anything but what the example report is asked."""
    parts = []
    while len(parts) < 2:
        with suppress(LookupError):
            sheet = invent_series(chance)
            rows = [
                "|".join(["", *row, ""])
                for row in (sheet.grid[0], ["---"] * len(sheet.grid[0]), *sheet.grid[1:])
            ]
            text = [fact.sentence for _ in range(4) for fact in invent_facts(chance)]
            parts += ["\n".join([*text, "", sheet.title, "", *rows])] * (not sheet.margins)
    return "\n\n".join(parts)


def write_report(path: Path, count: int) -> None:
    """The example report is the page in the middle."""
    chance = random.Random(0)
    pages = [page(chance) for _ in range(count - 1)]
    pages.insert(count // 2, REPORT.read_text("utf-8"))
    if path.suffix in (".pdf", ".docx"):
        (write_pdf if path.suffix == ".pdf" else write_word_file)(path, pages)
    else:
        text = "\n\n".join(pages)
        path.write_text(
            MarkdownIt().enable("table").render(text) if path.suffix == ".html" else text, "utf-8"
        )


def write_word_file(path: Path, pages: list[str]) -> None:
    file = docx.Document()
    for is_table, lines in groupby("\n\n".join(pages).split("\n"), lambda line: line.startswith("|")):
        if not is_table:
            file.add_paragraph(" ".join(lines))
            continue
        grid = [line[1:-1].split("|") for line in lines if "---" not in line]
        for row, texts in zip(file.add_table(len(grid), len(grid[0])).rows, grid, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text.strip(" *")
    file.save(path)


def write_pdf(path: Path, pages: list[str]) -> None:
    canvas = Canvas(str(path), (1200, 840))
    for text in pages:
        canvas.setFont("Helvetica", 8)
        for number, line in enumerate(line for line in text.split("\n") if "---" not in line):
            for column, cell in enumerate(re.sub(r"^[|#]+|[|]$|[*]", "", line).split("|")):
                canvas.drawString(40 + (80 + 75 * column) * bool(column), 800 - 11 * number, cell.strip())
        canvas.showPage()
    canvas.save()


def measure(path: Path, questions: tuple[str, ...]) -> str:
    answerer = hf_tabqa.Answerer()
    answerer(REPORT, ON_REPORTS[0])
    started = time.perf_counter()
    with lasting_objects():
        document = hf_tabqa.read(path)
        index_of(document)
    reading, rounds = time.perf_counter() - started, []
    for _ in range(2):
        rounds.append([])
        for question in questions:
            started = time.perf_counter()
            answerer(document, question)
            rounds[-1].append(1000 * (time.perf_counter() - started))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MEGABYTE
    further = rounds[0][1:]
    return (
        f"read {reading:6.2f} s, first question {rounds[0][0]:4.0f} ms, further {fmean(further):4.0f} ms "
        f"(slowest {max(further):4.0f}), asked again {fmean(rounds[1]):4.0f} ms, {megabytes:5.0f} MB"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or CASES.split():
            path = Path(folder, name)
            is_report = path.suffix in (".md", ".pdf")
            (write_report if is_report else write_sheet)(path, int(path.stem))
            with ProcessPoolExecutor(1) as pool:
                print(
                    f"{name:16}{pool.submit(measure, path, ON_REPORTS if is_report else ON_SHEETS).result()}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
