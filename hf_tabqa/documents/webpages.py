"""HTML, as SEC filings and saved web pages have it. Nothing is fetched, and no script runs."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from hf_tabqa.documents.alignment import Box, add_boxes, glued
from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.errors import TabQAError

MAX_NESTING = 250

_UNSEEN = {"script", "style", "head", "template", "noscript", "svg", "ix:header"}
_BLOCKS = {
    *"address article aside blockquote body caption dd div dl dt figcaption figure footer form".split(),  # noqa: SIM905
    *"h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section table td th tr ul".split(),  # noqa: SIM905
}
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super|position\s*:\s*relative;\s*top\s*:\s*-", re.IGNORECASE)
_INDENT = re.compile(
    r"(?:padding-left|margin-left|text-indent|padding\s*:(?:\s*[\d.]+[a-z]*\s){3})\s*:?\s*(-?\d+\.?\d*)(r?em|in)?"
)
_POINTS = {"": 1, "em": 12, "rem": 12, "in": 72}
_MAX_SPAN = 1000  # as in browsers


def add_html(builder: DocumentBuilder, text: str) -> None:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(), parser)
    if root is not None:
        _check_nesting(root, builder.source)
        words: list[str] = []
        _add_flow(builder, root, words)
        builder.add_paragraph("".join(words))


def _check_nesting(root: Any, source: str) -> None:
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_NESTING:
            raise TabQAError(f"{source}: elements are nested deeper than the limit of {MAX_NESTING}")


def _add_flow(builder: DocumentBuilder, element: Any, words: list[str]) -> None:
    """`words` is the paragraph so far."""

    def end_paragraph() -> None:
        if element.tag in _BLOCKS:
            builder.add_paragraph("".join(words))
            words.clear()

    if _is_unseen(element):
        return
    end_paragraph()
    # A table that holds tables only arranges the page.
    if element.tag == "table" and element.find(".//table") is None:
        _add_table(builder, element)
    elif element.tag == "br" or _is_raised(element):
        words.append(_text(element))
    else:
        words.append(element.text or "")
        for child in element:
            _add_flow(builder, child, words)
            words.append(child.tail or "")
    end_paragraph()


def _add_table(builder: DocumentBuilder, table: Any) -> None:
    for caption in table.iter("caption"):
        builder.add_paragraph(_text(caption))
    rows, indents = [], {}
    for at, cells in enumerate(_placed(table)):
        rows.append([box for box, _ in cells])
        if filled := [(box, cell) for box, cell in cells if box.text.strip()]:
            indents[at] = _indent(*filled[0])
    # Filings also set bullets and footnotes in tables: a mark, then the text.
    lines = [[box.text.strip() for box in glued(row)] for row in rows]
    if all(len(line) < 2 or (len(line) == 2 and len(line[0]) < 5 and len(line[1]) > 30) for line in lines):
        for line in lines:
            builder.add_paragraph(" ".join(line))
    else:
        add_boxes(builder, rows, indents=indents)


def _placed(table: Any) -> Iterator[list[tuple[Box, Any]]]:
    """Each row's cells, moved right past those that reach down from above."""
    reaching: dict[int, Box] = {}
    for row in (row for row in table.iter("tr") if not _is_unseen(row)):
        above = reaching
        reaching = {at: box._replace(height=box.height - 1) for at, box in above.items() if box.height > 2}
        cells, column = [], 0
        for cell in (cell for cell in row.iter("td", "th") if not _is_unseen(cell)):
            while column in above:
                column = int(above[column].right) + 1
            box = Box(_text(cell), column, column + _span(cell, "colspan") - 1, _span(cell, "rowspan"))
            cells.append((box, cell))
            if box.height > 1:
                reaching[column] = box
            column = int(box.right) + 1
        yield cells


def _span(cell: Any, name: str) -> int:
    digits = re.match(r"\s*(\d{1,9})", cell.get(name, ""))
    return min(max(int(digits[1]), 1), _MAX_SPAN) if digits else 1


def _indent(box: Box, cell: Any) -> float:
    styles = " ".join(part.get("style", "") for part in cell.iter())
    padding = sum(float(size) * _POINTS[unit] for size, unit in _INDENT.findall(styles.lower()))
    spaces = box.text[: len(box.text) - len(box.text.lstrip())]
    return round((padding + 3 * (spaces.count("\u00a0") + spaces.count("\u2003"))) / 4)


def _text(element: Any) -> str:
    if _is_unseen(element):
        return ""
    text = (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
    if _is_raised(element) and re.fullmatch(r"\w{1,2}", text.strip()) and text.strip() not in _SUFFIXES:
        return f" ({text.strip()})"  # a footnote mark must not join the digits before it
    return f" {text} " if element.tag in _BLOCKS or element.tag == "br" else text


_SUFFIXES = ("st", "nd", "rd", "th")


def _is_raised(element: Any) -> bool:
    return element.tag == "sup" or _RAISED.search(element.get("style", "")) is not None


def _is_unseen(element: Any) -> bool:
    return element.tag in _UNSEEN or _HIDDEN.search(element.get("style", "")) is not None
