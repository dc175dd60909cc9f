"""Where on the way from a question to its program things first went wrong."""

from collections import Counter

from hf_tabqa.documents.document import Line, Operand
from hf_tabqa.modeling.encoded import Encoded
from hf_tabqa.programs.grammar import to_tokens
from hf_tabqa.programs.language import Call, Program, Reference, references, walk


def in_context(program: Program | None, encoded: Encoded) -> bool:
    """Whether the model can point at every number, line and text that a program takes from the document."""
    return program is not None and _pieces(program) <= set(map(_content, encoded.references))


def first_fault(gold: Program | None, encoded: Encoded, ours: Program | None) -> str:
    """`gold` is None if no program that we can find or read gives the gold answer."""
    if gold is None:
        return "parsing or annotation"
    if not in_context(gold, encoded):
        return "retrieval"
    if ours is None:
        return "operator"
    if _pieces(ours) == _pieces(gold):
        return "order" if _symbols(ours) == _symbols(gold) else "operator"
    return "operand" if _operators(ours) == _operators(gold) else "operator and operand"


def _content(piece: Reference) -> object:
    return (
        piece.value if isinstance(piece, Operand) else piece.place if isinstance(piece, Line) else piece.text
    )


def _pieces(program: Program) -> set[object]:
    return set(map(_content, references(program)))


def _symbols(program: Program) -> Counter[str]:
    return Counter(token for token in to_tokens(program) if isinstance(token, str))


def _operators(program: Program) -> Counter[str]:
    return Counter(node.operator for node in walk(program) if isinstance(node, Call))
