"""The arguments of `hf-tabqa onto`."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from hf_tabqa.cli import ontology_commands as commands


def add_ontology_commands(add: Callable[..., ArgumentParser]) -> None:
    project = add(commands.project, "Write an ontology's triples in five views.")
    train = add(commands.train, "Train a model that completes an ontology.")
    for command in (project, train):
        command.add_argument("ontology", type=Path, metavar="ONTOLOGY")
        command.add_argument("--ignore-imports", action="store_true", help="read this file alone")
    project.add_argument("--output", type=Path, required=True, metavar="TRIPLES.tsv")

    train.add_argument("--output", type=Path, required=True, metavar="DIR")
    train.add_argument("--valid", type=Path, metavar="PAIRS.tsv", help="pairs to remove, and to calibrate on")
    train.add_argument(
        "--holdout",
        type=Path,
        metavar="PAIRS.tsv",
        nargs="+",
        action="extend",
        default=[],
        help="pairs to remove",
    )
    train.add_argument(
        "--recipe",
        type=Path,
        metavar="RECIPE.yaml",
        help="settings; each is also an option, such as --seed 1",
    )
    train.set_defaults(overrides=[])

    evaluate = add(commands.evaluate, "Rank held-out pairs under the filtered and OWL2Vec* protocols.")
    suggest = add(commands.suggest, "Suggest missing parents, types or relations.")
    audit = add(commands.audit, "List the statements that the rest of the ontology supports least.")
    embed = add(commands.embed, "Write the entities' vectors.")
    for command in (evaluate, suggest, audit, embed):
        command.add_argument("model", metavar="DIR", help="the output of 'onto train'")
    for command in (evaluate, suggest, audit):
        command.add_argument("--json", action="store_true", help="print one JSON object a line")
    for command, top in ((suggest, 5), (audit, 20)):
        command.add_argument("--relation", help="subClassOf, type or a property (default: the first two)")
        command.add_argument("--top", type=int, default=top, metavar="K", help=f"how many (default: {top})")

    evaluate.add_argument("--test", type=Path, required=True, metavar="PAIRS.tsv")
    evaluate.add_argument("--candidates", type=Path, metavar="FILE", help="one class a line (default: all)")
    evaluate.add_argument(
        "--ancestors",
        type=Path,
        metavar="FILE",
        help="rows of an entity and the classes that OWL2Vec* filters",
    )

    chosen = suggest.add_mutually_exclusive_group()
    chosen.add_argument(
        "--entity",
        nargs="+",
        action="extend",
        metavar="IRI_OR_LABEL",
        help="may be a new term (default: every entity)",
    )
    chosen.add_argument("--entities", type=Path, metavar="FILE", help="one a line")
    suggest.add_argument("--min-score", type=float, default=0.0, metavar="P", help="leave out lower scores")
    suggest.add_argument("--rejected", type=Path, metavar="PAIRS.tsv", help="suggestions to skip")
    suggest.add_argument(
        "--output",
        type=Path,
        metavar="FILE",
        help="also write Turtle (.ttl) or a ROBOT template (.tsv, .csv)",
    )

    embed.add_argument(
        "--output", type=Path, required=True, metavar="FILE", help=".safetensors, or else word2vec text"
    )
