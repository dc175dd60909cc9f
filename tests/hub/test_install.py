"""A wheel and a git URL, each installed in an environment of its own, away from the checkout."""

import os
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.processes import finished
from tests.samples import REPORT, ROOT


def call(*command, **options):
    return finished(*command, **options).stdout


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_installed_copy_answers_and_draws_its_page(kind, answerer, tmp_path):
    if kind == "git" and not shutil.which("git"):
        pytest.skip("needs git")
    source = tmp_path / "source"
    shutil.copytree(ROOT / "hf_tabqa", source / "hf_tabqa", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    if kind == "wheel":
        call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
        wanted = next(tmp_path.glob("*.whl"))
    else:
        for step in ("init", "add .", "-c user.name=test -c user.email=test@example.org commit -m test"):
            call("git", *step.split(), cwd=source)
        wanted = f"git+{source.as_uri()}"
    venv.create(home := tmp_path / "environment")
    scripts, libraries = (
        Path(sysconfig.get_path(name, "venv", {"base": home})) for name in ("scripts", "purelib")
    )
    call(sys.executable, "-m", "pip", "--python", home, "install", "--no-deps", wanted)
    # It borrows the dependencies, which are gigabytes. The checkout's editable install does not come along.
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    away = {"cwd": tmp_path, "env": os.environ | {"HF_HUB_OFFLINE": "1"}}
    assert str(libraries) in call(
        scripts / "python", "-c", "import hf_tabqa; print(hf_tabqa.__file__)", **away
    )
    question = ("-q", "What was net income in 2024?", "--html", "answer.html")
    assert "$468 million" in call(scripts / "hf-tabqa", "ask", REPORT, *question, **away)
    assert "$468 million" in (tmp_path / "answer.html").read_text()
