"""Tables that are laid out for the eye: a cell may be cut in pieces, and columns exist only as overlaps."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

from hf_tabqa.documents.builder import DocumentBuilder, check_size
from hf_tabqa.documents.grids import Region

_OPENS = re.compile(r"(?:US)?[$€£¥] ?\(?|\(")
_CLOSES = re.compile(r"\)|%|\) ?%|% ?\)")


class Box(NamedTuple):
    """Text from one horizontal position to another, both included, and over `height` rows."""

    text: str
    left: float
    right: float
    height: int = 1


def glued(row: Sequence[Box]) -> list[Box]:
    """The filled boxes, with "$", the digits and ")" as one."""
    boxes: list[Box] = []
    for box in (box for box in row if box.text.strip()):
        text, last = box.text.strip(), boxes[-1].text.strip() if boxes else ""
        opened = _OPENS.fullmatch(last) and re.match(r"[-−–—(.\d]", text)
        if opened or (_CLOSES.fullmatch(text) and re.search(r"(?:[-−–—)]|\d)$", last) and not _is_year(last)):
            boxes[-1] = Box(last + text, boxes[-1].left, box.right)
        else:
            boxes.append(box)
    return boxes


def _is_year(text: str) -> bool:
    """Headers read "2023 | %"."""
    return re.fullmatch(r"(?:.* )?(?:19|20)\d\d", text) is not None


def add_boxes(builder: DocumentBuilder, rows: Sequence[Sequence[Box]], **options: Any) -> None:
    """Add a table with the fewest columns that give each box one: spacers vanish, and headers span."""
    rows = [glued(row) for row in rows]
    columns: list[float] = []
    for box in sorted((box for row in rows for box in row), key=lambda box: box.right):
        if not columns or columns[-1] < box.left:
            columns.append(box.right)
    check_size(len(rows), len(columns), builder.source)
    grid, merged = [[""] * len(columns) for _ in rows], []
    for at, row in enumerate(rows):
        for box in row:
            first, last = bisect_left(columns, box.left), bisect_right(columns, box.right) - 1
            grid[at][first] = f"{grid[at][first]} {box.text}" if grid[at][first] else box.text
            if last > first or box.height > 1:
                merged.append(Region(at, first, at + box.height - 1, last))
    builder.add_table(grid, merged=merged, **options)
