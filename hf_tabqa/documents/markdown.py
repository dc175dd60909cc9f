"""Markdown with pipe tables."""

import re
from collections.abc import Iterator
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token

from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.plain_text import add_plain_text
from hf_tabqa.documents.webpages import add_html
from hf_tabqa.errors import TabQAError

MAX_NESTING = 100

_BAR = re.compile(r"(?<!\\)\|")
# A superscript is a footnote mark, and must not join the digits before it.
_INLINE_TAGS = {"<sup>": " (", "</sup>": ")"}


def add_markdown(builder: DocumentBuilder, text: str) -> None:
    tokens = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").parse(text)
    if any(token.level >= MAX_NESTING - 1 for token in tokens):
        raise TabQAError(
            f"{builder.source}: lists or quotes are nested deeper than the limit of {MAX_NESTING}"
        )
    stream, lines = iter(tokens), text.split("\n")
    for token in stream:
        if token.type == "table_open":
            grid = _grid(stream, lines, builder.source)
            builder.add_table(grid, header_rows=1 if any(grid[0]) else None)
        elif token.type == "inline" and "|" in token.content:
            # Perhaps a table whose rule is missing or wrong.
            add_plain_text(builder, _plain(token, "\n"))
        elif token.type == "inline":
            builder.add_paragraph(_plain(token))
        elif token.type in ("fence", "code_block"):
            add_plain_text(builder, token.content)
        elif token.type == "html_block":
            _add_html_block(builder, token)


def _add_html_block(builder: DocumentBuilder, token: Token) -> None:
    markup = token.content.lower()
    if markup.count("<table") > markup.count("</table"):
        raise TabQAError(
            f"{builder.source}, line {_line(token) + 1}: an empty line cuts the HTML table in two"
        )
    add_html(builder, token.content)


def _grid(stream: Iterator[Token], lines: list[str], source: str) -> list[list[str]]:
    grid: list[list[str]] = []
    for token in takewhile(lambda token: token.type != "table_close", stream):
        if token.type == "tr_open":
            # Markdown drops the cells that the header has no column for.
            cells = _BAR.split(lines[_line(token)].lstrip("> \t").removeprefix("|").rstrip("| \t"))
            if grid and len(cells) > len(grid[0]):
                raise TabQAError(f"{source}, line {_line(token) + 1}: more cells than the table's header has")
            grid.append([])
        elif token.type == "inline":
            grid[-1].append(_plain(token))
    return grid


def _line(token: Token) -> int:
    return token.map[0] if token.map else 0


def _plain(inline: Token, line_break: str = " ") -> str:
    return "".join(_piece(child, line_break) for child in inline.children or ())


def _piece(token: Token, line_break: str) -> str:
    if token.type == "html_inline":
        return _INLINE_TAGS.get(token.content.lower(), " ")
    return line_break if token.type in ("softbreak", "hardbreak") else token.content
