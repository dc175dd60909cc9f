from dataclasses import asdict
from itertools import takewhile

import pytest
import torch
from transformers import AutoTokenizer, BartConfig, BartForConditionalGeneration, Trainer

from hf_tabqa import (
    DEFAULT_MODEL,
    Answerer,
    Completer,
    TabQAError,
    TabQAModel,
    TabQATrainer,
    TabQATrainingArguments,
    TripleTrainer,
    TripleTrainingArguments,
    train_ontology,
)
from hf_tabqa.data.ontologies import OntologyTriples
from hf_tabqa.ontology.splits import split
from hf_tabqa.training.settings import read_settings
from hf_tabqa.training.triples import calibration
from hf_tabqa.training.triples.denoising import Noise
from hf_tabqa.training.triples.recipe import OntologyRecipe
from hf_tabqa.training.triples.slaw import slaw_weights
from tests.samples import BART, FLAN, INSTRUMENTS, REPORT, ROOT, TURTLE


def test_slaw_weights_are_inverse_to_the_spread_of_each_loss():
    moments, present = torch.zeros(2, 3), torch.tensor([True, True, False])
    # After one step, s = L·√(0.001 · 0.999), so the weights are 2 · (1, ⅓) / (1 + ⅓).
    assert slaw_weights(moments, torch.tensor([1.0, 3.0, 0.0]), present).tolist() == pytest.approx(
        [1.5, 0.5, 0]
    )
    weights = slaw_weights(moments, torch.tensor([1.0, 0.0, 0.0]), torch.tensor([True, False, False]))
    assert moments[0].tolist() == pytest.approx([0.001999, 0.003, 0], rel=1e-4)
    assert weights.sum().item() == pytest.approx(2)


def test_calibration_recovers_known_chances():
    torch.manual_seed(0)
    evidence, truth = torch.randn(20_000, 4), torch.tensor([0.6, 0.2, -2.0, 1.0])
    found = calibration.Cases(evidence, (evidence @ truth).sigmoid().bernoulli(), torch.ones(len(evidence)))
    assert torch.allclose(calibration.fit(found, torch.eye(4)[0]), truth, atol=0.08)


@pytest.mark.parametrize("kind", ["t5", "bart", "bert"])
def test_noise_masks_15_percent_and_the_labels_restore_it(kind):
    tokenizer = AutoTokenizer.from_pretrained(FLAN if kind == "t5" else BART)
    ids = tokenizer(" ".join(["red fox is a wild dog of the north"] * 5))["input_ids"]
    inputs, labels = Noise(tokenizer, kind).corrupt(ids)
    special = set(tokenizer.all_special_ids)
    words, shown = ([token for token in row if token not in special] for row in (ids, inputs))
    assert len(words) - len(shown) == round(0.15 * len(words))
    if kind == "t5":
        for token in [token for token in inputs[:-1] if token in special]:
            span = list(takewhile(lambda other: other not in special, labels[labels.index(token) + 1 :]))
            inputs[inputs.index(token) : inputs.index(token) + 1] = span
    restored = inputs if kind == "t5" else labels
    assert [inputs[n] if token == -100 else token for n, token in enumerate(restored)] == ids


def test_the_default_recipe_states_the_defaults():
    kinds, options = (OntologyRecipe, TripleTrainingArguments), ["--output_dir", "a"]
    written, default = (
        read_settings(kinds, path, options, "") for path in (ROOT / "recipes/ontology-default.yaml", None)
    )
    assert (asdict(written[0]), written[1].to_dict()) == (asdict(default[0]), default[1].to_dict())


def test_the_papers_recipe_learns_on_t5(tmp_path):
    recipe = ROOT / "recipes/ontology-paper.yaml"
    scores = train_ontology(INSTRUMENTS, tmp_path, recipe=recipe, post_training_steps=2, seed=1)
    assert scores["test_subclass_auc"] > 60
    assert len(Completer(tmp_path).suggest("viola")[0].suggestions) == 5


def test_bart_is_post_trained_and_saved(tmp_path):
    config = BartConfig(
        d_model=32, encoder_layers=1, decoder_layers=1, encoder_ffn_dim=32, decoder_ffn_dim=32
    )
    (backbone := BartForConditionalGeneration(config)).save_pretrained(tmp_path / "bart")
    AutoTokenizer.from_pretrained(BART).save_pretrained(tmp_path / "bart")
    train_ontology(
        INSTRUMENTS, tmp_path / "out", backbone=tmp_path / "bart", post_training_steps=3, max_steps=2
    )
    before, after = backbone.get_encoder(), TabQAModel.from_pretrained(tmp_path / "out").text_encoder
    assert 0 < (after.layers[0].fc1.weight - before.layers[0].fc1.weight).abs().max() < 1e-3


def test_the_builders_splits_train_and_every_view_is_logged(tiny_backbone, tmp_path):
    builder = OntologyTriples(INSTRUMENTS)
    builder.download_and_prepare()
    data = builder.as_dataset()
    assert data["train"].filter(lambda row: row["view"] == "data")[0]["relation_label"] == "built in"
    args = TripleTrainingArguments(
        tmp_path, max_steps=40, logging_steps=20, eval_strategy="steps", eval_steps=20
    )
    model = TabQAModel.from_backbone(tiny_backbone)
    trainer = TripleTrainer(model, args, builder.ontology, data["train"], data["validation"])
    trainer.train()
    first, second = (entry for entry in trainer.state.log_history if "loss" in entry)
    assert isinstance(trainer, Trainer)
    assert all(second[f"{view}_loss"] < first[f"{view}_loss"] for view in set(data["train"]["view"]))
    assert sum("eval_subclass_f1" in entry for entry in trainer.state.log_history) == 2
    assert trainer.evaluate(data["test"])["eval_subclass_auc"] > 75


def test_the_builder_notices_an_edited_file(tmp_path):
    def tails(parent):
        (tmp_path / "a.ttl").write_text(f"{TURTLE} :A rdfs:subClassOf :{parent} .")
        (builder := OntologyTriples(tmp_path / "a.ttl")).download_and_prepare()
        return list(builder.as_dataset("train")["tail_label"])

    assert (tails("B"), tails("C")) == (["b"], ["c"])


def test_a_seed_fixes_the_result_and_a_checkpoint_resumes_to_it(tiny_backbone, instruments, tmp_path):
    def heads(checkpoint=None):
        args = TripleTrainingArguments(
            tmp_path, max_steps=6, task_weights="slaw", save_strategy="steps", save_steps=2, folds=3
        )
        model = TabQAModel.from_backbone(tiny_backbone)
        TripleTrainer(model, args, *split(instruments)[:3]).train(resume_from_checkpoint=checkpoint)
        return torch.cat([value.flatten() for value in model.triple_heads.state_dict().values()])

    first = heads()
    assert torch.equal(first, heads())
    assert torch.equal(first, heads(str(tmp_path / "checkpoint-2")))


def test_one_model_answers_questions_and_completes_an_ontology(instruments, tmp_path):
    model = TabQAModel.from_pretrained(DEFAULT_MODEL)
    with pytest.raises(TabQAError, match="would undo"):
        TripleTrainer(model, TripleTrainingArguments(tmp_path, post_training_steps=1), instruments)
    TripleTrainer(model, TripleTrainingArguments(tmp_path, max_steps=30), instruments).train()
    model.save_pretrained(tmp_path)
    loaded = TabQAModel.from_pretrained(tmp_path)
    assert (
        Answerer(loaded)(REPORT, "What was net income in 2024?").answer
        == Answerer()(REPORT, "What was net income in 2024?").answer
    )
    assert Completer(loaded).suggest("bass clarinet")[0].suggestions[0].label == "clarinet"


def test_an_encoder_cannot_learn_programs(completer, tmp_path):
    with pytest.raises(TabQAError, match="has no decoder"):
        TabQATrainer(completer.model, TabQATrainingArguments(tmp_path))


@pytest.mark.parametrize(
    ("axioms", "views"),
    [
        (":A rdfs:subClassOf :B . :C a owl:Class .", ["subclass"]),
        (
            ":A rdfs:subClassOf :B . :B rdfs:subClassOf :C . :C rdfs:subClassOf :A . :a a :A .",
            ["subclass", "type"],
        ),
        (':a :knows :b ; :age "7" . :b :knows :c .', ["object", "data"]),
    ],
)
def test_a_tiny_ontology_trains_on_the_views_it_has(tiny_backbone, tmp_path, caplog, axioms, views):
    (tmp_path / "a.ttl").write_text(TURTLE + axioms)
    train_ontology(tmp_path / "a.ttl", tmp_path / "out", backbone=tiny_backbone, max_steps=5)
    completer = Completer(tmp_path / "out")
    assert completer.model.config.triples["views"] == views
    assert "which have no triples" in caplog.text
    found = completer.suggest(["a new thing"], "knows" if "object" in views else None)[0].suggestions
    assert len(found) == 3
    assert all(0 <= suggestion.score <= 1 for suggestion in found)


def test_only_the_chosen_views_are_learned(tiny_backbone, tmp_path):
    (tmp_path / "a.ttl").write_text(f"{TURTLE} :A rdfs:subClassOf :B . :r rdfs:domain :A ; rdfs:range :A .")
    train_ontology(
        tmp_path / "a.ttl", tmp_path / "out", backbone=tiny_backbone, max_steps=1, views=["subclass"]
    )
    assert TabQAModel.from_pretrained(tmp_path / "out").config.triples["views"] == ["subclass"]
