import json
import os
import shutil
import sys
import textwrap
from pathlib import Path

import datasets
import pytest
import torch
from hypothesis import settings
from transformers import AutoTokenizer, T5Config, T5Model

from hf_tabqa import Answerer, Completer, TabQAModel, TabQAProcessor, train_ontology
from hf_tabqa.cli.main import main
from hf_tabqa.ontology.loading import load_ontology
from hf_tabqa.retrieval.retriever import Selection
from hf_tabqa.retrieval.scorer import Scorer
from tests.processes import finished
from tests.samples import FLAN, INSTRUMENTS, RECORDS, TURTLE

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_datasets_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("datasets")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(datasets.config, "HF_DATASETS_CACHE", folder)
        patch.setattr(datasets.config, "DOWNLOADED_DATASETS_PATH", folder / "downloads")
        yield


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the benchmark data in ../shared/data, which is not part of the repository")
    return folder


@pytest.fixture(scope="session")
def shared_qa(shared):
    return shared / "qa"


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def finqa_folder(tmp_path):
    folder = tmp_path / "finqa"
    folder.mkdir()
    for split in ("train", "dev", "test"):
        (folder / f"{split}.json").write_text(json.dumps(RECORDS))
    return folder


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backbone")
    torch.manual_seed(0)
    config = T5Config(
        d_model=32, d_kv=8, d_ff=64, num_layers=2, num_heads=4, dropout_rate=0.0, decoder_start_token_id=0
    )
    T5Model(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(FLAN).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def new_model(tiny_backbone):
    """Makes the same untrained model each time, with an untrained retriever that keeps every candidate."""

    def make(backbone=tiny_backbone, style="compact", **settings):
        torch.manual_seed(0)
        model = TabQAModel.from_backbone(backbone, 2, **settings)
        retriever = {"scorer": Scorer().eval(), "selection": Selection(fewest=40, most=40)}
        model.processor = TabQAProcessor.from_backbone(backbone, style=style, **retriever)
        return model

    return make


@pytest.fixture(scope="session")
def answerer():
    return Answerer()


@pytest.fixture(scope="session")
def ontology_of(tmp_path_factory):
    """Loads Turtle, or functional-syntax axioms."""
    path = tmp_path_factory.mktemp("ontology") / "sample.owl"

    def load(axioms):
        is_turtle = axioms.rstrip().endswith(".")
        path.write_text(
            TURTLE + axioms if is_turtle else f"Prefix(:=<http://example.org/>) Ontology({axioms})"
        )
        return load_ontology(path)

    return load


@pytest.fixture(scope="session")
def instruments():
    return load_ontology(INSTRUMENTS)


@pytest.fixture(scope="session")
def held_out(tmp_path_factory):
    path = tmp_path_factory.mktemp("pairs") / "pairs.tsv"
    path.write_text("TenorTrombone\tTrombone\nLeverHarp\tHarp\nconcertFlute\tFlute\n")
    return path


@pytest.fixture(scope="session")
def ontology_model(tmp_path_factory, held_out):
    """The default model of the example, whose source file is then deleted."""
    folder = tmp_path_factory.mktemp("instruments")
    source = Path(shutil.copy(INSTRUMENTS, folder))
    train_ontology(source, folder / "model", holdout=held_out)
    source.unlink()
    return folder / "model"


@pytest.fixture(scope="session")
def completer(ontology_model):
    return Completer(ontology_model)


@pytest.fixture
def outside(tmp_path):
    """Runs Python in a process of its own, away from the checkout, and gives what it prints."""

    def outside(code, *arguments, **variables):
        environment = os.environ | {"HF_MODULES_CACHE": str(tmp_path / "modules")} | variables
        return finished(
            sys.executable, "-c", textwrap.dedent(code), *arguments, cwd=tmp_path, env=environment
        ).stdout

    return outside
