import json
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hf_tabqa import TabQAError
from hf_tabqa.metrics.benchmarks import BENCHMARKS
from hf_tabqa.programs.rendering import source
from hf_tabqa.training.mixture import mixture
from tests.benchmark_samples import HITAB_TABLE, write_benchmarks
from tests.samples import values

PROGRAMS = {
    "tatqa": [
        "5829",
        "subtract(-38, 45)",
        "growth(5829, 5735)",
        'argmax(row("Costs"))',
        'count(where_above(row("Revenue"), row("Revenue"), 5800))',
        'span("higher", "prices")',
        "list(3614, 3670)",
    ],
    "hitab": [
        "31",
        "argmax(cells(28, 34))",
        "negate(-2)",
        "divide(12, 34)",
        'argmin(column("men / percent"))',
    ],
}


@pytest.fixture
def folder(tmp_path):
    return write_benchmarks(tmp_path)


@pytest.mark.parametrize("name", PROGRAMS)
def test_each_answer_gets_a_program_that_the_scorer_accepts(folder, name):
    benchmark = BENCHMARKS[name]
    records = benchmark.builder.load(folder / name, "dev")
    examples = list(map(benchmark.to_example, records))
    assert [source(example.program) for example in examples] == PROGRAMS[name]
    for example, record in zip(examples, records, strict=True):
        assert benchmark.is_right(
            benchmark.prediction([(example.program, example.answer)], example, record), record
        )


def test_header_trees_and_html_spans_become_paths(folder):
    hitab, multihiertt = (
        BENCHMARKS[name].to_example(BENCHMARKS[name].builder.load(folder / name, "dev")[0]).document
        for name in ("hitab", "multihiertt")
    )
    assert values(hitab)["age / 65 and older", "women / percent"] == 34
    assert values(multihiertt)["Revenue", "Year / 2022"] == 5735


@pytest.mark.parametrize("name", ["tatqa", "hitab", "multihiertt"])
def test_the_builder_gives_the_same_records_as_a_dataset(folder, name):
    builder = BENCHMARKS[name].builder(folder / name)
    builder.download_and_prepare()
    assert builder.as_dataset("dev").to_list() == builder.load(folder / name, "dev")


def test_hitab_is_downloaded_with_its_tables(folder):
    with zipfile.ZipFile(folder / "hitab" / "tables.zip", "w") as archive:
        archive.writestr("tables/raw/t1.json", json.dumps(HITAB_TABLE))
    handler = partial(SimpleHTTPRequestHandler, directory=folder / "hitab")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        builder = BENCHMARKS["hitab"].builder(url=f"http://127.0.0.1:{server.server_port}")
        builder.download_and_prepare()
        server.shutdown()
    assert builder.as_dataset("dev").to_list() == builder.load(folder / "hitab", "dev")


@pytest.mark.parametrize(
    ("name", "file", "text", "cause"),
    [
        ("tatqa", "tatqa_dataset_dev.json", "[{}]", "record 1: expected a 'table'"),
        ("hitab", "dev_samples.jsonl", '{"id": "1", "table_id": "x", "question": "Why?"}', "no table 'x'"),
        ("multihiertt", "dev.json", '[{"uid": "1"}]', "record 1: expected a 'uid'"),
    ],
)
def test_a_malformed_record_is_named(folder, name, file, text, cause):
    (folder / name / file).write_text(text)
    with pytest.raises(TabQAError, match=cause):
        BENCHMARKS[name].builder.load(folder / name, "dev")


@pytest.mark.parametrize("name", ["tatqa", "hitab", "multihiertt"])
def test_predictions_need_no_gold_fields_and_score_as_the_model_does(run, folder, tmp_path, name):
    (tmp_path / "blind").mkdir()
    blind, output = write_benchmarks(tmp_path / "blind", gold=False) / name, tmp_path / "out.json"
    assert run("predict", "--dataset", name, "--data", blind, "--output", output)[0] == 0
    evaluate = ("evaluate", "--dataset", name, "--data", folder / name, "--json")
    scores = json.loads(run(*evaluate, "--predictions", output)[1])
    assert scores == json.loads(run(*evaluate)[1])
    assert next(iter(scores.values())) >= 50
    assert "lacks its gold" in run("evaluate", "--dataset", name, "--data", blind)[2]


def test_no_held_out_table_is_trained_on(shared_qa):
    examples, cases = mixture(["tatqa", "hitab"], shared_qa, 0, 0.0, 600, seed=0)
    trained, held = (
        {next(e.document.fragments()).place.source for e in own}
        for own in (examples, [c.example for c in cases])
    )
    assert len(held) > 100
    assert trained.isdisjoint(held)
