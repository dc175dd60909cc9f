"""What each subcommand does. Input is checked before the model, which takes seconds to load."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

from hf_tabqa.cli.printing import format_answer, format_scores, printable
from hf_tabqa.cli.prompt import typed_questions
from hf_tabqa.cli.running import check_output, lasting_objects
from hf_tabqa.errors import TabQAError

if TYPE_CHECKING:
    from hf_tabqa.data.split_files import Record
    from hf_tabqa.metrics.benchmarks import Benchmark
    from hf_tabqa.metrics.submissions import Submission
    from hf_tabqa.pipelines.answering import Answerer


def ask(options: Namespace) -> None:
    from tqdm import tqdm

    from hf_tabqa.documents.question import read_question
    from hf_tabqa.documents.sources import read
    from hf_tabqa.pipelines.batches import read_questions, writer_for
    from hf_tabqa.retrieval.index import index_of

    if options.top < 1:
        raise TabQAError("--top must be at least 1")
    for question in options.question:
        read_question(question)
    questions = options.question + (read_questions(options.questions) if options.questions else [])
    if options.output:
        check_output(options.output, [*options.files, *filter(None, [options.questions])])
    write = options.output and writer_for(options.output)
    with lasting_objects():
        document = read(options.files, options.decimal)
        index_of(document)
    answerer, answers, failures = _answerer(options.model), [], 0
    for question in (
        tqdm(questions, "Answering", unit="question", leave=False, delay=3, disable=None)
        if questions
        else typed_questions()
    ):
        try:
            answers.append(answer := answerer(document, question, options.top))
        except TabQAError as error:  # only a typed question can be bad, and the next may be good
            print(f"hf-tabqa: error: {printable(str(error))}", file=sys.stderr)
            failures += 1
            continue
        if options.json or not (write and questions):
            tqdm.write(json.dumps(answer.to_dict()) if options.json else format_answer(answer))
            sys.stdout.flush()
    if write:
        write(answers)
    if failures and not sys.stdin.isatty():
        raise TabQAError(f"{failures} of the questions could not be read")


def train(options: Namespace) -> None:
    with lasting_objects():
        from hf_tabqa.training import recipe

    settings = recipe.read_recipe(options.recipe, options.overrides)
    with redirect_stdout(sys.stderr):  # the trainer prints its log
        scores = recipe.train(*settings)
    print(format_scores(scores))


def predict(options: Namespace) -> None:
    benchmark, records = _records(options)
    check_output(options.output, benchmark.builder.inputs(options.data) if options.data else [])
    benchmark.layout.write(options.output, _predictions(options.model, benchmark, records))


def evaluate(options: Namespace) -> None:
    benchmark, records = _records(options)
    benchmark.check_gold(records)
    if options.predictions:
        submission = benchmark.layout.read(options.predictions)
    else:
        submission = _predictions(options.model, benchmark, records)
    scores = benchmark.score(submission, records)
    print(json.dumps(scores) if options.json else format_scores(scores))


def _records(options: Namespace) -> tuple["Benchmark", Sequence["Record"]]:
    from hf_tabqa.metrics.benchmarks import BENCHMARKS

    benchmark = BENCHMARKS[options.dataset]
    return benchmark, benchmark.builder.load(options.data, options.split)


def _predictions(model: str, benchmark: "Benchmark", records: Sequence["Record"]) -> "Submission":
    answerer = _answerer(model)
    from hf_tabqa.pipelines.prediction import predict

    return predict(answerer, benchmark, records)


def _answerer(model: str) -> "Answerer":
    with lasting_objects():
        from hf_tabqa.pipelines.answering import Answerer

        return Answerer(model)
