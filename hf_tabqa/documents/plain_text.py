"""Plain text: paragraphs, and tables laid out with tabs, bars or runs of spaces."""

import re
from itertools import groupby, zip_longest

from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.quantities import parse_number
from hf_tabqa.errors import TabQAError

_GAP = re.compile(r"\t|\|| {2,}")
_RULE = re.compile(r"[-=_+|: \t]*[-=_]{3}[-=_+|: \t]*")
_BULLET = re.compile(r"^ *(?:[-*•]|\d{1,2}[.)]) +", re.MULTILINE)
_CURRENCY_GAP = re.compile(r"([$€£¥])( +)(?=[(\d])")


def add_plain_text(builder: DocumentBuilder, text: str) -> None:
    lines = [line.rstrip() for line in text.split("\n") if len(line) > 500 or not _RULE.fullmatch(line)]
    cells = [[cell.strip() for cell in _GAP.split(line) if cell.strip()] for line in lines]
    for in_table, group in groupby(zip(table_lines(cells), lines, strict=True), key=lambda pair: pair[0]):
        block = [line for _, line in group]
        if in_table:
            builder.add_table(_grid(block, builder.source))
        else:
            for paragraph in _BULLET.sub("\n", "\n".join(block)).split("\n\n"):
                builder.add_paragraph(paragraph)


def table_lines(cells: list[list[str]]) -> list[bool]:
    """A table is a run of lines with gaps, some with a number cell. Blanks and labels may interrupt it."""
    runs: list[list[int]] = []
    for at in (at for at, line in enumerate(cells) if len(line) > 1):
        between = [" ".join(line) for line in cells[runs[-1][-1] + 1 : at]] if runs else []
        if runs and (not between or _resumes_table(cells[at], between)):
            runs[-1].append(at)
        else:
            runs.append([at])
    flags = [False] * len(cells)
    for run in runs:
        if len(run) > 1 and any(
            parse_number(c) or parse_number(c, "comma") for at in run for c in cells[at][1:]
        ):
            flags[run[0] : run[-1] + 1] = [True] * (run[-1] + 1 - run[0])
    return flags


def _resumes_table(cells: list[str], between: list[str]) -> bool:
    is_data = any(number and not number.is_year for number in map(parse_number, cells))
    return is_data and len(between) <= 3 and all(map(_is_label, between))


def _is_label(line: str) -> bool:
    return len(line.split()) <= 8 and not line.endswith(".")


def _grid(lines: list[str], source: str) -> list[list[str]]:
    for separator in "\t|":
        if sum(separator in line for line in lines) > 1:
            return [line.split(separator) for line in lines]
    # Statements set the currency at the column's left edge, far from its number.
    lines = [_CURRENCY_GAP.sub(r"\2\1", line.expandtabs()) for line in lines]
    split = [_GAP.split(line.strip()) for line in lines]
    rows = [line for line, cells in zip(lines, split, strict=True) if len(cells) > 1]
    width = max(map(len, split))
    if all(len(cells) in (1, width) for cells in split):
        return split
    # Some cells are blank, and only their position tells which.
    ink = "".join(" " if set(column) == {" "} else "x" for column in zip_longest(*rows, fillvalue=" "))
    starts = [0, *(gutter.end() for gutter in re.finditer(r"(?<=x) {2,}", ink))]
    if len(starts) < width:
        raise TabQAError(f"{source}: the columns do not line up in the table that starts '{rows[0].strip()}'")
    spans = list(zip(starts, [*starts[1:], None], strict=True))
    pairs = zip(lines, split, strict=True)
    return [[line[start:end] for start, end in spans] if len(cells) > 1 else cells for line, cells in pairs]
