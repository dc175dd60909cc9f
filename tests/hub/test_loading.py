import json

import pytest
import torch
from datasets import Dataset, load_dataset
from huggingface_hub import DatasetCard
from peft import PeftModel
from transformers import AutoConfig, AutoModel, AutoProcessor

from hf_tabqa import (
    DEFAULT_MODEL,
    TabQAConfig,
    TabQAError,
    TabQAModel,
    TabQAProcessor,
    TabQATrainer,
    TabQATrainingArguments,
    export,
)
from tests.loopback_hub import loopback_hub
from tests.samples import INSTRUMENTS, PAGE, ROOT, STORED, examples

WITHOUT_PACKAGE = (
    "import sys; sys.modules.update(dict.fromkeys(['hf_tabqa', 'lxml', 'onnxruntime', 'pyoxigraph']))"
)
ASK = f"""
from transformers import AutoModel, AutoProcessor, pipeline
name = sys.argv[1]
model, processor = (auto.from_pretrained(name, trust_remote_code=True) for auto in (AutoModel, AutoProcessor))
ask = pipeline("numerical-question-answering", model=name, trust_remote_code=True)
ask({str(ROOT / "examples" / "regions.csv")!r}, "What was the average revenue?")
print(type(model).__module__.split(".")[0], type(processor).__name__)
print(ask({PAGE}, "what were total costs over both years?")["answer"])
"""


@pytest.mark.parametrize(
    "imports",
    [
        "import hf_tabqa; assert not {'torch', 'transformers'} & set(sys.modules)",
        "from transformers import AutoModel, AutoProcessor, pipeline; import hf_tabqa",
        "from hf_tabqa import TabQATrainer",
    ],
)
def test_importing_the_package_registers_it_in_any_order(outside, imports):
    code = f"""
        import sys; {imports}
        from transformers import AutoConfig, AutoModel, AutoProcessor, pipeline
        for auto in (AutoConfig, AutoModel, AutoProcessor):
            print(type(auto.from_pretrained(sys.argv[1])).__name__)
        print(type(pipeline("numerical-question-answering", sys.argv[1], compiled=False)).__name__)
    """
    names = ["TabQAConfig", "TabQAModel", "TabQAProcessor", "NumericalQuestionAnsweringPipeline"]
    assert outside(code, STORED).split() == names


def test_the_auto_classes_load_the_default_and_take_their_usual_options():
    model = AutoModel.from_pretrained(DEFAULT_MODEL, dtype="bfloat16", beam_width=2)
    assert (type(model), model.dtype, model.config.beam_width) == (TabQAModel, torch.bfloat16, 2)
    assert isinstance(AutoProcessor.from_pretrained(DEFAULT_MODEL), TabQAProcessor)
    assert isinstance(config := AutoConfig.from_pretrained(STORED), TabQAConfig)
    assert isinstance(AutoModel.from_config(config), TabQAModel)


@pytest.mark.parametrize(
    ("start", "origin"), [(WITHOUT_PACKAGE, "transformers_modules"), ("import sys", "hf_tabqa")]
)
def test_an_exported_folder_answers_with_or_without_the_package(outside, run, tmp_path, start, origin):
    assert run("export", "--model", STORED, "--output", tmp_path / "exported")[0] == 0
    assert outside(start + ASK, tmp_path / "exported").split() == [origin, "TabQAProcessor", "7284.0"]


def test_saving_an_exported_model_leaves_no_reference_to_its_code(tmp_path):
    export(STORED, tmp_path / "exported")
    AutoModel.from_pretrained(tmp_path / "exported").save_pretrained(tmp_path / "saved")
    assert (
        not {"auto_map", "custom_pipelines"} & json.loads((tmp_path / "saved/config.json").read_text()).keys()
    )
    with pytest.raises(TabQAError, match="new or empty"):
        export(STORED, tmp_path / "saved")


@pytest.mark.parametrize("base", ["backbone", STORED, DEFAULT_MODEL])
def test_an_adapter_saves_reloads_and_merges_with_its_heads(new_model, tmp_path, base):
    model = new_model() if base == "backbone" else TabQAModel.from_pretrained(base)
    args = TabQATrainingArguments(str(tmp_path / "run"), max_steps=2, learning_rate=1e-2, bf16_if_fast=False)
    trainer = TabQATrainer(model, args, examples(), lora_rank=2)
    before = model.pointer.query.weight.clone()
    trainer.train()
    trainer.save_model(tmp_path / "adapter")
    assert not [path for path in (tmp_path / "adapter").rglob("*") if path.suffix in (".bin", ".pt")]
    merged = trainer.model.merge_and_unload().state_dict()
    assert not torch.equal(merged["pointer.query.weight"], before)
    if base == DEFAULT_MODEL:
        adapted = PeftModel.from_pretrained(TabQAModel.from_pretrained(base), tmp_path / "adapter")
        torch.testing.assert_close(adapted.merge_and_unload().state_dict(), merged)
        # A later release ships other weights, or is installed elsewhere.
        settings = tmp_path / "adapter" / "adapter_config.json"
        settings.write_text(
            json.dumps(json.loads(settings.read_text()) | {"base_model_name_or_path": "/gone"})
        )
    loaded = AutoModel.from_pretrained(tmp_path / "adapter")
    torch.testing.assert_close(loaded.state_dict(), merged)
    assert loaded.processor.scorer is not None


def test_models_trainers_and_exports_go_to_a_hub_and_come_back(outside, tmp_path):
    push = f"""
        import sys; sys.path.insert(0, {str(ROOT)!r})
        from huggingface_hub import HfApi
        from hf_tabqa import *
        from tests.samples import STORED, examples
        export(STORED, "exported")
        HfApi().upload_folder(repo_id=HfApi().create_repo("team/exported").repo_id, folder_path="exported")
        model = TabQAModel.from_pretrained(STORED)
        model.push_to_hub("team/model")
        hub = dict(push_to_hub=True, hub_model_id="team/tuned")
        args = TabQATrainingArguments("run", max_steps=1, learning_rate=1e-5, **hub)
        trainer = TabQATrainer(model, args, examples(), examples(), lora_rank=2)
        trainer.train()
        trainer.evaluate()
        trainer.push_to_hub()
        for name in ("team/model", "team/tuned"):
            print(Answerer(name, compiled=False)(examples()[5].document, examples()[5].question.text).answer)
    """
    with loopback_hub() as hub:
        variables = {
            "HF_ENDPOINT": hub.url,
            "HF_HOME": str(tmp_path / "home"),
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_TOKEN": "hf_test",
            "HF_HUB_DISABLE_XET": "1",
            "NO_PROXY": "127.0.0.1",
        }
        export(STORED, tmp_path / "whole")  # it has the tokenizer, which this Hub lacks
        push = push.replace("STORED, examples", "examples; STORED = 'whole'")
        assert outside(push, **variables).split()[-2:] == ["7284.0"] * 2
        assert outside(WITHOUT_PACKAGE + ASK, "team/exported", **variables).split()[-1] == "7284.0"
    tuned = hub.repositories["team/tuned"]
    assert {name.rpartition(".")[2] for name in tuned} == {"json", "md", "safetensors"}
    assert "model.safetensors" in tuned
    assert b"model-index" in tuned["README.md"] and b"team/tuned" in tuned["README.md"]


def test_a_backbone_that_is_not_cached_is_named_with_the_command_that_fetches_it(outside, tmp_path):
    code = """
        import sys
        from hf_tabqa.cli.main import main
        sys.stderr = sys.stdout
        print(main(["ask", sys.argv[1], "-q", "What was revenue?"]))
    """
    empty = dict.fromkeys(("HF_HOME", "HF_HUB_CACHE", "HF_ASSETS_CACHE"), str(tmp_path / "empty"))
    message, status = outside(code, ROOT / "examples" / "report.md", HF_HUB_OFFLINE="1", **empty).splitlines()
    assert "hf download google/flan-t5-small --revision 0fc9ddf" in message and status == "1"


@pytest.mark.parametrize("name", ["finqa", "ontology"])
def test_a_builder_exports_parquet_that_loads_without_it(run, finqa_folder, tmp_path, name):
    source = ["--dataset", name, "--data", finqa_folder] if name == "finqa" else ["--ontology", INSTRUMENTS]
    assert run("export", *source, "--output", tmp_path / "data")[0] == 0
    splits, card = load_dataset(str(tmp_path / "data")), DatasetCard.load(tmp_path / "data" / "README.md")
    assert len(splits) == 3 and isinstance(splits["test"], Dataset)
    assert f"| test | {len(splits['test'])} |" in card.text
    assert card.data.license == ("mit" if name == "finqa" else "unknown")
