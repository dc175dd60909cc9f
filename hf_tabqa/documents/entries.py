"""Files that list questions: one entry a row of a CSV file, or an object of a JSON file."""

from pathlib import Path
from typing import Any

from hf_tabqa.documents.delimited import read_rows
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import parse_json, parse_json_lines, read_text

Entry = dict[str, Any]


def read_entries(path: Path) -> dict[int, Entry]:
    """The entries that are not blank, by their number, with lower-case names. Bare text is a `question`."""
    text, suffix = read_text(path), path.suffix.lower()
    listed: Any
    if suffix in (".json", ".jsonl"):
        listed = (parse_json if suffix == ".json" else parse_json_lines)(text, str(path))
    else:
        listed = _rows(text, str(path)) if suffix in (".csv", ".tsv") else text.split("\n")
    entries = {}
    for number, given in enumerate(listed if isinstance(listed, list) else [listed], start=1):
        pairs = given.items() if isinstance(given, dict) else [("question", given)]
        values = {_name(name): value.strip() if isinstance(value, str) else value for name, value in pairs}
        if entry := {name: value for name, value in values.items() if value != ""}:
            if not isinstance(entry.get("question"), str):
                raise TabQAError(f"{path}, entry {number}: expected text, or an object with a 'question'")
            entries[number] = entry
    if not entries:
        raise TabQAError(f"{path}: there is no question in it")
    return entries


def _name(header: str) -> str:
    return header.strip().lower().removesuffix("s")


def _rows(text: str, source: str) -> list[Entry]:
    rows, separator = read_rows(text, source)
    for at, header in enumerate(rows):
        if "question" in map(_name, header):
            # A lone column's questions may hold the separator unquoted.
            body = rows[at + 1 :] if len(header) > 1 else [[f"{separator} ".join(r)] for r in rows[at + 1 :]]
            for number, row in enumerate(body, start=at + 2):
                if any(row[len(header) :]):
                    raise TabQAError(
                        f"{source}, row {number}: more cells than the header has; quote its text"
                    )
            return [{}] * (at + 1) + [dict(zip(header, row, strict=False)) for row in body]
    raise TabQAError(f"{source}: no column is headed 'question'")
