import json

import numpy as np
import pytest
from safetensors.torch import load_file

from hf_tabqa import Answerer, TabQAModel, TabQATrainer, TabQATrainingArguments
from hf_tabqa.modeling.processor import RETRIEVER_NAME
from hf_tabqa.programs.grammar import SYMBOLS
from hf_tabqa.programs.rendering import source
from hf_tabqa.retrieval.features import extract
from hf_tabqa.retrieval.fitting import query_of
from hf_tabqa.retrieval.retriever import scores_of
from hf_tabqa.retrieval.scorer import Scorer
from tests.samples import ROOT, STORED, examples

GIVEN = {
    "growth(5829, 5735)": 0.9986,
    "subtract(3614, 3670)": 0.9991,
    "divide(42, 5829)": 0.9995,
    'mean(row("revenue"))': 0.9993,
    "greater(3670, 3614)": 0.9991,
    "sum(3614, 3670)": 0.999,
    "multiply(5735, 21%)": 0.9988,
    "divide(5735, 3670)": 0.9994,
}


def answers(model):
    best = (Answerer(model).solutions(example.question, example.document)[0] for example in examples())
    return {source(solution.program): solution.probability for solution in best}


def test_a_model_stored_in_format_1_gives_the_answers_it_gave_also_after_saving(tmp_path):
    model = TabQAModel.from_pretrained(STORED)
    assert answers(model) == pytest.approx(GIVEN, abs=2e-4)
    model.save_pretrained(tmp_path)
    assert answers(TabQAModel.from_pretrained(tmp_path)) == pytest.approx(GIVEN, abs=2e-4)


def test_training_it_further_upgrades_it_and_keeps_what_it_knew(tmp_path):
    model = TabQAModel.from_pretrained(STORED)
    TabQATrainer(
        model, TabQATrainingArguments(str(tmp_path), max_steps=1, learning_rate=1e-5), examples()
    ).train()
    model.save_pretrained(tmp_path / "model")
    config = json.loads((tmp_path / "model" / "config.json").read_text())
    assert (config["format_version"], set(config["symbols"])) == (3, set(SYMBOLS))
    assert list(answers(TabQAModel.from_pretrained(tmp_path / "model"))) == list(GIVEN)


def test_a_stored_adapter_of_format_2_gives_the_answers_it_gave(monkeypatch):
    monkeypatch.chdir(ROOT)  # it names its base from here
    model = TabQAModel.from_pretrained(folder := STORED.with_name("adapter-2"))
    assert answers(model) == pytest.approx(json.loads((folder / "expected.txt").read_text()), abs=2e-4)


def best_scores(scorer):
    queries = (query_of(example, scorer.meanings) for example in examples())
    return [sorted(scores_of(query, extract(query), scorer).tolist())[-5:] for query in queries]


def test_a_retriever_stored_in_format_3_gives_the_scores_it_gave():
    scorer = Scorer.from_tensors(load_file((folder := STORED.with_name("retriever-3")) / RETRIEVER_NAME))
    np.testing.assert_allclose(
        best_scores(scorer), json.loads((folder / "expected.txt").read_text()), atol=2e-3
    )
