"""Reads a program's text and binds its leaves to a document."""

import json
import re
from collections import deque

from hf_tabqa.documents.dates import find_phrases
from hf_tabqa.documents.document import Document, Fragment, Line, operands
from hf_tabqa.documents.question import read_question
from hf_tabqa.programs.language import Call, Constant, Excerpt, Program, ProgramError, whole
from hf_tabqa.programs.operators import type_of

MAX_DEPTH = 50

_NUMBER = r"-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?%?"
_TOKEN = re.compile(rf'{_NUMBER}|[a-z_]+\s*\(|"(?:[^"\\]|\\.)*"|\S', re.ASCII | re.IGNORECASE)


def parse(text: str, document: Document | None = None) -> Program:
    """A number binds to its first place in the document, and is a constant if it has none.

    >>> from hf_tabqa.programs.executor import execute
    >>> execute(parse("growth(110, sum(60, 40))"))
    0.1
    """
    tokens = deque(_TOKEN.findall(text))
    program = _Parser(tokens, document or Document(())).expression(0)
    if tokens:
        raise ProgramError(f"unexpected '{tokens[0]}' after the end of the program")
    type_of(program)
    return program


class _Parser:
    def __init__(self, tokens: deque[str], document: Document) -> None:
        self.tokens = tokens
        self.document = document
        self.fragments: list[Fragment] = list(document.fragments())
        self.fragments += [cell for table in document.tables for key in table.keys for cell in key.cells]
        self.numbers = {operand.value: operand for operand in reversed(operands(self.fragments))}

    def take(self) -> str:
        if not self.tokens:
            raise ProgramError("the program ends too early")
        return self.tokens.popleft()

    def expression(self, depth: int) -> Program:
        if depth > MAX_DEPTH:
            raise ProgramError(f"the program is nested deeper than {MAX_DEPTH} calls")
        token = self.take()
        if re.fullmatch(_NUMBER, token, re.ASCII | re.IGNORECASE):
            value = float(token[:-1]) / 100 if token.endswith("%") else float(token)
            return self.numbers.get(value, Constant(value))
        if token.startswith('"'):
            return self.excerpt(_unquoted(token))
        if not token.endswith("(") or token == "(":
            raise ProgramError(f"unexpected '{token}'")
        name = token[:-1].strip().lower()
        if name in ("row", "column"):
            return self.line(name)
        if self.tokens and self.tokens[0] == ")":
            self.take()
            return Call(name, ())
        arguments = [self.expression(depth + 1)]
        while (separator := self.take()) == ",":
            arguments.append(self.expression(depth + 1))
        if separator != ")":
            raise ProgramError(f"expected ',' or ')', found '{separator}'")
        return Call(name, tuple(arguments))

    def line(self, kind: str) -> Program:
        label = _unquoted(self.take())
        if self.take() != ")":
            raise ProgramError(f"{kind} takes one quoted label")
        lines = [line for t in self.document.tables for line in (t.rows if kind == "row" else t.all_columns)]
        found = [line for line in lines if line.label.casefold() == label.casefold()]
        found = found or [line for line in lines if _ends_with(line, label)]
        if len(found) != 1:
            raise ProgramError(f"{len(found) or 'no'} {kind}s are labelled '{label}'")
        return found[0]

    def excerpt(self, text: str) -> Excerpt:
        equal = (fragment for fragment in self.fragments if fragment.text == text)
        fragment = next(equal, None) or next((f for f in self.fragments if text in f.text), None)
        if fragment is None and find_phrases(text):
            return whole(read_question(text))
        if fragment is None:
            raise ProgramError(f"the document does not contain '{text}'")
        start = fragment.text.index(text)
        return Excerpt(fragment, start, start + len(text))


def _ends_with(line: Line, label: str) -> bool:
    return bool(line.path) and line.path[-1].text.casefold() == label.casefold()


def _unquoted(token: str) -> str:
    try:
        text = json.loads(token)
    except json.JSONDecodeError:
        text = None
    if not isinstance(text, str):
        raise ProgramError(f"expected quoted text, found '{token}'")
    return text
