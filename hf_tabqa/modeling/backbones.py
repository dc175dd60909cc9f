"""What differs between T5, BART and encoders without a decoder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, PreTrainedConfig, PreTrainedModel
from transformers.activations import NewGELUActivation
from transformers.utils import cached_file, extract_commit_hash, logging

from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling.configuration import DECODER_LAYERS

_ENCODERS = ("bert", "mpnet", "roberta", "xlm-roberta")


@contextmanager
def quietly() -> Iterator[None]:
    """Loading would list the output layer and each dropped decoder layer as unused."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda make, args, kwargs: make(*args, **kwargs | {"disable": True}))
    try:
        yield
    finally:
        logging.set_tqdm_hook(hook)
        logging.set_verbosity(verbosity)


@contextmanager
def fetching(name: str, revision: str | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        command = f"hf download {name}{f' --revision {revision}' if revision else ''}"
        advice = (
            f"it is not in the cache and could not be fetched; where the Hub can be reached, run: {command}"
        )
        cause = str(error).splitlines()[0] if Path(name).is_dir() else advice
        raise TabQAError(f"cannot load the backbone {name}: {cause}") from error


@quietly()
def load_backbone(
    name: str, revision: str | None, decoder_layers: int | None = None, config: PreTrainedConfig | None = None
) -> tuple[PreTrainedModel, str | None]:
    """A pretrained model, and the exact revision it came from."""
    with fetching(name, revision):
        config = config or AutoConfig.from_pretrained(name, revision=revision)
        if depth := DECODER_LAYERS.get(config.model_type):
            setattr(config, depth, min(decoder_layers or getattr(config, depth), getattr(config, depth)))
        elif config.model_type not in _ENCODERS:
            raise TabQAError(
                f"{name} is a {config.model_type} model; the backbone must be T5 or BART (or BERT-like)"
            )
        model = AutoModel.from_pretrained(name, revision=revision, config=config, use_safetensors=True)
        revision = extract_commit_hash(cached_file(name, "config.json", revision=revision), None)
    return model, revision


def streamline(backbone: PreTrainedModel) -> None:
    """Make training on a CPU faster. The outputs in evaluation mode stay the same.

    Dropout is kept on the residual stream only, and attention is eager, which is faster on short inputs.
    """
    for module in list(backbone.modules()):
        kind = type(module).__name__
        if isinstance(module, PreTrainedModel):
            module.set_attn_implementation("eager")
        if kind in ("T5Attention", "BartAttention"):
            module.dropout = 0.0
        elif kind.startswith("T5Dense"):
            module.dropout = nn.Identity()
            module.act = nn.GELU("tanh") if isinstance(module.act, NewGELUActivation) else module.act
        elif isinstance(getattr(module, "dropout", None), nn.Dropout):
            module.dropout = ByteDropout(module.dropout.p)


class ByteDropout(nn.Dropout):
    """Draws one random byte per element. On a CPU, `nn.Dropout` takes a seventh of a training step."""

    def forward(self, hidden: Tensor) -> Tensor:
        if not self.training or not (dropped := round(256 * self.p)):
            return hidden
        words = torch.empty(hidden.numel() // 8 + 1, dtype=torch.int64, device=hidden.device).random_(
            -(2**63), None
        )
        kept = words.view(torch.uint8)[: hidden.numel()].view(hidden.shape) >= dropped
        return hidden * kept.to(hidden.dtype).mul_(256 / max(256 - dropped, 1))
