"""Numbers and times that a program takes from its own question, which is not worded yet."""

from random import Random

from hf_tabqa.data.searching import named_time
from hf_tabqa.data.synthetic.wording import say
from hf_tabqa.documents.document import Fragment, Line, Operand, Place, operands
from hf_tabqa.documents.quantities import find_quantities
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.language import Call, Excerpt, Program

_BOUNDS = {"where_above": 6, "where_below": 4, "where_at_least": 2, "where_at_most": 1}


def quoted_number(text: str) -> Operand:
    return operands([Fragment(text, Place(""), find_quantities(text))])[0]


def quoted_time(text: str) -> Excerpt:
    text = text.removeprefix("the ")
    return Excerpt(Fragment(text, Place(""), ()), 0, len(text))


def bound(node: Program, question: Question) -> Program:
    """Point at the question's own words where the draft quotes it."""
    if isinstance(node, Call):
        return Call(node.operator, tuple(bound(argument, question) for argument in node.arguments))
    if not isinstance(node, Operand | Excerpt) or type(node.fragment) is not Fragment:
        return node
    if isinstance(node, Operand):
        return next(number for number in operands([question]) if number.value == node.value)
    return named_time(node.text, question)


def threshold(chance: Random, line: Line) -> tuple[str, str, list[Operand]]:
    """The words for a bound on a line's numbers, its operator and its arguments."""
    numbers = [cell.quantities[0] for cell in line.cells if cell.is_number]
    ends = sorted(float(f"{n.figure:.{chance.choice([1, 2, 2])}g}") for n in chance.choices(numbers, k=2))
    unit = numbers[0].unit if numbers[0].unit == "%" or chance.random() < 0.7 else ""
    spelled = [f"{end:{chance.choice([',', ''])}.10g}" for end in ends]
    limits = [quoted_number(f"{text}%" if unit == "%" else unit + text) for text in spelled]
    if chance.random() < 0.08 and ends[0] < ends[1]:
        return f"between {limits[0].text} and {limits[1].text}", "where_between", limits
    name, limit = chance.choices(list(_BOUNDS), list(_BOUNDS.values()))[0], chance.choice(limits)
    return say(name, limit=limit.text), name, [limit]
