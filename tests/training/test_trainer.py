import math

import pytest
import torch
from huggingface_hub import ModelCard

from hf_tabqa import TabQAModel, TabQATrainer, TabQATrainingArguments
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


def test_tables_as_triples_add_their_loss_which_falls_and_their_heads_are_saved(trainer_of, tmp_path):
    trainer = trainer_of(max_steps=60, learning_rate=1e-2, generation_weight=1.0, triples_weight=0.5)
    trainer.train()
    first, *_, last = (entry for entry in trainer.state.log_history if "loss" in entry)
    # Untrained heads say 1/2 to a true and a false triple of the one view that a flat table has.
    assert first["triples_loss"] == pytest.approx(2 * math.log(2), abs=0.01) and "row_loss" not in first
    assert first["loss"] == pytest.approx(first["generation_loss"] + 0.5 * first["triples_loss"], rel=1e-4)
    assert last["triples_loss"] < 0.9 * first["triples_loss"]
    trainer.save_model(tmp_path / "model")
    torch.testing.assert_close(
        TabQAModel.from_pretrained(tmp_path / "model").state_dict(), trainer.model.state_dict()
    )


def test_gradient_checkpointing_leaves_the_update_as_it_is(trainer_of):
    trainers = [trainer_of(max_steps=2, optim="sgd", activation_checkpointing=on) for on in (False, True)]
    for trainer in trainers:
        trainer.train()
    torch.testing.assert_close(*(trainer.model.state_dict() for trainer in trainers))


def test_saving_replaces_its_own_card_and_no_other_readme(trainer_of, tmp_path):
    trainer, card = trainer_of(), tmp_path / "README.md"
    trainer.save_model()
    assert "not been evaluated" in card.read_text()
    accuracy = trainer.evaluate()["eval_execution_accuracy"]
    trainer.save_model()
    assert [result.metric_value for result in ModelCard.load(card).data.eval_results] == [accuracy]
    card.write_text("My notes")
    trainer.save_model()
    assert card.read_text() == "My notes"
