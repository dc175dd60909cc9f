"""Programs as token sequences in prefix order, and which tokens may come next.

A token is a symbol (an operator's name, a constant, or `END` after a variadic operator's last argument) or a
reference into the document. The state is the stack of arguments still owed.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from hf_tabqa.programs.language import ANSWER, CONSTANTS, LEAF_TYPES, Call, Constant, Program, Reference, Type
from hf_tabqa.programs.operators import OPERATORS

END = "end"
SYMBOLS = (END, *OPERATORS, *map(str, CONSTANTS))

Token: TypeAlias = str | Reference


class Slot(NamedTuple):
    accepts: Type
    optional: bool = False  # a variadic operator's further arguments, closed by END


State: TypeAlias = tuple[Slot, ...]

START: State = (Slot(ANSWER),)


def to_tokens(program: Program) -> list[Token]:
    if isinstance(program, Constant):
        return [f"{program.value:.15g}"]
    if not isinstance(program, Call):
        return [program]
    inner = [token for argument in program.arguments for token in to_tokens(argument)]
    return [program.operator, *inner, *([END] if OPERATORS[program.operator].variadic else [])]


def from_tokens(tokens: Iterable[Token]) -> Program:
    """The program that a complete, grammatical sequence spells."""
    stream = iter(tokens)
    return _node(next(stream), stream)


def _node(token: Token, rest: Iterator[Token]) -> Program:
    if not isinstance(token, str):
        return token
    if token not in OPERATORS:
        return Constant(float(token))
    spec = OPERATORS[token]
    heads = iter(rest.__next__, END) if spec.variadic else (next(rest) for _ in spec.parameters)
    return Call(token, tuple(_node(head, rest) for head in heads))


def advance(state: State, token: Token) -> State:
    """The state after an allowed token. It is empty once the program is complete."""
    rest = state if state[-1].optional and token != END else state[:-1]
    if not isinstance(token, str) or token not in OPERATORS:
        return rest
    spec = OPERATORS[token]
    more = (Slot(spec.parameters[-1], optional=True),) if spec.variadic else ()
    return (*rest, *more, *(Slot(accepts) for accepts in reversed(spec.parameters)))


def allows_symbol(state: State, symbol: str) -> bool:
    if symbol == END:
        return state[-1].optional
    if symbol in OPERATORS:
        return OPERATORS[symbol].result in state[-1].accepts
    # A constant alone answers nothing about the document.
    return state != START and Type.NUMBER in state[-1].accepts


def allows_references(state: State, references: Sequence[Reference]) -> list[bool]:
    accepted = {kind: found in state[-1].accepts for kind, found in LEAF_TYPES.items()}
    return [accepted[type(reference)] for reference in references]
