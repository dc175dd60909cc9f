"""Training as users launch it: in processes of its own."""

import json
import os
import re
import socket
import subprocess
import sys
import time

import pytest
import torch
import yaml
from huggingface_hub import ModelCard
from safetensors.torch import load_file

from tests.processes import finished
from tests.samples import INSTRUMENTS, ROOT

ENVIRONMENT = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
EXACT = {"use_cpu": True, "bf16_if_fast": False, "logging_steps": 1, "save_strategy": "steps"}


@pytest.fixture(params=["questions", "ontology"])
def recipe(request, tiny_backbone, finqa_folder, tmp_path):
    own = {
        "questions": {"data": str(finqa_folder), "retriever_epochs": 1, "retriever_folds": 1},
        "ontology": {"ontology": str(INSTRUMENTS), "vector_dropout": 0, "folds": 2},
    }
    path = tmp_path / f"{request.param}.yaml"
    path.write_text(yaml.safe_dump({"backbone": tiny_backbone, **EXACT, **own[request.param]}))
    return path


def command(recipe, output, processes=1, **settings):
    launcher = [sys.executable]
    if processes > 1:
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = ["--main_process_ip", "127.0.0.1", "--main_process_port", free.getsockname()[1]]
        launcher += [
            "-m",
            "accelerate.commands.launch",
            "--config_file",
            ROOT / "recipes/accelerate/ddp.yaml",
            *address,
        ]
    options = [part for name, value in settings.items() for part in (f"--{name}", value)]
    return list(map(str, [*launcher, "-m", "hf_tabqa", "train", recipe, "--output_dir", output, *options]))


def finish(line):
    return finished(*line, env=ENVIRONMENT)


def model_in(output):
    return output / "model" if (output / "model").is_dir() else output


def test_two_processes_have_the_loss_of_one_and_write_a_card_that_runs(
    recipe, run, tmp_path, monkeypatch, capsys
):
    settings = {"max_steps": 5, "save_steps": 5}
    finish(command(recipe, tmp_path / "two", 2, per_device_train_batch_size=2, **settings))
    assert run(*command(recipe, tmp_path / "one", per_device_train_batch_size=4, **settings)[3:])[0] == 0
    one, two = (
        json.loads((tmp_path / name / "checkpoint-5/trainer_state.json").read_text())["log_history"]
        for name in ("one", "two")
    )
    for name in ("loss", "grad_norm"):
        assert [entry[name] for entry in two] == pytest.approx([entry[name] for entry in one], rel=2e-3)
    card = ModelCard.load((folder := model_in(tmp_path / "two")) / "README.md")
    assert "| processes | 2 |" in card.text
    assert all(0 <= result.metric_value <= 100 for result in card.data.eval_results)
    assert ("| FinQA | 8 | MIT |" in card.text) == (recipe.stem == "questions")
    monkeypatch.chdir(folder.parent)
    (tmp_path / "snippet.py").write_text(re.search(r"```python\n(.*?)```", card.text, re.DOTALL)[1])
    assert finish([sys.executable, str(tmp_path / "snippet.py")]).stdout.strip()


def test_a_killed_run_resumes_to_the_same_weights(recipe, tmp_path):
    settings = {"max_steps": 40, "save_steps": 5, "per_device_train_batch_size": 2}
    settings |= {"vector_dropout": 0.2} if recipe.stem == "ontology" else {}
    quiet = {"env": ENVIRONMENT, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen(command(recipe, tmp_path / "whole", **settings), **quiet),
        subprocess.Popen(line := command(recipe, tmp_path / "killed", **settings), **quiet) as process,
    ):
        while process.poll() is None and not (tmp_path / "killed/checkpoint-15").exists():
            time.sleep(0.001)
        process.kill()
    assert not (model_in(tmp_path / "killed") / "model.safetensors").exists()
    first = (tmp_path / "killed/checkpoint-5/model.safetensors").stat().st_mtime_ns
    (tmp_path / "killed/checkpoint-35").mkdir(exist_ok=True)  # as if it had died while saving
    finish(line)
    assert (tmp_path / "killed/checkpoint-5/model.safetensors").stat().st_mtime_ns == first
    whole, resumed = (
        load_file(model_in(tmp_path / name) / "model.safetensors") for name in ("whole", "killed")
    )
    torch.testing.assert_close(resumed, whole, atol=0, rtol=0)
