"""HiTab (Cheng et al., 2022) as a `datasets` builder, as `Example`s, and the answers that it expects."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import datasets

from hf_tabqa.data.example import Example
from hf_tabqa.data.hitab_programs import from_hitab, in_hitab_units
from hf_tabqa.data.split_files import TEXT, TEXTS, Record, SplitFiles
from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.document import Document
from hf_tabqa.documents.grids import Region
from hf_tabqa.documents.question import read_question
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import is_grid, is_strings, parse_json_lines, read_json, read_text
from hf_tabqa.programs.executor import Result, execute
from hf_tabqa.programs.language import Program, ProgramError

_TABLE_FIELDS = ("title", "texts", "top_root", "left_root", "merged_regions")
_EDGES = ("first_row", "first_column", "last_row", "last_column")


class HiTab(SplitFiles):
    """The tables lie beside the samples, in `tables/raw/` or `tables.jsonl`.

    `table`, `answer` and `linked_cells` are JSON text. The gold fields are None where a file lacks them.
    """

    TITLE = "HiTab"
    DESCRIPTION = "Questions over hierarchical tables from statistical reports and Wikipedia."
    HOMEPAGE, LICENSE = "https://github.com/microsoft/HiTab", "Computational Use of Data Agreement 1.0"
    URL = "https://raw.githubusercontent.com/microsoft/HiTab/e04267b/data"
    FILE_NAMES = ("{}_samples.jsonl",)
    COLUMNS = (
        ("table_id", TEXT),
        ("table", TEXT),
        ("answer", TEXT),
        ("aggregation", TEXTS),
        ("linked_cells", TEXT),
    )

    @staticmethod
    def companions(path: Path) -> list[Path]:
        listed = [
            file for name in ("tables.jsonl", "tables.jsonl.gz") if (file := path.with_name(name)).is_file()
        ]
        files = listed[:1] or sorted((path.parent / "tables" / "raw").glob("*.json"))
        if not files:
            raise TabQAError(f"{path}: found neither tables/raw/ nor tables.jsonl beside it")
        return files

    @staticmethod
    def flatten(path: Path) -> Iterator[tuple[str, Record]]:
        samples, tables = parse_json_lines(read_text(path), str(path)), _tables(HiTab.companions(path))
        for number, sample in enumerate(samples, start=1):
            where = f"{path}, sample {number}"
            match sample:
                case {"id": str(name), "table_id": str(table), "question": str(question)}:
                    if table not in tables:
                        raise TabQAError(f"{where}: there is no table '{table}'")
                    gold = {
                        f: None if sample.get(f) is None else json.dumps(sample[f])
                        for f in ("answer", "linked_cells")
                    }
                    kinds = sample["aggregation"] if is_strings(sample.get("aggregation")) else None
                    yield (
                        where,
                        {
                            "id": name,
                            "question": question,
                            "table_id": table,
                            "table": _checked(tables[table], where),
                            "aggregation": kinds,
                            **gold,
                        },
                    )
                case _:
                    raise TabQAError(f"{where}: expected an 'id', a 'table_id' and a 'question'")

    def download(self, manager: datasets.DownloadManager) -> Mapping[str, str]:
        folder, files = Path(manager.download_and_extract(f"{self._url}/tables.zip")), {}
        for split, path in super().download(manager).items():
            files[split] = str(folder / self.FILE_NAMES[0].format(split))
            Path(files[split]).write_bytes(Path(path).read_bytes())
        return files


def _tables(files: list[Path]) -> dict[str, Any]:
    if files[0].suffix == ".json":
        return {file.stem: read_json(file) for file in files}
    tables = parse_json_lines(read_text(files[0]), str(files[0]))
    return {table.get("table_id", ""): table for table in tables if isinstance(table, dict)}


def _checked(table: Any, where: str) -> str:
    if (
        not isinstance(table, dict)
        or not is_grid(table.get("texts"))
        or not set(_TABLE_FIELDS) <= table.keys()
    ):
        raise TabQAError(f"{where}: its table needs the fields {', '.join(_TABLE_FIELDS)}")
    return json.dumps({field: table[field] for field in _TABLE_FIELDS})


def to_example(record: Record, *, gold: bool = True) -> Example:
    """With `gold=False`, nothing but the table and the question is read."""
    question, document = read_question(record["question"]), _document(record["table_id"], record["table"])
    if gold and record["answer"] is not None and document.tables:
        with suppress(ProgramError):
            links = json.loads(record["linked_cells"] or "{}")
            program = from_hitab(
                json.loads(record["answer"]), record["aggregation"] or [], links, question, document
            )
            return Example(
                record["id"], question, document, program, execute(program), exact=True, origin=HiTab.TITLE
            )
    return Example(record["id"], question, document, origin=HiTab.TITLE)


@lru_cache(maxsize=4096)
def _document(name: str, text: str) -> Document:
    """The header trees say what a spreadsheet's merged cells and indents would."""
    table, builder = json.loads(text), DocumentBuilder(name)
    top, left = list(_nodes(table["top_root"])), list(_nodes(table["left_root"]))
    builder.add_sentence(table["title"])
    builder.add_table(
        [["" if text == "none" else text for text in row] for row in table["texts"]],
        "point",
        header_rows=1 + max((row for row, _, _ in top), default=0),
        label_columns=min((column for _, column, _ in top), default=1) or 1,
        merged=[Region(*(region[edge] for edge in _EDGES)) for region in table["merged_regions"]],
        indents={row: depth for row, _, depth in reversed(left)},
    )
    return builder.build()


def _nodes(parent: Mapping[str, Any], depth: int = 0) -> Iterator[tuple[int, int, int]]:
    for child in parent["children"]:
        yield child["row_index"], child["column_index"], depth
        yield from _nodes(child, depth + 1)


def to_prediction(program: Program, result: Result, example: Example, record: Record) -> list[Any]:
    return in_hitab_units(result, program)
