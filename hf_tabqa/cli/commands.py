"""What each subcommand does. Input is checked before the model, which takes seconds to load."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from hf_tabqa.cli.printing import format_answer, format_scores
from hf_tabqa.cli.prompt import typed_questions
from hf_tabqa.cli.running import check_output, lasting_objects
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import write_text

if TYPE_CHECKING:
    from hf_tabqa.data.split_files import Record
    from hf_tabqa.metrics.benchmarks import Benchmark
    from hf_tabqa.metrics.submissions import Submission
    from hf_tabqa.pipelines.answer import Answer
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
    for output in filter(None, [options.output, options.html]):
        check_output(
            output, [*options.files, *map(Path, filter(None, [options.questions, options.ontology]))]
        )
    write = options.output and writer_for(options.output)
    with lasting_objects():
        document = read(options.files, options.decimal)
        index_of(document)
    answerer, answers, refused = _answerer(options.model, options.ontology), [], list[str]()
    given: Iterable[Answer]
    if questions:
        batch = answerer.answer_all(((document, question) for question in questions), options.top)
        given = tqdm(batch, "Answering", len(questions), unit="question", leave=False, delay=3, disable=None)
    else:
        given = (answerer(document, question, options.top) for question in typed_questions(refused))
    for answer in given:
        answers.append(answer)
        if options.json or not (write and questions):
            tqdm.write(json.dumps(answer.to_dict()) if options.json else format_answer(answer))
            sys.stdout.flush()
    if write:
        write(answers)
    if options.html:
        from hf_tabqa.views.page import page

        write_text(options.html, page(document, answers))
    if refused and not sys.stdin.isatty():
        raise TabQAError(f"{len(refused)} of the questions could not be read")


def train(options: Namespace) -> None:
    with lasting_objects():
        from hf_tabqa.training import recipe
        from hf_tabqa.training.settings import names_ontology

    is_help = "--help" in options.overrides or "-h" in options.overrides
    with redirect_stdout(sys.stdout if is_help else sys.stderr):  # the trainer prints its log
        if names_ontology(options.recipe, options.overrides):
            from hf_tabqa.pipelines.completion.learning import train_from_recipe

            scores = train_from_recipe(options.recipe, options.overrides)
        else:
            scores = recipe.train(*recipe.read_recipe(options.recipe, options.overrides))
    if scores:  # only the first process has any
        print(format_scores(scores))


def export(options: Namespace) -> None:
    if options.data and not options.dataset:
        raise TabQAError("--data needs --dataset")
    if options.dataset:
        from hf_tabqa.metrics.benchmarks import BENCHMARKS

        BENCHMARKS[options.dataset].builder(options.data).export(options.output)
    elif options.ontology:
        from hf_tabqa.data.ontologies import OntologyTriples

        OntologyTriples(options.ontology).export(options.output)
    else:
        from hf_tabqa.hub import exporting

        exporting.export(options.model, options.output)


def demo(options: Namespace) -> None:
    if not find_spec("gradio"):
        raise TabQAError("the demo needs Gradio; install the extra, as in: pip install '.[demo]'")
    from hf_tabqa.views.demo import serve

    serve(_answerer(options.model, options.ontology), options.port)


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


def _answerer(model: str, ontology: str | None = None) -> "Answerer":
    with lasting_objects():
        from hf_tabqa.pipelines.answering import Answerer

        return Answerer(model, ontology=ontology)
