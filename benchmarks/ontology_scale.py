"""Time and peak memory of `onto train` and `onto suggest`, start to exit, on generated ontologies. Unix only.

python -m benchmarks.ontology_scale 28000 84000 280000
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.processes import command
from hf_tabqa.ontology.vocabulary import PREFIXES

SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]


def ontology(classes: int) -> Iterator[str]:
    """Like FoodOn: a fifth of the classes are parents, a third are defined, and most have a relation."""
    chance = random.Random(0)
    words = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 3))) for _ in range(classes // 2)]
    names = [["thing"]]
    yield "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in (PREFIXES | {"": "urn:example:"}).items())
    for number in range(1, classes):
        parent = chance.randrange(number // 5 + 1)
        names.append([chance.choice(words), *names[parent][:2]])
        yield f':C{number} rdfs:label "{" ".join(names[-1])}" ; rdfs:subClassOf :C{parent} .\n'
        if chance.random() < 0.35:
            yield f':C{number} rdfs:comment "{" ".join(names[parent] + chance.choices(words, k=25))}" .\n'
        if chance.random() < 0.8:
            link = (
                f"owl:onProperty :r{chance.randrange(20)} ; owl:someValuesFrom :C{chance.randrange(number)}"
            )
            yield f":C{number} rdfs:subClassOf [ {link} ] .\n"


def main(sizes: list[int]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source, model = Path(scratch, "generated.ttl"), Path(scratch, "model")
        for size in sizes:
            source.write_text("".join(ontology(size)))
            for name, *options in (
                ("train", source, "--output", model),
                ("suggest", model, "--entity", "urn:example:C9"),
            ):
                seconds, megabytes = command("onto", name, *options)
                print(f"{name}, {size:,} classes: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]])
