from statistics import fmean

import numpy as np
import pytest
import torch

from benchmarks.errors import in_context
from hf_tabqa import read
from hf_tabqa.data.finqa import read_records, to_example
from hf_tabqa.documents.question import read_question
from hf_tabqa.programs.language import Excerpt
from hf_tabqa.retrieval.features import extract
from hf_tabqa.retrieval.finalists import best_places, blended, finalists
from hf_tabqa.retrieval.fitting import Schedule, fit, label, query_of
from hf_tabqa.retrieval.meanings import Meanings
from hf_tabqa.retrieval.rescorer import Rescorer
from hf_tabqa.retrieval.retriever import Selection, scores_of
from tests.samples import REPORT, document, examples


@pytest.mark.parametrize(
    ("scores", "kept"), [([-9, -8, -7, -6], "dc"), ([3, 1, -9, 2], "adb"), ([1, 2, 3, 4], "dcb")]
)
def test_selection_keeps_the_likely_between_its_bounds(scores, kept):
    assert "".join(found.candidate for found in Selection(0.5, 2, 3).apply("abcd", np.array(scores))) == kept


def test_fitting_puts_a_needed_candidate_first():
    labelled = label(asked := examples(), Meanings())
    scorer, scores = fit(asked, labelled, Meanings(), Schedule(epochs=250, folds=1, seed=0))
    for example, item, own in zip(asked, labelled, scores, strict=True):
        first = scorer.score(item.inputs)
        second = scorer.rescorer.score(finalists(query_of(example, Meanings()), item.inputs, first))
        assert {first.argmax(), best_places(first)[second.argmax()]} <= set(np.concatenate(item.needs))
        np.testing.assert_allclose(own, scores_of(query_of(example, Meanings()), item.inputs, scorer))


def test_the_second_stage_moves_only_the_finalists():
    first = -np.arange(50.0)
    assert blended(first, first[:40] + 3) - first == pytest.approx([2] * 40 + [0] * 10)


def test_a_questions_second_scores_do_not_depend_on_its_batch(answerer):
    processor, batch = answerer.model.processor, []
    for question, parsed in [
        ("What was net income in 2024?", read(REPORT)),
        ("Rent?", document("Rent is 5.")),
    ]:
        features = extract(query := processor.query(read_question(question), parsed))
        batch.append(finalists(query, features, processor.scorer.score(features)))
    torch.manual_seed(0)
    rescorer = Rescorer(processor.scorer.meanings).eval()
    torch.nn.init.normal_(rescorer.last.weight)
    alone = np.concatenate([rescorer.score(own) for own in batch])
    np.testing.assert_allclose(rescorer.scores(batch).detach(), alone, atol=1e-3)


@pytest.mark.parametrize(
    ("parsed", "question", "text"),
    [
        (
            read(REPORT),
            "What does the report say about electric demand?",
            "Demand for electric bicycles drove",
        ),
        (read(REPORT), "What was the change in net income?", "Net income"),
        (
            document([["Site", "Use", "Area"], ["Leeds", "Warehouse", "12"], ["York", "Office", "9"]]),
            "What is the use of Leeds?",
            "Warehouse",
        ),
    ],
)
def test_sentences_headers_and_text_cells_reach_the_context(answerer, parsed, question, text):
    offered = answerer.model.processor(read_question(question), parsed).references
    assert any(isinstance(piece, Excerpt) and piece.text.startswith(text) for piece in offered)


def test_recall_and_input_length_on_finqa_dev(answerer, shared_qa):
    dev = [to_example(record) for record in read_records(shared_qa / "finqa" / "dev.json.gz")]
    inputs = [answerer.model.processor(example.question, example.document) for example in dev]
    assert fmean(map(in_context, [example.program for example in dev], inputs)) >= 0.93
    assert fmean(len(encoded.input_ids) for encoded in inputs) <= 160
