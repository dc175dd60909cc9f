import shutil

import numpy as np
import pytest
from huggingface_hub import constants

from hf_tabqa import Answerer, read
from hf_tabqa.compiled import cache
from hf_tabqa.documents.question import read_question
from hf_tabqa.retrieval.features import extract
from hf_tabqa.retrieval.retriever import scores_of
from tests.samples import BART, REPORT, STORED, document, examples


def assert_alike(compiled, model, question, source):
    query = model.processor.query(question, source)
    scores = [scores_of(query, extract(query), own.processor.scorer) for own in (compiled, model)]
    np.testing.assert_allclose(*scores, atol=1e-3)
    steps = [own.stepper(model.processor(question, source)) for own in (compiled, model)]
    for choices in ([[]], [[2]], [[2, 5, 7], [3, 40, 1]]):
        found, wanted = (step(np.array(choices, dtype=np.int64)) for step in steps)
        assert np.abs(found - wanted).mean() < 0.05 * wanted.std()


@pytest.mark.parametrize("source", [REPORT, document("Rent.")])
def test_the_default_has_the_logits_of_torch_on_large_and_tiny_input(answerer, source):
    assert_alike(answerer.engine, answerer.model, read_question("What was rent in 2024?"), read(source))


def test_bart_compiles(new_model):
    model = new_model(BART)
    assert_alike(cache.load_compiled(model), model, examples()[0].question, examples()[0].document)


def test_a_compiled_model_answers_offline_and_without_torch(answerer, outside):
    code = """
        import sys, hf_tabqa
        print(hf_tabqa.ask(sys.argv[1], "What was net income in 2024?").answer)
        print({"torch", "transformers"} & set(sys.modules))
    """
    assert outside(code, REPORT, HF_HUB_OFFLINE="1").split() == ["468.0", "set()"]


def test_quantizing_leaves_the_programs_logging_alone(outside):
    code = """
        import logging
        from hf_tabqa.compiled import graphs
        with graphs._silenced():
            import onnxruntime.quantization.matmul_nbits_quantizer
        print(logging.root.handlers, logging.root.level)
    """
    assert outside(code).split() == ["[]", "30"]


def test_a_changed_folder_is_compiled_again_and_the_oldest_makes_way(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", tmp_path / "assets")
    monkeypatch.setattr(cache, "KEPT", 1)
    settings = shutil.copytree(STORED, tmp_path / "model") / "config.json"
    assert Answerer(tmp_path / "model").engine.config.beam_width == 4
    settings.write_text(settings.read_text().replace('"beam_width": 4', '"beam_width": 2'))
    assert Answerer(tmp_path / "model").engine.config.beam_width == 2
    assert len(list((tmp_path / "assets" / "hf_tabqa").glob("*/"))) == 1
    assert len(list((tmp_path / "assets" / "hf_tabqa").glob("*.txt"))) == 1


def test_a_batch_on_several_threads_gets_the_answers_that_its_questions_get_alone(answerer, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    asked = [(example.document, example.question.text) for example in examples() * 2]
    assert list(answerer.answer_all(iter(asked), top=2)) == [answerer(*pair, top=2) for pair in asked]
