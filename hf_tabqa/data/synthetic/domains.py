"""The subjects of invented tables, as `domains.yaml` lists them."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from hf_tabqa.data.synthetic.wording import listed, literal, one_of

_FILE = "domains.yaml"


@dataclass(frozen=True)
class Term:
    """A header and the words that a question may use for it."""

    header: str
    singulars: tuple[str, ...]
    plurals: tuple[str, ...]
    values: tuple[str, ...] = ()
    unit: str = ""
    bounds: tuple[float, float] = (0, 0)
    verb: str = ""
    past: str = ""
    adjectives: tuple[str, ...] = ()

    @property
    def word(self) -> str:
        """The header's own word, half of the time."""
        return one_of([self.singulars[0], one_of(self.singulars)])

    @property
    def plural(self) -> str:
        return one_of([self.plurals[0], one_of(self.plurals)])

    @property
    def how_much(self) -> str:
        """What follows "how". With a verb of its own, an amount needs no noun: "how much did we spend"."""
        return f"many {self.word}" if self.unit == "count" else f"much [{self.word}{'|' * bool(self.verb)}]"

    @property
    def is_summed(self) -> bool:
        return self.unit not in ("level", "percent")

    @property
    def names_people(self) -> bool:
        return self.values == people()

    def compared(self, *, more: bool, most: bool = False) -> str | None:
        """ "Cheaper", or "most expensive"."""
        return self.adjectives[(1 if more else 3) + most] if self.adjectives else None


@dataclass(frozen=True)
class Domain:
    title: str
    record: Term
    who: Term
    fields: tuple[Term, ...]
    measures: tuple[Term, ...]


def term(names: str, **details: Any) -> Term:
    stems = names.split("|")
    singulars = [literal(stem if stem.isupper() else stem.lower()) for stem in stems]
    plurals = [
        f"{word[:-1]}ies"
        if word[-1] == "y" and word[-2] not in "aeo"
        else word + ("es" if word.endswith(("s", "ch")) else "s")
        for word in singulars
    ]
    return Term(stems[0], tuple(singulars), tuple(plurals), **details)


@cache
def people() -> tuple[str, ...]:
    return tuple(listed(_FILE)["pools"]["people"].split(", "))


@cache
def domains() -> list[Domain]:
    def values(text: str) -> tuple[str, ...]:
        return tuple(listed(_FILE)["pools"].get(text, text).split(", "))

    def measure(names: str, unit: str, low: float, high: float, verb: str = "", past: str = "") -> Term:
        own = set(names.split("|")[0].lower().split())
        said = next(
            (forms for words, forms in listed(_FILE)["adjectives"].items() if own & set(words.split())), ()
        )
        verbs = {"verb": verb and f"[{verb}]", "past": past and f"[{past}]"}
        return term(
            names, unit=unit, bounds=(low, high), adjectives=tuple(f"[{form}]" for form in said), **verbs
        )

    return [
        Domain(
            entry["title"],
            term(entry["record"]),
            term(entry["who"][0], values=values(entry["who"][1])),
            tuple(term(names, values=values(text)) for names, text in entry["fields"].items()),
            tuple(measure(names, *details) for names, details in entry["measures"].items()),
        )
        for entry in listed(_FILE)["domains"]
    ]


@cache
def strangers() -> tuple[list[Term], list[Term]]:
    """Fields and measures that belong to no domain. The fields have no values yet."""
    fields, counts, amounts = (
        listed(_FILE)[f"other {kind}"].split(", ") for kind in ("fields", "counts", "amounts")
    )
    measures = [term(name, unit="count", bounds=(1, 12 * 3 ** (at % 6))) for at, name in enumerate(counts)]
    measures += [term(name, unit="money", bounds=(5, 90 * 4 ** (at % 6))) for at, name in enumerate(amounts)]
    return list(map(term, fields)), measures


@cache
def pools() -> list[tuple[str, ...]]:
    return [tuple(text.split(", ")) for text in listed(_FILE)["pools"].values()]


@cache
def statements() -> list[list[tuple[Term, str]]]:
    """Each line, whose bounds are its share of the first, with the word for its margin."""
    return [
        [
            (term(names, unit="money", bounds=(0.8 * share, 1.2 * share)), "".join(margin))
            for names, share, *margin in lines
        ]
        for lines in listed(_FILE)["statements"]
    ]
