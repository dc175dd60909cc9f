"""Whatever is hidden must leave no trace. Each test changes it, and expects everything else to stay equal."""

from dataclasses import replace

import pytest
import torch

from hf_tabqa import TabQAModel, TripleTrainer, TripleTrainingArguments
from hf_tabqa.ontology.ontology import HEAD, TAIL
from hf_tabqa.ontology.splits import hold_out, unrelated
from hf_tabqa.training.triples import denoising
from hf_tabqa.training.triples.candidates import CandidateMaker
from tests.samples import pick

REST = (
    "".join(
        f":{kind}{letter} rdfs:subClassOf :{kind} . :my{kind}{letter} a :{kind} ; :likes :tom . "
        for kind in ("Cat", "Dog")
        for letter in "ABCDEF"
    )
    + ":Fox a owl:Class ; owl:equivalentClass :Vixen . :likes owl:inverseOf :likedBy . "
    ":ann a :Cat . :bob a :Dog . :eve a :Dog ."
)


def secret(parent, friend):
    """Two triples, with an inverse and a restatement."""
    return (
        f"{REST} :Fox rdfs:subClassOf :{parent} . :Vixen rdfs:subClassOf :{parent} . :ann :likes :{friend} ."
    )


@pytest.fixture
def trained(tiny_backbone, tmp_path, monkeypatch):
    """Trains with every stage on. Gives the trainer, and the walks that post-training saw."""

    def train(ontology, valid=None, **settings):
        walks, verbalise = [], denoising.verbalise
        monkeypatch.setattr(
            denoising, "verbalise", lambda graph, steps: walks.append(steps) or verbalise(graph, steps)
        )
        torch.manual_seed(0)
        stages = {
            "post_training_steps": 2,
            "pooled_vectors": True,
            "max_steps": 2,
            "folds": 3,
            "bf16_if_fast": False,
        }
        args = TripleTrainingArguments(tmp_path, **stages | settings)
        trainer = TripleTrainer(TabQAModel.from_backbone(tiny_backbone), args, ontology, eval_dataset=valid)
        trainer.train()
        return trainer, walks[0].tolist() if walks else []

    return train


def traces(trainer, walks):
    rows, weights = trainer.train_dataset, trainer.model.state_dict()
    return {
        "walks": walks,
        "encoder": [
            value.tolist() for name, value in weights.items() if name.startswith("backbone.encoder.block")
        ],
        "pooled vectors": trainer.model.ontology.seen_through(trainer.visible).vectors.tolist(),
        "clues": rows.clues.tolist(),
        "heads": [value.tolist() for value in trainer.model.triple_heads.parameters()],
    }


@pytest.mark.parametrize("way", ["held out", "validation", "not hidden"])
def test_a_hidden_triple_reaches_no_walk_vector_clue_or_weight(ontology_of, trained, way):
    def run(parent, friend):
        ontology = ontology_of(secret(parent, friend))
        hidden = pick(ontology, f"Fox subClassOf {parent}", f"ann likes {friend}")
        ontology = hold_out(ontology, hidden) if way == "held out" else ontology
        return traces(*trained(ontology, hidden if way == "validation" else None, post_training_share=0))

    one, other = run("Cat", "bob"), run("Dog", "eve")
    assert [name for name in one if one[name] != other[name]] == (list(one) if way == "not hidden" else [])


def test_the_inputs_for_a_triple_come_from_a_graph_that_lacks_it(ontology_of, trained, monkeypatch):
    seen, make = [], CandidateMaker.make
    monkeypatch.setattr(
        CandidateMaker,
        "make",
        lambda self, sight, scored: seen.append((sight, scored)) or make(self, sight, scored),
    )
    ontology = ontology_of(secret("Cat", "bob"))
    embedded = trained(ontology, post_training_steps=0)[0].model.ontology
    assert sum(len(scored) for _, scored in seen) == len(ontology.triples)
    for sight, scored in seen:
        rest = hold_out(ontology, scored)
        assert sight.index.ontology.triples.tolist() == rest.triples.tolist()
        kept = torch.from_numpy(unrelated(ontology, scored))
        spoiled = replace(embedded, mentions=embedded.mentions.where(kept[:, None, None], torch.nan))
        assert torch.equal(spoiled.seen_through(kept.numpy()).vectors, sight.vectors)


def test_post_training_sees_no_triple_that_is_scored(ontology_of, trained, monkeypatch):
    scored, make = [], CandidateMaker.make
    monkeypatch.setattr(
        CandidateMaker, "make", lambda self, sight, true: scored.extend(true) or make(self, sight, true)
    )
    walks = trained(ontology_of(secret("Cat", "bob")))[1]
    walked = {frozenset(steps[start : start + 3 : 2]) for steps in walks for start in (0, 2)}
    assert len(walks) > 5
    assert len(scored) > 20
    assert walked.isdisjoint(frozenset(triple[[HEAD, TAIL]].tolist()) for triple in scored)
