import json
import re
import runpy
import shutil

import pytest

from tests.samples import ROOT


def code_of(path):
    text = path.read_text("utf-8")
    if path.suffix == ".md":
        return "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    return "\n".join(
        "".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"
    )


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("docs/asking.md", "$468 million"),
        ("docs/completing.md", "bass clarinet [('clarinet'"),
        ("docs/ontology-method.md", "eval_subclass_auc"),
        ("docs/programs.md", "= 0.34"),
        ("docs/training.md", "eval_execution_accuracy"),
        ("notebooks/asking.ipynb", "North America"),
    ],
)
def test_the_examples_run(page, printed, finqa_folder, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "page.py").write_text(code_of(ROOT / page), "utf-8")
    monkeypatch.chdir(finqa_folder if page.startswith("notebooks") else tmp_path)
    runpy.run_path(str(tmp_path / "page.py"))
    assert printed in capsys.readouterr().out
