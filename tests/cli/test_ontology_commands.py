import json
import shutil

import pytest

from tests.samples import INSTRUMENTS, NAMESPACE, REPORT


def test_train_takes_settings_and_removes_all_given_pairs(run, tiny_backbone, held_out, tmp_path):
    (tmp_path / "valid.tsv").write_text("Tuba\tBrassInstrument")
    train = ("onto", "train", INSTRUMENTS, "--output", tmp_path / "out", "--backbone", tiny_backbone)
    for steps in (1, 2):  # the second run replaces the first
        status, out, _ = run(
            *train, "--valid", tmp_path / "valid.tsv", "--holdout", held_out, "--max_steps", steps
        )
        assert (status, out.splitlines()[0]) == (0, "subclass_triples: 61")
    for pairs, count in ((held_out, 3), (tmp_path / "valid.tsv", 1)):
        assert (
            json.loads(run("onto", "evaluate", tmp_path / "out", "--test", pairs, "--json")[1])["count"]
            == count
        )


def test_evaluate_reports_both_protocols(run, ontology_model, held_out):
    scores = json.loads(run("onto", "evaluate", ontology_model, "--test", held_out, "--json")[1])
    assert min(scores["filtered_mrr"], scores["owl2vec_mrr"]) > 0.7
    assert {"filtered_hits@1", "owl2vec_hits@5", "owl2vec_hits@10"} < set(scores)


def test_suggest_prints_one_object_for_each_entity_and_writes_turtle(run, ontology_model, tmp_path):
    (tmp_path / "terms.txt").write_text("bass clarinet\nviola\n")
    common = ("onto", "suggest", ontology_model, "--top", 2, "--json")
    out = run(*common, "--entities", tmp_path / "terms.txt", "--output", tmp_path / "a.ttl")[1]
    assert out == run(*common, "--entity", "bass clarinet", "--entity", "viola")[1]
    first, second = map(json.loads, out.splitlines())
    assert (first["entity"], second["entity"], len(first["suggestions"])) == (
        f"{NAMESPACE}BassClarinet",
        "viola",
        2,
    )
    assert {"iri", "label", "score", "reason"} < set(first["suggestions"][0])
    assert (tmp_path / "a.ttl").read_text().count("owl:Axiom") == 4


def test_audit_and_embed(run, ontology_model, tmp_path):
    doubts = map(json.loads, run("onto", "audit", ontology_model, "--top", 5, "--json")[1].splitlines())
    assert f"{NAMESPACE}KettleDrum" in [doubt["entity"] for doubt in doubts]
    assert "dimensions: 384" in run("onto", "embed", ontology_model, "--output", tmp_path / "a.txt")[1]
    assert f"\n{NAMESPACE}Oboe " in (tmp_path / "a.txt").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("onto train {source} --output {folder}", "holds other files"),
        ("onto train {source} --output {source}", "must be a folder"),
        ("onto train {source} --output {folder}/new --folds 1", "folds must be at least 2"),
        ("onto train {source} --output {folder}/new --nonsense 1", "--nonsense"),
        ("onto train {source} --output {folder}/new --valid_share 1", "less than 1"),
        ("onto train {folder}/none.owl --output {folder}/new", "No such file"),
        ("onto suggest {model} --output {folder}/a.xlsx", "must end in .ttl"),
        ("onto suggest {model} --output {source}", "already exists"),
        ("onto suggest {folder}", "not a TabQA model"),
        ("onto embed {model} --output {model}/vectors.safetensors", "would overwrite"),
        (f"ask {REPORT} -q Why? --model {{model}}", "not trained to answer"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(run, ontology_model, tmp_path, arguments, cause):
    places = {"source": shutil.copy(INSTRUMENTS, tmp_path), "folder": tmp_path, "model": ontology_model}
    status, out, error = run(*(word.format(**places) for word in arguments.split()))
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert cause in error
    assert [path.read_text() for path in tmp_path.iterdir()] == [INSTRUMENTS.read_text()]
