import math

import pytest
import torch

from hf_tabqa import TabQATrainer, TabQATrainingArguments
from tests.samples import BART, FLAN, examples

COMPONENTS = ["generation_loss", "sentence_loss", "row_loss", "column_loss", "value_loss"]


@pytest.fixture
def trainer_of(new_model, tmp_path):
    def make(model=None, lora_rank=None, data=None, **settings):
        usual = {
            "per_device_train_batch_size": 8,
            "logging_steps": 1,
            "save_strategy": "no",
            "word_dropout": 0.0,
        }
        args = TabQATrainingArguments(
            str(tmp_path), bf16_if_fast=False, disable_tqdm=True, **usual | settings
        )
        return TabQATrainer(model or new_model(), args, data or examples(), examples(), lora_rank=lora_rank)

    return make


def test_the_loss_is_the_weighted_sum_of_its_logged_components(trainer_of):
    weights = {"sentence_weight": 2.0, "row_weight": 3.0, "column_weight": 5.0, "value_weight": 7.0}
    trainer = trainer_of(max_steps=1, generation_weight=0.75, **weights)
    trainer.train()
    logged = trainer.state.log_history[0]
    generation, sentence, row, column, value = (logged[name] for name in COMPONENTS)
    assert min(generation, sentence, row, column, value) > 0
    assert logged["loss"] == pytest.approx(
        0.75 * generation + 0.25 * (2 * sentence + 3 * row + 5 * column + 7 * value), rel=1e-4
    )


def test_the_generation_loss_of_uniform_choices_equals_its_value_on_paper(trainer_of):
    trainer = trainer_of(data=examples()[1:2])
    torch.nn.init.zeros_(trainer.model.pointer.query.weight)
    lesson = trainer.train_dataset.lessons[0]
    # subtract(3614, 3670): three steps, each with one right option among those that the grammar allows.
    assert lesson.labels.sum(axis=1).tolist() == [1, 1, 1]
    loss = trainer.model(**trainer.data_collator([trainer.train_dataset[0]])).generation_loss
    assert loss.item() == pytest.approx(sum(math.log(count) for count in lesson.allowed.sum(axis=1)))


def test_gradient_accumulation_changes_neither_loss_nor_update(trainer_of):
    settings = {
        "max_steps": 2,
        "optim": "sgd",
        "learning_rate": 0.01,
        "max_grad_norm": 0.0,
        "max_negatives": 2,
    }
    whole = trainer_of(**settings)
    whole.train()
    parts = trainer_of(per_device_train_batch_size=2, gradient_accumulation_steps=4, **settings)
    parts.train()
    for name in ("loss", *COMPONENTS):
        assert parts.state.log_history[1][name] == pytest.approx(whole.state.log_history[1][name], rel=1e-3)
    torch.testing.assert_close(parts.model.state_dict(), whole.model.state_dict())


def test_a_tiny_model_learns_a_tiny_set_and_is_evaluated_on_the_way(trainer_of):
    trainer = trainer_of(max_steps=200, learning_rate=1e-2, eval_strategy="steps", eval_steps=100)
    assert trainer.evaluate()["eval_execution_accuracy"] < 50
    trainer.train()
    scores = [
        entry["eval_execution_accuracy"]
        for entry in trainer.state.log_history
        if "eval_execution_accuracy" in entry
    ]
    assert len(scores) == 2
    assert scores[-1] == 100


@pytest.mark.parametrize("name", [FLAN, BART])
def test_real_backbones_train(trainer_of, new_model, name):
    trainer = trainer_of(new_model(name), data=examples()[:2], max_steps=6, learning_rate=2e-4)
    trainer.train()
    assert trainer.state.log_history[5]["loss"] < 0.8 * trainer.state.log_history[0]["loss"]


def test_lora_trains_adapters_and_heads_and_leaves_the_backbone(trainer_of):
    trainer = trainer_of(lora_rank=4, max_steps=2)
    before = {name: weight.clone() for name, weight in trainer.model.named_parameters()}
    trainer.train()
    changed = [
        name for name, weight in trainer.model.named_parameters() if not torch.equal(weight, before[name])
    ]
    assert all("lora_" in name or "modules_to_save" in name for name in changed)
    assert all(
        any(part in name for name in changed)
        for part in ("lora_B", "features", "key.", "query.", "feedback.", "mix.", "contrast")
    )


@pytest.mark.parametrize("lora_rank", [None, 4])
def test_a_resumed_run_ends_where_an_unbroken_one_does(trainer_of, tmp_path, lora_rank):
    settings = {
        "max_steps": 9,
        "per_device_train_batch_size": 2,
        "word_dropout": 0.1,
        "max_negatives": 2,
        "lora_rank": lora_rank,
    }
    unbroken = trainer_of(save_strategy="steps", save_steps=5, **settings)
    unbroken.train()
    resumed = trainer_of(**settings)
    resumed.train(resume_from_checkpoint=str(tmp_path / "checkpoint-5"))
    torch.testing.assert_close(resumed.model.state_dict(), unbroken.model.state_dict(), atol=0, rtol=0)
