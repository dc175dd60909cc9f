"""Moves a written program's leaves to the places that a model points at."""

from hf_tabqa.data.searching import closeness, context, named_time, spanning
from hf_tabqa.documents.document import Line, Operand, Passage, operands
from hf_tabqa.documents.profiles import category
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.language import CONSTANTS, Call, Constant, Excerpt, Program, whole
from hf_tabqa.programs.operators import CATEGORY_FILTERS, THRESHOLDS

_FIRST_SETTING = {"top": 1, "bottom": 1, "compound": 2, **dict.fromkeys(THRESHOLDS, 2)}
"""From which argument on an operator's numbers come from the question, even if a cell has their value."""


def pointable(node: Program, question: Question, *, is_setting: bool = False) -> Program:
    """Limits and times are the question's, a category is its column's, and a phrase is a `span`."""
    match node:
        case Call("during", (values, line, Excerpt() as time)):
            return Call("during", (pointable(values, question), line, named_time(time.text, question)))
        case Call(name, (values, Line() as line, *names)) if name in CATEGORY_FILTERS:
            return Call(name, (pointable(values, question), line, *(_category(n, line) for n in names)))
        case Call("divide" | "multiply" as name, (first, Operand() as factor)) if (
            factor.value in CONSTANTS and not closeness(context(factor.fragment), question)
        ):
            return Call(name, (pointable(first, question), pointable(factor, question, is_setting=True)))
        case Call(name, arguments) if name != "span":
            start = 0 if is_setting else _FIRST_SETTING.get(name, len(arguments))
            moved = (pointable(part, question, is_setting=at >= start) for at, part in enumerate(arguments))
            return Call(name, tuple(moved))
        case Excerpt(Passage() as passage) if node.text != passage.text:
            return spanning(passage, node.text) or node
        case Operand() | Constant() if is_setting or isinstance(node, Constant):
            stated = (number for number in operands([question]) if number.value == node.value)
            return next(stated, Constant(node.value) if node.value in CONSTANTS else node)
    return node


def _category(name: Program, line: Line) -> Program:
    if not isinstance(name, Excerpt):
        return name
    return next((whole(cell) for cell in line.cells if category(cell.text) == category(name.text)), name)
