"""A PDF's text as lines of phrases, with their positions."""

import logging
import re
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from hf_tabqa.documents.alignment import Box, glued
from hf_tabqa.errors import TabQAError

logger = logging.getLogger(__name__)

MAX_PAGES = 5000

_GAP = 0.75  # between two phrases, in heights of the text; a space is about a quarter
_PAGE_NUMBER = re.compile(r"(?:page |- ?)?\d{1,4}(?: ?-| (?:of|/) \d+)?", re.IGNORECASE)
_LEADER = re.compile(r"(?:\. ?){4,}")


class TextLine(NamedTuple):
    boxes: list[Box]
    page: int
    middle: float  # from the top
    height: float


def read_lines(path: Path) -> list[TextLine]:
    """From top to bottom, page by page, without page numbers."""
    lines, pictured = [], []
    try:
        with closing(pypdfium2.PdfDocument(path)) as document:
            if len(document) > MAX_PAGES:
                raise TabQAError(f"{path}: more pages than the limit of {MAX_PAGES:,}")
            for number, page in enumerate(document, start=1):
                found = _page_lines(page, number)
                if not found and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                    pictured.append(number)
                lines += found
                page.close()
    except pypdfium2.PdfiumError:
        raise TabQAError(f"{path}: not a valid PDF file, or protected by a password") from None
    if 2 * len(pictured) > len({line.page for line in lines}) + len(pictured) or not lines:
        raise TabQAError(f"{path}: it is scanned, or has no text; run text recognition (OCR) on it first")
    if pictured:
        pages = ", ".join(map(str, pictured))
        logger.warning("%s: these pages are scans or pictures, and have no text to read: %s.", path, pages)
    return lines


def _page_lines(page: Any, number: int) -> list[TextLine]:
    lines: list[TextLine] = []
    for word in sorted(_words(page, number), key=lambda word: word.middle):
        if lines and word.middle - lines[-1].middle < 0.5 * max(word.height, lines[-1].height):
            lines[-1].boxes.extend(word.boxes)
            lines[-1] = word._replace(boxes=lines[-1].boxes) if word.height > lines[-1].height else lines[-1]
        else:
            lines.append(word)
    lines = [line._replace(boxes=_phrases(line)) for line in lines]
    for end in (0, -1):
        if lines and len(lines[end].boxes) == 1 and _PAGE_NUMBER.fullmatch(lines[end].boxes[0].text):
            lines = (
                lines
                if re.fullmatch(r"(?:19|20)\d\d", lines[end].boxes[0].text)
                else lines[1 + end : end or None]
            )
    return lines


def _words(page: Any, number: int) -> list[TextLine]:
    """Each word as a line of its own. Smaller digits at a word's end are a footnote mark."""
    words = []
    with closing(page.get_textpage()) as layer:
        codes = (raw.FPDFText_GetUnicode(layer.raw, at) for at in range(layer.count_chars()))
        text = "".join("-" if code == 2 else chr(code) if code > 31 else " " for code in codes)
        for match in re.finditer(r"\S+", _LEADER.sub(lambda dots: " " * len(dots[0]), text)):
            left, bottom, _, top = layer.get_charbox(match.start(), loose=True)
            end, word = match.end(), match[0]
            while end > match.start() + 1 and _height(layer, end - 1) < 0.85 * (top - bottom):
                end -= 1
            if text[end : match.end()].isdigit():
                word = f"{text[match.start() : end]} ({text[end : match.end()]})"
            right = max(layer.get_charbox(match.end() - 1, loose=True)[2], left)
            words.append(TextLine([Box(word, left, right)], number, -(top + bottom) / 2, top - bottom))
    return words


def _height(layer: Any, at: int) -> float:
    _, bottom, _, top = layer.get_charbox(at, loose=True)
    return top - bottom


def _phrases(line: TextLine) -> list[Box]:
    phrases: list[Box] = []
    for word in sorted(line.boxes, key=lambda box: box.left):
        # Statements set the currency at the column's left edge, close to the number before it.
        starts_amount = word.text in "$€£¥" and phrases and phrases[-1].text[-1] in "0123456789)—"
        if phrases and word.left - phrases[-1].right < _GAP * line.height and not starts_amount:
            phrases[-1] = Box(f"{phrases[-1].text} {word.text}", phrases[-1].left, word.right)
        else:
            phrases.append(word)
    return glued(phrases)
