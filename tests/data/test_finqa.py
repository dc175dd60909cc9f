import gzip
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hf_tabqa import TabQAError
from hf_tabqa.data.finqa import FinQA, load_records, read_records, to_example
from hf_tabqa.data.finqa_programs import from_finqa, to_finqa
from hf_tabqa.metrics.finqa_rules import run
from hf_tabqa.programs.executor import execute
from hf_tabqa.programs.language import ProgramError, references
from hf_tabqa.programs.rendering import source
from tests.samples import PAGE, RECORDS, examples


@pytest.fixture
def publisher(finqa_folder):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=finqa_folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def test_the_builder_downloads_when_it_is_given_no_folder(publisher):
    builder = FinQA(url=publisher)
    builder.download_and_prepare()
    splits = builder.as_dataset()
    assert {name: len(split) for name, split in splits.items()} == {"train": 8, "dev": 8, "test": 8}
    assert splits["dev"][1]["program"] == "subtract(3614, 3670)"


def test_a_failed_download_says_what_to_do(publisher):
    with pytest.raises(TabQAError, match="give a folder"):
        FinQA(url=f"{publisher}/nothing").download_and_prepare()


def test_an_edited_or_gzipped_file_is_read_afresh(finqa_folder):
    assert len(load_records(finqa_folder, "dev")) == 8
    (finqa_folder / "dev.json").unlink()
    (finqa_folder / "dev.json.gz").write_bytes(gzip.compress(json.dumps(RECORDS[:3]).encode()))
    assert len(load_records(finqa_folder, "dev")) == 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"table": "x"}, "'table' must be"),
        ({"qa": {}}, "'qa.question' must be"),
        ({"qa": {"question": " "}}, "the question is empty"),
        ({"qa": {"question": "why?", "exe_ans": "many"}}, "'qa.exe_ans' must be"),
        ({"id": "page-0"}, "the id 'page-0' is used twice"),
    ],
)
def test_a_malformed_record_is_named(finqa_folder, change, cause):
    (finqa_folder / "dev.json").write_text(json.dumps([RECORDS[0], RECORDS[1] | change]))
    with pytest.raises(TabQAError, match=f"dev.json, record 2: {cause}"):
        load_records(finqa_folder, "dev")


def test_gold_programs_point_at_their_cells_and_translate_back():
    for example, record in zip(examples(), RECORDS, strict=True):
        assert example.is_answered_by(execute(example.program))
        assert run(to_finqa(example.program, PAGE["table"]), PAGE["table"]) == record["qa"]["exe_ans"]
    places = [piece.fragment.place for piece in references(examples()[0].program)]
    assert [(place.row, place.column) for place in places] == [(2, 2), (2, 3)]


def test_a_negative_cell_used_as_a_magnitude_becomes_abs_and_an_absent_number_is_refused():
    page = examples()[0].question, examples()[0].document, PAGE["table"]
    assert source(from_finqa("divide(38, 5829)", *page)) == "divide(abs(-38), 5829)"
    with pytest.raises(ProgramError, match="not on the page"):
        from_finqa("divide(777, 5829)", *page)


def test_real_programs_keep_their_result_through_both_translations(shared_qa):
    records = read_records(shared_qa / "finqa" / "dev.json.gz")
    for record in records:
        program = to_example(record).program
        ours, theirs = execute(program), run(to_finqa(program, record["table"]), record["table"])
        assert theirs == (
            ("yes" if ours else "no") if isinstance(ours, bool) else pytest.approx(ours, abs=1e-5)
        )
