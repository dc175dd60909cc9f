import csv
import json

import numpy as np
import pytest
import torch
from safetensors import safe_open

from hf_tabqa import DEFAULT_MODEL, Completer, TabQAError, write_suggestions
from hf_tabqa.modeling.ranking import Ranking
from hf_tabqa.ontology.projection import project
from hf_tabqa.ontology.vocabulary import SUBCLASS, TYPE, local_name
from hf_tabqa.pipelines.completion.vectors import write_vectors
from tests.samples import NAMESPACE, ROOT


def names(completion):
    return [local_name(suggestion.iri) for suggestion in completion.suggestions]


def test_an_iri_a_label_and_a_new_term_get_their_parents_or_types(completer):
    found = completer.suggest(
        [f"{NAMESPACE}BassClarinet", "Spare Trumpet", "baritone saxophone", "lever harp"]
    )
    assert [(names(c)[0], c.relation, c.new) for c in found] == [
        ("Clarinet", SUBCLASS, False),
        ("Trumpet", TYPE, False),
        ("Saxophone", SUBCLASS, True),
        ("Harp", SUBCLASS, False),
    ]
    best = found[2].suggestions[0]
    assert best.score > 0.3
    assert f"{NAMESPACE}TenorSaxophone" in best.similar
    assert "'tenor saxophone'" in best.reason


def test_relations_are_suggested_for_classes_and_individuals(completer):
    assert "Fret" in names(completer.suggest("mandolin", "has part", top=2)[0])
    assert "concertFlute" in names(completer.suggest("flautist", f"{NAMESPACE}plays", top=2)[0])


def test_nothing_entailed_cyclic_disjoint_or_deprecated_is_suggested(completer):
    violin, owned = map(names, completer.suggest(["Violin", "schoolTrumpet"], top=500))
    assert "Viol" in violin
    assert {"Violin", "StringInstrument", "BaroqueViolin", "Trumpet", "Bow", "BassViolin"}.isdisjoint(violin)
    assert "PiccoloTrumpet" in owned
    assert {"Trumpet", "Instrument", "Flute", "Violin", "Musician"}.isdisjoint(owned)
    assert "ElectricInstrument" not in names(completer.suggest("electric guitar", top=500)[0])


def test_scores_fall_and_do_not_depend_on_the_batch(completer):
    everything = completer.suggest()
    best = [completion.suggestions[0].score for completion in everything]
    assert best == sorted(best, reverse=True)
    for completion in everything[::10]:
        scores = [suggestion.score for suggestion in completion.suggestions]
        assert scores == sorted(scores, reverse=True)
        alone = completer.suggest(completion.entity)[0]
        assert [suggestion.score for suggestion in alone.suggestions] == pytest.approx(scores, abs=2e-4)
    assert len(completer.suggest(min_score=best[2] - 1e-4)) == 3


def test_rejected_suggestions_are_skipped(completer, tmp_path):
    asked = ["bass clarinet", "baritone saxophone", "spare trumpet"]
    (tmp_path / "no.csv").write_text(
        "bass clarinet,clarinet\nBaritone Saxophone,subClassOf,Saxophone\nspare trumpet,plays,trumpet"
    )
    before, after = (
        completer.suggest(asked, top=3),
        completer.suggest(asked, top=2, rejected=tmp_path / "no.csv"),
    )
    (tmp_path / "none.csv").touch()
    assert completer.suggest(asked, top=3, rejected=tmp_path / "none.csv") == before
    assert list(map(names, after)) == [names(before[0])[1:], names(before[1])[1:], names(before[2])[:2]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("http://example.org/GO_0001234",), "give a new term by its label"),
        ((" ",), "give a new term by its label"),
        (("violin", "type"), "not an individual"),
        (("violin", "owns"), "'owns' is not in the ontology"),
        (("school violin", "builtIn"), "data property"),
        (("violin", None, 0), "at least 1"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(completer, arguments, cause):
    with pytest.raises(TabQAError, match=cause):
        completer.suggest(*arguments)


def test_a_model_without_an_ontology_says_so():
    with pytest.raises(TabQAError, match="holds no ontology"):
        Completer(DEFAULT_MODEL)


def test_audit_finds_the_planted_error(completer):
    doubts = completer.audit(top=5)
    assert ("kettle drum", "cymbal", "drum") in [
        (d.label, d.tail_label, d.instead and d.instead.label) for d in doubts
    ]
    assert [doubt.support for doubt in doubts] == sorted(doubt.support for doubt in doubts)


def test_the_protocols_filter_what_they_should(completer, tmp_path, monkeypatch):
    # Harp is held out, and Instrument is an indirect ancestor.
    order = ["LeverHarp", "Instrument", "Guitar", "Lute", "Harp"]
    scores = np.zeros(len(completer.ontology.entities))
    scores[[completer.ontology.ids[NAMESPACE + name] for name in order]] = [5, 4, 3, 1, 1]
    monkeypatch.setattr(Ranking, "everything", lambda self: np.tile(scores, (len(self.logits), 1)))

    def ranks(pairs, **files):
        for name, text in {"test": pairs, **files}.items():
            (tmp_path / name).write_text(text)
        found = completer.evaluate(tmp_path / "test", **{name: tmp_path / name for name in files})
        return found["filtered_mrr"], found["owl2vec_mrr"]

    assert ranks("LeverHarp\tHarp") == pytest.approx((1 / 3.5, 1 / 2.5))
    assert ranks("LeverHarp\tHarp", candidates="Harp\nGuitar") == pytest.approx((1 / 2, 1 / 2))
    assert ranks("LeverHarp\tHarp", ancestors="LeverHarp,Guitar,Lute") == pytest.approx((1 / 3.5, 1 / 2))
    assert ranks("LeverHarp\tHarp\nLeverHarp\tGuitar") == pytest.approx(
        ((1 / 2.5 + 1 / 2) / 2, (1 / 2.5 + 1) / 2)
    )
    with pytest.raises(TabQAError, match="as --holdout"):
        ranks("PedalHarp\tHarp")
    with pytest.raises(TabQAError, match="not among the candidates"):
        ranks("LeverHarp\tHarp", candidates="Guitar")


@pytest.fixture
def completions(completer):
    return [
        *completer.suggest(["bass clarinet", "spare trumpet", '=HYPERLINK("x") """ \\ oboe'], top=1),
        *completer.suggest("mandolin", "hasPart", top=1),
        *completer.suggest("flautist", "plays", top=1),
    ]


def test_turtle_holds_exactly_the_suggested_axioms(completions, tmp_path):
    write_suggestions(tmp_path / "a.ttl", completions)
    read = project(tmp_path / "a.ttl")
    written = {
        (view, head if head.startswith(NAMESPACE) else read.labels[head], *rest)
        for view, head, *rest in read.triples
    }
    assert written == {(c.view, c.entity, c.relation, c.suggestions[0].iri) for c in completions}


def test_a_robot_template_has_a_row_for_each_and_no_formula(completions, tmp_path):
    write_suggestions(tmp_path / "a.tsv", completions)
    _, templates, *rows = csv.reader((tmp_path / "a.tsv").read_text().splitlines(), delimiter="\t")
    filled = [
        [(template, cell) for template, cell in zip(templates[3:], row[3:], strict=True) if template and cell]
        for row in rows
    ]
    expected = ["SC %", "TI %", "SC %", "SC hasPart some %", f"I {NAMESPACE}plays"]
    assert filled == [
        [(template, c.suggestions[0].iri)] for template, c in zip(expected, completions, strict=True)
    ]
    assert rows[2][2] == f" {completions[2].label}"
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_both_vector_formats_hold_the_same_vectors(completer, tmp_path):
    iris, vectors = completer.embed(tmp_path / "a.safetensors")
    with safe_open(tmp_path / "a.safetensors", "pt") as file:
        assert (json.loads(file.metadata()["iris"]), file.get_tensor("vectors").tolist()) == (
            iris,
            vectors.tolist(),
        )
    write_vectors(tmp_path / "a.txt", ["urn:big cat", *iris[1:]], vectors)
    header, *rows = (line.split(" ") for line in (tmp_path / "a.txt").read_text().splitlines())
    assert (header, [row[0] for row in rows]) == ([str(len(iris)), "384"], ["urn:big%20cat", *iris[1:]])
    assert torch.allclose(torch.tensor([list(map(float, row[1:])) for row in rows]), vectors, atol=1e-5)


def test_a_model_stored_in_format_1_gives_the_scores_it_gave():
    folder = ROOT / "tests" / "stored" / "ontology-1"
    for expected in map(json.loads, (folder / "expected.jsonl").read_text().splitlines()):
        found = Completer(folder).suggest(expected["entity"], expected["relation"], top=3)[0].suggestions
        assert {s.iri: s.score for s in found} == pytest.approx(
            {s["iri"]: s["score"] for s in expected["suggestions"]}, abs=2e-3
        )
