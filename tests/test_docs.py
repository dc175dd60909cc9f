import re
import runpy
import shutil

import nbformat
import pytest
from huggingface_hub import ModelCard
from nbclient import NotebookClient

from hf_tabqa import DEFAULT_MODEL, export
from tests.samples import ROOT


def code_of(path):
    return "\n".join(re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.DOTALL))


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("docs/asking.md", "$468 million"),
        ("docs/completing.md", "bass clarinet [('clarinet'"),
        ("docs/ontology-method.md", "eval_subclass_auc"),
        ("docs/programs.md", "= 0.34"),
        ("docs/training.md", "eval_execution_accuracy"),
        ("docs/grounding.md", '"Overtime" is under "staff costs"'),
        ("docs/hugging-face.md", "468.0"),
    ],
)
def test_the_examples_run(page, printed, finqa_folder, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "page.py").write_text(code_of(ROOT / page), "utf-8")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(tmp_path / "page.py"))
    assert printed in capsys.readouterr().out


def test_the_card_of_an_exported_default_has_results_and_a_snippet_that_runs(tmp_path, outside):
    export(DEFAULT_MODEL, tmp_path / "mine")
    assert (
        ModelCard.load(card := tmp_path / "mine" / "README.md").data.eval_results[0].dataset_name
        == "FinQA test"
    )
    assert outside(code_of(card)).strip() == "80"


def printed_by(name, monkeypatch):
    monkeypatch.setenv("NOTEBOOK_STEPS", "3")
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4)
    NotebookClient(notebook, timeout=400, resources={"metadata": {"path": ROOT / "notebooks"}}).execute()
    return "".join(output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", ()))


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("quickstart", "North America"),
        ("contrast", "with contrast: supporting"),
        ("completion", "[predicted"),
    ],
)
def test_the_notebooks_run(name, printed, monkeypatch):
    assert printed in printed_by(name, monkeypatch)


def test_fine_tuning_gains_on_held_out_questions(monkeypatch):
    before, after = re.search(r"(\d+)% before, (\d+)% after", printed_by("finetuning", monkeypatch)).groups()
    assert int(after) >= int(before) + 30
