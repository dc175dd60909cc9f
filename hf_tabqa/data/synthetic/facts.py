"""Invented sentences that state one thing, with a question for it."""

from random import Random
from typing import NamedTuple

from hf_tabqa.data.synthetic.domains import Domain, domains
from hf_tabqa.data.synthetic.wording import chosen, say

_KINDS = ("main", "newest", "most popular", "busiest", "oldest", "preferred", "next", "best-rated")


class Fact(NamedTuple):
    sentence: str
    question: str  # a template
    answer: str  # as the sentence has it


def invent_facts(chance: Random) -> list[Fact]:
    makers = chance.choices([_figure, _name], [3, 1], k=chance.randint(1, 4))
    facts = [make(chance, domain) for make, domain in zip(makers, chance.sample(domains(), 4), strict=False)]
    return [fact._replace(sentence=f"{fact.sentence[0].upper()}{fact.sentence[1:]}.") for fact in facts]


def _figure(chance: Random, domain: Domain) -> Fact:
    own, owner = chance.choice(domain.measures), chosen(say("owner"), chance)
    noun, value = (
        chance.choice(own.singulars),
        f"{chance.uniform(*own.bounds):,.{int(own.unit == 'decimal')}f}",
    )
    figure = {"money": chance.choice("$£€") + value, "percent": f"{value}%"}.get(own.unit, value)
    kind = "count" if own.unit == "count" else "amount"
    said = say(f"stated {kind}", owner=owner, past=own.past or "had", figure=figure, noun=noun)
    aside = say("aside", number=str(chance.randint(2, 99)), nouns=domain.who.plural)
    question = say(f"asked {kind}", owner=owner, verb=own.verb or "have", noun=f"[{noun}|{noun}|{own.word}]")
    return Fact(chosen(said + aside, chance), question, figure)


def _name(chance: Random, domain: Domain) -> Fact:
    field = chance.choice([own for own in (domain.who, *domain.fields) if "Yes" not in own.values])
    name, slots = (
        chance.choice(field.values),
        {"noun": chance.choice(field.singulars), "kind": chance.choice(_KINDS)},
    )
    return Fact(
        chosen(say("stated name", name=chance.choice([name, name, f'"{name}"']), **slots), chance),
        say("asked name", **slots),
        name,
    )
