"""Questions from the templates in `wordings.yaml`, in which "[a|b]" offers a choice of words."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import yaml

from hf_tabqa.programs.language import Program

Draft = tuple[str, Program]
"""A question's template, with its slots filled and its choices still open, and its program."""

_CHOICE, _SLOT = re.compile(r"\[([^\[\]]*)\]"), re.compile(r"\{(\w+)\}")
_LAST_PHRASE = re.compile(r"^(.{15,}?) ((?:in|for|during|from|between) (?:(?! in | for | than ).){2,24})$")
_FILLER = re.compile(r"^(?:what(?:'s| is| was| are| were)|(?:tell|give|show) me) |\b(?:the|our) |'s\b")
_SIZES = ("two", "three", "four", "five", "six")


@cache
def listed(name: str) -> Any:
    return yaml.safe_load(Path(__file__).with_name(name).read_text("utf-8"))


def say(*kinds: str, **slots: str | None) -> str:
    """A choice among the wordings of some kinds whose slots are all set. `IndexError` if there is none."""
    wordings = listed("wordings.yaml")
    given = {name: f"[{words}]" for name, words in wordings["shared"].items()} | slots
    fitting = [
        text for kind in kinds for text in wordings[kind] if None not in map(given.get, _SLOT.findall(text))
    ]
    if not fitting:
        raise IndexError(kinds)
    return one_of([text.format_map(given) for text in fitting])


def only_if(condition: object) -> str | None:
    """For a slot that adds no words, and only says whether its wording fits."""
    return "" if condition else None


def superlatives(is_top: bool) -> dict[str, str]:
    """The slots for the highest, or for the lowest."""
    pairs = {
        "highest": ("[highest|highest|largest|biggest|greatest|most|top]", "[lowest|lowest|smallest|least]"),
        "most": ("most", "[least|fewest]"),
        "best": ("[best|top|strongest]", "[worst|weakest]"),
        "end": ("top", "bottom"),
        "peak": ("peak", "[bottom out|hit its low]"),
        "larger": ("[more|higher|larger|greater|bigger]", "[less|lower|smaller|fewer]"),
        "more": ("more", "[less|fewer]"),
        "exceed": ("[exceed|beat]", "[trail|fall short of]"),
    }
    return {name: pair[not is_top] for name, pair in pairs.items()}


def size_word(size: int) -> str | None:
    return _SIZES[size - 2] if 2 <= size < 2 + len(_SIZES) else None


def literal(text: str) -> str:
    """A document's words, made safe to stand in a template."""
    return re.sub(r" ?\(.*?\)|[\[\]:|*{}]", "", text).strip()


def one_of(options: Sequence[str]) -> str:
    return f"[{'|'.join(options)}]"


def chosen(template: str, chance: Random) -> str:
    """One text of those that a template offers."""
    text, count = template, 1
    while count:
        text, count = _CHOICE.subn(lambda choice: chance.choice(choice[1].split("|")), text)
    return " ".join(text.split()).replace(" ,", ",")


def worded(template: str, chance: Random) -> str:
    """A template as someone might type it: tersely, in another order, or with a polite word."""
    text = re.sub(r"^the |(?<=\bthe )the ", "", chosen(template, chance))
    if chance.random() < 0.12:
        text = _LAST_PHRASE.sub(r"\2, \1", text)
    if chance.random() < 0.1:
        text = _FILLER.sub("", text)
    elif chance.random() < 0.12:
        text = f"{chosen(say('opening'), chance)} {text}"
    if chance.random() < 0.05:
        text = chosen(text + say("closing"), chance)
    return (text[0].upper() + text[1:] if chance.random() < 0.8 else text) + "?" * (chance.random() < 0.85)
