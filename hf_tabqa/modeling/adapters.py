"""LoRA adapters. They carry the heads, and all that is needed to rebuild the model that they change."""

import shutil
from pathlib import Path
from typing import Any

from peft import LoraConfig, PeftModel, get_peft_model
from peft.utils import SAFETENSORS_WEIGHTS_NAME
from torch import nn

from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling.configuration import TabQAConfig
from hf_tabqa.modeling.difference import DIFFERENCE_NAME
from hf_tabqa.modeling.stored import BASE_NAME, adapter_base

HEADS = ("features", "pointer", "contrast", "table_heads")
"""The modules that a backbone does not bring."""


def with_lora(model: Any, rank: int) -> PeftModel:
    layers = [name for name, module in model.named_modules() if isinstance(module, nn.Linear)]
    targets = [name for name in layers if name.startswith("backbone.")]
    heads = [name for name in HEADS if getattr(model, name, None) is not None]
    model.name_or_path = model.name_or_path or model.config.backbone
    return get_peft_model(
        model, LoraConfig(r=rank, lora_alpha=rank, target_modules=targets, modules_to_save=heads)
    )


def complete_adapter(model: Any, folder: Path) -> None:
    """A base that is stored as a difference is copied in, since the shipped one changes between releases."""
    model.config.save_pretrained(folder)
    if ((base := Path(model.name_or_path)) / DIFFERENCE_NAME).exists():
        (folder / BASE_NAME).mkdir(exist_ok=True)
        for name in (DIFFERENCE_NAME, "config.json"):
            shutil.copyfile(base / name, folder / BASE_NAME / name)


def load_adapter(kind: Any, folder: Path) -> Any:
    """The model of class `kind` with the adapter merged in."""
    if not (folder / SAFETENSORS_WEIGHTS_NAME).exists():
        raise TabQAError(f"{folder}: the adapter has no {SAFETENSORS_WEIGHTS_NAME}")
    config = TabQAConfig.from_pretrained(folder) if (folder / "config.json").exists() else None
    if base := adapter_base(folder):
        model = kind.from_pretrained(base)
    else:
        assert config is not None
        model = kind.from_backbone(config.backbone, config.decoder_layers, config.backbone_revision)
    if config is not None:
        # Training may have added heads, features or symbols. Their weights come with the adapter.
        config.text_config, untrained = model.backbone.config, model
        model = kind(config, untrained.backbone)
        model.embedding_scale.copy_(untrained.embedding_scale)
    return PeftModel.from_pretrained(model, folder).merge_and_unload().requires_grad_().eval()
