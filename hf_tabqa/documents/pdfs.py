"""PDFs with text. Tables are found from the positions of the words, so they need no ruling."""

from collections import Counter
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median

from hf_tabqa.documents.alignment import Box, add_boxes
from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.pdf_lines import TextLine, read_lines
from hf_tabqa.documents.plain_text import table_lines

_PARAGRAPH_GAP = 1.6  # in heights of the text
_PROSE = 6  # words in a phrase


def add_pdf(builder: DocumentBuilder, path: Path) -> None:
    lines = _without_running_heads(read_lines(path))
    cells = [[box.text for box in line.boxes] for line in lines]
    flags = table_lines([[" ".join(texts)] if _is_prose(texts) else texts for texts in cells])
    for at in range(len(lines) - 2, -1, -1):
        # A header over all the values, such as "Year ended", is one phrase.
        if flags[at + 1] and len(cells[at]) == 1 and lines[at].page == lines[at + 1].page:
            start = lines[at].boxes[0].left
            flags[at] |= (
                start > lines[at + 1].boxes[0].left - 20 and start > _margin(lines[at : at + 9]) + 100
            )
    for in_table, group in groupby(zip(flags, lines, strict=True), key=lambda pair: pair[0]):
        block = [line for _, line in group]
        if in_table:
            _add_table(builder, block)
        else:
            for _, page in groupby(block, key=lambda line: line.page):
                _add_prose(builder, list(page))


def _without_running_heads(lines: list[TextLine]) -> list[TextLine]:
    """A text that opens or closes most pages is read once, so that it does not cut a long table in pieces."""
    pages = [list(page) for _, page in groupby(lines, key=lambda line: line.page)]
    edges = [line for page in pages if len(page) > 2 for line in (page[0], page[-1]) if len(line.boxes) == 1]
    counts, seen, repeats = Counter(line.boxes[0].text for line in edges), set(), set()
    for line in edges:
        if (text := line.boxes[0].text) in seen and 2 * counts[text] > len(pages):
            repeats.add(id(line))
        seen.add(text)
    closing = [page[-1] for page in pages[:1] if page[-1] in edges and counts[page[-1].boxes[0].text] > 1]
    return [line for line in lines if id(line) not in repeats and line not in closing] + closing


def _is_prose(texts: list[str]) -> bool:
    return all(len(text.split()) >= _PROSE for text in texts)


def _margin(lines: list[TextLine]) -> float:
    return min(line.boxes[0].left for line in lines)


def _add_table(builder: DocumentBuilder, lines: list[TextLine]) -> None:
    margin = _margin(lines)
    values = min(line.boxes[1].left for line in lines if len(line.boxes) > 1)
    steps = [b.middle - a.middle for a, b in pairwise(lines) if a.page == b.page]
    gap = _PARAGRAPH_GAP * median(steps[:99] or [0])
    rows: list[list[Box]] = []
    indents, pages = {}, {}
    for above, line in zip([lines[0], *lines], lines, strict=False):
        if steps and line.page == above.page and line.middle - above.middle > gap:
            rows.append([])
        first, *rest = line.boxes
        if first.left < (margin + values) / 2:  # labels share a column, however they are indented
            indents[len(rows)] = round((first.left - margin) / 4) if first.text[0].isalpha() else 0
            first = Box(first.text, margin, margin)
        pages[len(rows)] = line.page
        rows.append([first, *rest])
    builder.page = lines[0].page
    add_boxes(builder, rows, indents=indents, pages=pages)


def _add_prose(builder: DocumentBuilder, lines: list[TextLine]) -> None:
    """Text in two columns is read one column after the other."""
    builder.page = lines[0].page
    paired = [
        line.boxes[1].left
        for line in lines
        if len(line.boxes) == 2 and _is_prose([b.text for b in line.boxes])
    ]
    gutter = min(paired) - 1 if len(paired) > 2 else float("inf")
    for on_right in (False, True):
        words: list[str] = []
        above: TextLine | None = None
        for line in lines:
            if texts := [box.text for box in line.boxes if (box.left > gutter) == on_right]:
                if above and (
                    line.middle - above.middle > _PARAGRAPH_GAP * line.height
                    or abs(line.height - above.height) > 1
                ):
                    builder.add_paragraph(" ".join(words))
                    words = []
                words, above = words + texts, line
        builder.add_paragraph(" ".join(words))
