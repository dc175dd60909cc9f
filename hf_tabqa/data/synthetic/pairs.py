"""Questions that set two amounts against each other, whether they are cells or totals."""

from collections.abc import Mapping
from random import Random

from hf_tabqa.data.synthetic.domains import Term
from hf_tabqa.data.synthetic.wording import Draft, only_if, say, superlatives
from hf_tabqa.documents.document import Operand
from hf_tabqa.programs.executor import evaluate
from hf_tabqa.programs.language import Program, call


def over_time(chance: Random, old: Program, new: Program, **slots: str | None) -> Draft:
    """The slots are `x`, what changes; `a` and `b`, the periods; and perhaps `owner` and `much`."""
    is_up = evaluate(new) > evaluate(old)
    programs = {
        "change": (6, call("subtract", new, old)),
        "growth": (7, call("growth", new, old)),
        "rose": (1, call("greater", new, old)),
        "fell": (0.7, call("less", new, old)),
        "multiple": (1, call("divide", new, old)),
        "gain": (2 * is_up, call("subtract", new, old)),
        "drop": (3 * (not is_up), call("subtract", old, new)),
        "percentage drop": (1.5 * (not is_up), call("negate", call("growth", new, old))),
    }
    moved = "[change|change|grow|rise|increase|go up|climb|improve]" if is_up else "[change|change|move]"
    return _drawn(
        chance, programs, slots | {"span": say("span", **slots), "moved": moved, "if_up": only_if(is_up)}
    )


def side_by_side(
    chance: Random, first: Program, second: Program, term: Term | None, **slots: str | None
) -> Draft:
    """Slots: the things `a` and `b`, their amounts `x` and `y`, `m`, `scope`, `owner` and `b_one`."""
    is_ahead = evaluate(first) > evaluate(second)
    large, small = (first, second) if is_ahead else (second, first)
    # The model sees which of two cells is larger, but not which of two totals.
    gap = (
        call("subtract", large, small)
        if isinstance(first, Operand)
        else call("abs", call("subtract", first, second))
    )
    programs = {
        "difference": (3, gap),
        "excess": (5, call("subtract", large, small)),
        "ratio": (4, call("divide", first, second)),
        "greater": (3, call("greater", first, second)),
        "less": (0.7, call("less", first, second)),
        "proportion": (3 * (not is_ahead), call("divide", first, second)),
        "minus": (0.5, call("subtract", first, second)),
        "percent above": (0.7 * is_ahead, call("growth", first, second)),
        "per": (5 * bool(slots.get("b_one")), call("divide", first, second)),
    }
    words = {
        "in_m": f"[in|for] {slots['m']}" if slots["m"] else "",
        "verb": (term and term.verb) or "have",
        "adjective": term.compared(more=True) if term else None,
        "comparative": term.compared(more=is_ahead) if term else None,
    }
    return _drawn(chance, programs, {**slots, **words, **superlatives(is_ahead)})


def either(chance: Random, values: Program, term: Term | None, **slots: str | None) -> Draft:
    """Which of `a` and `b` has more of `x`, or less."""
    is_top = chance.random() < 0.7
    words = {
        "past": (term and term.past) or "had",
        "if_verb": only_if(term and term.past),
        "comparative": term.compared(more=is_top) if term else None,
    }
    return say("choice", **slots, **words, **superlatives(is_top)), call(
        "argmax" if is_top else "argmin", values
    )


def _drawn(
    chance: Random, programs: Mapping[str, tuple[float, Program]], slots: Mapping[str, str | None]
) -> Draft:
    kind = chance.choices(list(programs), [weight for weight, _ in programs.values()])[0]
    return say(kind, **slots), programs[kind][1]
