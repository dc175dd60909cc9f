"""DOCX files. Tracked insertions count, and tracked deletions do not."""

from pathlib import Path
from typing import Any

from lxml import etree

from hf_tabqa.documents.alignment import Box, add_boxes
from hf_tabqa.documents.archives import office_file
from hf_tabqa.documents.builder import DocumentBuilder

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_OLD_COPY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_PARTS = ("word/footnotes.xml", "word/endnotes.xml")
_SIGNS = {f"{_W}tab": " ", f"{_W}br": " ", f"{_W}noBreakHyphen": "-"}


def add_word_file(builder: DocumentBuilder, path: Path) -> None:
    with office_file(path, "DOCX") as archive:
        names = archive.namelist()
        main = next(name for name in names if name.startswith("word/document") and name.endswith(".xml"))
        for part in (main, *(name for name in _PARTS if name in names)):
            root = etree.fromstring(archive.read(part), etree.XMLParser(resolve_entities=False))
            etree.strip_elements(root, _OLD_COPY, f"{_W}moveFrom")
            _add_blocks(builder, root)


def _add_blocks(builder: DocumentBuilder, parent: Any) -> None:
    for element in parent:
        if element.tag == f"{_W}tbl" and element.find(f".//{_W}tbl") is None:
            _add_table(builder, element)
        elif element.tag == f"{_W}p":
            builder.add_paragraph(_text(element))
            for box in element.iter(f"{_W}txbxContent"):
                _add_blocks(builder, box)
        else:
            _add_blocks(builder, element)


def _add_table(builder: DocumentBuilder, table: Any) -> None:
    rows: list[list[Box]] = []
    indents = {}
    starts: dict[int, tuple[int, int]] = {}  # for each column, where its latest cell stands in `rows`
    for at, row in enumerate(table.iter(f"{_W}tr")):
        rows.append([])
        column = int(_setting(row, "trPr", "gridBefore") or 0)
        for cell in row.iter(f"{_W}tc"):
            width = int(_setting(cell, "tcPr", "gridSpan") or 1)
            if _setting(cell, "tcPr", "vMerge") in ("", "continue") and column in starts:
                top, index = starts[column]
                rows[top][index] = rows[top][index]._replace(height=at - top + 1)
            else:
                starts[column] = at, len(rows[at])
                rows[at].append(Box(" ".join(map(_text, cell.iter(f"{_W}p"))), column, column + width - 1))
            column += width
        if (indent := row.find(f"{_W}tc[1]/{_W}p/{_W}pPr/{_W}ind")) is not None:
            indents[at] = float(indent.get(f"{_W}left") or indent.get(f"{_W}start") or 0) // 60
    add_boxes(builder, rows, indents=indents)


def _setting(element: Any, group: str, name: str) -> str | None:
    """Empty if it is set without a value, and None if it is not set."""
    found = element.find(f"{_W}{group}/{_W}{name}")
    return None if found is None else found.get(f"{_W}val", "")


def _text(paragraph: Any) -> str:
    pieces = []
    for run in paragraph.iter(f"{_W}r"):
        if next(run.iterancestors(f"{_W}p")) is paragraph:
            text = "".join(
                (part.text or "") if part.tag == f"{_W}t" else _SIGNS.get(part.tag, "") for part in run
            )
            is_mark = _setting(run, "rPr", "vertAlign") == "superscript" and text.isdigit()
            pieces.append(f" ({text})" if is_mark else text)
    return "".join(pieces)
