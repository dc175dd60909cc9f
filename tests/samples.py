"""Invented documents and questions that several tests use."""

from pathlib import Path

from hf_tabqa.data.finqa import to_example
from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.document import path_text
from hf_tabqa.ontology.vocabulary import PREFIXES, local_name

FLAN, BART = "google/flan-t5-small", "facebook/bart-base"
ROOT = Path(__file__).parents[1]
INSTRUMENTS, NAMESPACE = ROOT / "examples" / "instruments.ttl", "http://example.org/instruments#"
TURTLE = "".join(
    f"@prefix {name}: <{iri}> . " for name, iri in (PREFIXES | {"": "http://example.org/"}).items()
)
REPORT = ROOT / "examples" / "report.md"
STORED = ROOT / "tests" / "stored" / "questions-1"

PAGE = {
    "pre_text": ["rent expense was $ 42 million in 2023 .", "the table shows results ( in millions ) ."],
    "table": [
        ["", "2023", "2022"],
        ["revenue", "$ 5829", "$ 5735"],
        ["costs", "3614", "3670"],
        ["other", "-38 ( 38 )", "45"],
    ],
    "post_text": ["the tax rate was 21% ( 21 % ) ."],
}
_QUESTIONS = [
    ("what was the growth of revenue in 2023?", "subtract(5829, 5735), divide(#0, 5735)", 0.01639),
    ("what was the change in costs from 2022 to 2023?", "subtract(3614, 3670)", -56.0),
    ("what share of 2023 revenue was rent?", "divide(42, 5829)", 0.00721),
    ("what was the average revenue?", "table_average(revenue, none)", 5782.0),
    ("were costs greater in 2022 than in 2023?", "greater(3670, 3614)", "yes"),
    ("what were total costs over both years?", "add(3614, 3670)", 7284.0),
    ("what is the tax on 2022 revenue?", "multiply(5735, 21%)", 1204.35),
    ("what was the ratio of revenue to costs in 2022?", "divide(5735, 3670)", 1.56267),
]
RECORDS = [
    {"id": f"page-{number}", **PAGE, "qa": {"question": question, "program": program, "exe_ans": answer}}
    for number, (question, program, answer) in enumerate(_QUESTIONS)
]


def examples():
    flat = ({**record, **record["qa"], "answer": str(record["qa"]["exe_ans"])} for record in RECORDS)
    return [to_example(record) for record in flat]


def document(*blocks):
    """Strings are paragraphs, and lists are tables."""
    builder = DocumentBuilder("sample")
    for block in blocks:
        builder.add_paragraph(block) if isinstance(block, str) else builder.add_table(block)
    return builder.build()


def cells(parsed):
    return [cell for table in parsed.tables for row in table.rows for cell in row.cells]


def values(parsed):
    """Each cell's number, or its text, by its headers."""
    return {
        (path_text(cell.row_path), path_text(cell.column_path)): cell.quantities[0].value
        if cell.is_number
        else cell.text
        for cell in cells(parsed)
    }


def short(ontology, triples):
    """Triples as "head relation tail", by the tails of their IRIs."""
    return {" ".join(map(local_name, triple[1:])) for triple in ontology.spell(triples)}


def pick(ontology, *lines):
    return ontology.triples[[short(ontology, triple[None]) <= set(lines) for triple in ontology.triples]]


LOG = [
    ["Date", "Region", "Product", "Units", "Amount"],
    ["2023-12-28", "North", "Tea", "2", "120"],
    ["2024-01-15", "South", "Cocoa", "5", "80"],
    ["2024-03-02", "North", "Cocoa", "1", "45"],
    ["2024-03-20", "East", "Tea", "4", "300"],
    ["2024-04-09", "South", "Tea", "3", "60"],
    ["Total", "", "", "15", "605"],
]
