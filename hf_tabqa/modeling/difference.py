"""Stores a fine-tuned model as its difference from the backbone, at one byte per weight."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from transformers import PreTrainedModel

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import staged
from hf_tabqa.modeling.backbones import load_backbone

DIFFERENCE_NAME = "difference.safetensors"


def save_difference(model: PreTrainedModel, folder: Path) -> None:
    """Matrices become int8 with one step size per row; vectors stay exact; unchanged tensors are left out."""
    config = model.config
    backbone, _ = load_backbone(config.backbone, config.backbone_revision, config=config.text_config)
    base = {f"backbone.{name}": weight for name, weight in backbone.state_dict().items()}
    stored = {}
    for name, weight in _own_tensors(model).items():
        change = weight.cpu().float() - base.get(name, 0)
        if name in base and not change.any():
            continue
        if change.dim() < 2:
            stored[name] = change
        else:
            step = change.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
            stored |= {name: (change / step).round().to(torch.int8), f"{name}.step": step}
    with staged(folder) as staging:
        save_file(stored, staging / DIFFERENCE_NAME)
        config.save_pretrained(staging)
        model.processor.save_pretrained(staging, tokenizer=False)


@torch.no_grad()
def apply_difference(model: PreTrainedModel, path: Path) -> None:
    """`model` must hold its backbone's first weights."""
    stored = load_file(path)
    for name, weight in _own_tensors(model).items():
        in_backbone = name.startswith("backbone.")
        if name in stored:
            change = stored[name] * stored.get(f"{name}.step", 1)
            weight.copy_(weight + change if in_backbone else change)
        elif not in_backbone:
            raise TabQAError(f"{path}: the weights lack {name}")


def _own_tensors(model: PreTrainedModel) -> dict[str, torch.Tensor]:
    """Tied weights appear once."""
    return {name: weight.data for name, weight in model.named_parameters()} | {
        "embedding_scale": model.embedding_scale
    }
