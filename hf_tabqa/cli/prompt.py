"""Questions typed one at a time, or piped in."""

import sys
from collections.abc import Iterator
from contextlib import suppress

from hf_tabqa.cli.printing import report
from hf_tabqa.errors import TabQAError


def typed_questions(refused: list[str]) -> Iterator[str]:
    """Until the input ends, or someone types "quit" or "exit". Bad ones are reported, and `refused`."""
    from hf_tabqa.documents.question import read_question

    is_terminal = sys.stdin.isatty()
    if is_terminal:
        with suppress(ImportError):  # Windows has no readline, and edits lines itself
            import readline  # noqa: F401

        print("Type a question, or 'quit'.", file=sys.stderr)
    while True:
        try:
            line = input("> " if is_terminal and sys.stdout.isatty() else "").strip()
        except EOFError:
            return
        if line.lower() in ("quit", "exit"):
            return
        if not line:
            continue
        try:
            read_question(line)
        except TabQAError as error:
            report(error)
            refused.append(line)
        else:
            yield line
