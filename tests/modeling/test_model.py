import json
from pathlib import Path

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM

from hf_tabqa import DEFAULT_MODEL, TabQAError, TabQAModel
from hf_tabqa.modeling.backbones import ByteDropout
from hf_tabqa.modeling.batching import batch_inputs
from hf_tabqa.modeling.difference import save_difference
from hf_tabqa.modeling.search import solve
from hf_tabqa.programs.executor import execute
from tests.samples import BART, FLAN, examples

EXAMPLE = examples()[0]
CHOICES = torch.tensor([[6, 55, 56]])


def encoded_by(model, example=EXAMPLE):
    return model.processor(example.question, example.document)


@torch.no_grad()
def logits_of(model):
    return model.decode(model.encode(**batch_inputs([encoded_by(model)], 0)), CHOICES)


@pytest.mark.parametrize("name", [FLAN, BART])
@torch.no_grad()
def test_a_real_backbone_gives_its_own_logits_also_after_saving(name, tmp_path):
    original, wrapped = AutoModelForSeq2SeqLM.from_pretrained(name).eval(), TabQAModel.from_backbone(name)
    wrapped.save_pretrained(tmp_path)
    inputs = {"input_ids": torch.tensor([[100, 2000, 30, 1]]), "decoder_input_ids": torch.tensor([[0, 50]])}
    for model in (wrapped, TabQAModel.from_pretrained(tmp_path)):
        logits = original.lm_head(model.backbone(**inputs).last_hidden_state)
        torch.testing.assert_close(logits, original(**inputs).logits, atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize("name", [FLAN, BART])
def test_saving_round_trips_exactly_with_processor_and_retriever(new_model, name, tmp_path):
    model = new_model(name, style="paper", anchor="separator")
    model.save_pretrained(tmp_path)
    loaded = TabQAModel.from_pretrained(tmp_path)
    assert (loaded.config.anchor, loaded.processor.style) == ("separator", "paper")
    assert encoded_by(loaded).referents == encoded_by(model).referents
    assert torch.equal(logits_of(loaded), logits_of(model))
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}


@pytest.mark.parametrize("name", [FLAN, BART])
@torch.no_grad()
def test_decoding_step_by_step_equals_decoding_at_once(new_model, name):
    model = new_model(name)
    step = model.stepper(encoded_by(model))
    steps = [torch.tensor(step(CHOICES[:, :length].expand(2, -1).numpy())[1:, None]) for length in range(4)]
    torch.testing.assert_close(torch.cat(steps, dim=1), logits_of(model), atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_padding_in_a_batch_changes_nothing(new_model):
    model = new_model()
    batch = batch_inputs([encoded_by(model), encoded_by(model, examples()[1])], 0)
    assert not batch["attention_mask"][0].all()
    alone, together = logits_of(model), model.decode(model.encode(**batch), CHOICES.expand(2, -1))
    torch.testing.assert_close(together[:1, :, : alone.shape[-1]], alone)


def test_even_an_untrained_model_writes_only_programs_that_run(new_model):
    model = new_model(beam_width=16)
    found = [solve(model, encoded_by(model, example)) for example in examples()]
    assert any(found)
    for solutions in found:
        assert all(execute(solution.program) == solution.result for solution in solutions)
        assert len({repr(solution.result) for solution in solutions}) == len(solutions)
        assert sum(solution.probability for solution in solutions) <= 1


def test_a_difference_restores_the_model_to_within_its_step(new_model, tmp_path):
    model = new_model()
    with torch.no_grad():
        for weight in model.backbone.encoder.block.parameters():
            weight += 0.1 * torch.rand_like(weight)
    save_difference(model, tmp_path)
    torch.testing.assert_close(
        TabQAModel.from_pretrained(tmp_path).state_dict(), model.state_dict(), atol=5e-4, rtol=0
    )


def test_the_default_is_small_and_saves_as_a_self_contained_folder(answerer, tmp_path):
    assert sum(path.stat().st_size for path in Path(DEFAULT_MODEL).iterdir()) <= 40_000_000
    answerer.model.save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"backbone": "/nowhere"}))
    assert torch.equal(logits_of(TabQAModel.from_pretrained(tmp_path)), logits_of(answerer.model))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("config.json", '{"model_type": "tabqa", "format_version": 99}', "upgrade hf-tabqa"),
        ("config.json", '{"model_type": "t5"}', "not a TabQA model"),
        ("model.safetensors", "cut short", "cannot load"),
        ("retriever.safetensors", "cut short", "cannot load"),
    ],
)
def test_a_damaged_or_foreign_folder_is_refused(new_model, tmp_path, name, content, cause):
    new_model().save_pretrained(tmp_path)
    (tmp_path / name).write_text(content)
    with pytest.raises(TabQAError, match=cause):
        TabQAModel.from_pretrained(tmp_path)


def test_byte_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = ByteDropout(0.25)(torch.ones(333, 301))
    assert (dropped == 0).float().mean().item() == pytest.approx(0.25, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
