"""A FinQA record's page, restored from its tokenised spelling to what a report would say."""

import re
from collections.abc import Mapping
from typing import Any

from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import is_grid, is_strings

# FinQA repeats percentages and negatives in brackets, pads punctuation with spaces, and spells typographic
# characters as their code points ("company 2019s").
_RESTORATIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"% \( [^()]{0,20}% \)", "%"),
        (r"(-([\d.]+)) \( \2 \)", r"\1"),
        (r" 2019s\b", "'s"),
        (r"\b201[cd]|\b201[34](?=[a-z]{2})|\b00a[0e]\b|\\+n", " "),
        (r"\s+", " "),
        (r"([($]) ", r"\1"),
        (r" ([),;:%?]|\.(?!\d))", r"\1"),
    ]
]
_CODED_DASH = re.compile(r"\$?201[34]%?")


def restore(text: str) -> str:
    """
    >>> restore("the company 2019s margin was 16.8% ( 16.8 % ) , or $ -5 ( 5 ) .")
    "the company's margin was 16.8%, or $-5."
    """
    for pattern, replacement in _RESTORATIONS:
        text = pattern.sub(replacement, text)
    return text.strip()


def check_page(record: Any, source: str) -> None:
    if not isinstance(record, Mapping):
        raise TabQAError(f"{source}: a FinQA record must be a JSON object")
    for field in ("pre_text", "post_text"):
        if not is_strings(record.get(field)):
            raise TabQAError(f"{source}: '{field}' must be a list of strings")
    if not is_grid(record.get("table")):
        raise TabQAError(f"{source}: 'table' must be a list of rows, each a list of strings")


def add_finqa_pages(builder: DocumentBuilder, records: list[Any]) -> None:
    """A page that several records share is read once."""
    pages = set()
    for number, record in enumerate(records, start=1):
        check_page(record, f"{builder.source}, record {number}")
        if (page := repr([record["pre_text"], record["table"], record["post_text"]])) not in pages:
            pages.add(page)
            add_finqa(builder, record)


def add_finqa(builder: DocumentBuilder, record: Mapping[str, Any]) -> None:
    """Reads `pre_text`, `table` and `post_text`, and nothing of the question or its gold fields."""
    check_page(record, builder.source)
    for sentence in record["pre_text"]:
        builder.add_sentence(restore(sentence))
    grid = [[restore(text) for text in row] for row in record["table"]]
    for row in grid[1:]:
        row[1:] = ["—" if _CODED_DASH.fullmatch(text) else text for text in row[1:]]
    builder.add_table(grid, "point")
    for sentence in record["post_text"]:
        builder.add_sentence(restore(sentence))
