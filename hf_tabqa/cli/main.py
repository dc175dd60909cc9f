"""The `hf-tabqa` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from hf_tabqa import DEFAULT_MODEL, __version__
from hf_tabqa.cli import commands
from hf_tabqa.cli.ontology_parser import add_ontology_commands
from hf_tabqa.cli.printing import report
from hf_tabqa.errors import TabQAError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="hf-tabqa", description="Answer numerical questions over reports, and complete ontologies."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    model: dict[str, Any] = {
        "default": DEFAULT_MODEL,
        "help": "a model's folder or Hub repository (default: the shipped model)",
    }

    dataset: dict[str, Any] = {"choices": ("finqa", "tatqa", "hitab", "multihiertt"), "type": str.lower}

    def add(run: Callable[..., None], summary: str, group: Any = subcommands) -> argparse.ArgumentParser:
        command = group.add_parser(run.__name__, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(run=run)
        return command

    ask = add(commands.ask, "Answer questions about one or more files.")
    ask.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="XLSX, CSV, PDF, DOCX, HTML, Markdown, text, JSON or Parquet",
    )
    ask.add_argument("-q", "--question", action="append", default=[], help="may be given several times")
    ask.add_argument(
        "--questions", type=Path, metavar="FILE", help="one a line; with none at all, a prompt opens"
    )
    ask.add_argument("--top", type=int, default=1, metavar="K", help="list up to K readings of each question")
    ask.add_argument("--output", type=Path, metavar="FILE", help="write the answers as .csv, .xlsx or .jsonl")
    ask.add_argument("--html", type=Path, metavar="FILE", help="also write a page that shows the cells used")
    demo = add(
        commands.demo, "Start a web page for asking and for browsing suggestions, on this computer only."
    )
    demo.add_argument("--port", type=int, help="(default: the first free one from 7860)")
    for command in (ask, demo):
        command.add_argument("--model", **model)
        command.add_argument(
            "--ontology", metavar="O", help="an ontology's file, or the output of 'onto train'"
        )
    ask.add_argument(
        "--decimal", choices=("point", "comma"), help="the decimal mark, where a table leaves it open"
    )
    ask.add_argument("--json", action="store_true", help="print one JSON object per question")

    train = add(commands.train, "Train a model, or resume its training, from a recipe.")
    train.add_argument("recipe", type=Path, metavar="RECIPE.yaml")
    train.add_argument(
        "overrides", nargs=argparse.REMAINDER, help="--any_setting value; --help after the recipe lists them"
    )

    predict = add(commands.predict, "Write a benchmark's submission file.")
    evaluate = add(commands.evaluate, "Score a model or a submission file with a benchmark's official rules.")
    for command in (predict, evaluate):
        command.add_argument("--dataset", **dataset, required=True)
        command.add_argument(
            "--data", type=Path, help="a split's file, or the folder of splits (default: download)"
        )
        command.add_argument(
            "--split", choices=("train", "dev", "test"), default="dev", help="unless --data is a file"
        )
    predict.add_argument("--output", type=Path, required=True, metavar="FILE")
    predict.add_argument("--model", **model)
    scored = evaluate.add_mutually_exclusive_group()
    scored.add_argument("--model", **model)
    scored.add_argument("--predictions", type=Path, metavar="FILE", help="a submission file")
    evaluate.add_argument("--json", action="store_true", help="print one JSON object")

    export = add(commands.export, "Write a folder for the Hub: a model with its code, or data as Parquet.")
    exported = export.add_mutually_exclusive_group()
    exported.add_argument("--model", **model)
    exported.add_argument("--dataset", **dataset)
    exported.add_argument("--ontology", type=Path, metavar="FILE", help="an ontology, as split triples")
    export.add_argument("--data", type=Path, help="the data set's folder of splits (default: download)")
    export.add_argument("--output", type=Path, required=True, metavar="DIR")

    onto = subcommands.add_parser("onto", help="Work on an OWL ontology.")
    add_ontology_commands(partial(add, group=onto.add_subparsers(required=True, metavar="COMMAND")))
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    parser = build_parser()
    options, others = parser.parse_known_args(arguments)
    if others and "overrides" not in options:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    options.overrides = others + getattr(options, "overrides", [])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python reports it again on exit
        return 141
    except (TabQAError, OSError) as error:
        report(error)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
