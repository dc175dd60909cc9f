"""What differs between T5 and BART."""

from torch import nn
from transformers import AutoConfig, AutoModel, PreTrainedConfig, PreTrainedModel
from transformers.utils import logging

from hf_tabqa.errors import TabQAError

_DECODER_LAYERS = {"t5": "num_decoder_layers", "bart": "decoder_layers"}


def load_backbone(
    name: str, revision: str | None, decoder_layers: int | None = None, config: PreTrainedConfig | None = None
) -> tuple[PreTrainedModel, str | None]:
    """A pretrained encoder and decoder, and the exact revision they came from."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # it would list the output layer and each dropped decoder layer as unused
    try:
        config = config or AutoConfig.from_pretrained(name, revision=revision)
        if config.model_type not in _DECODER_LAYERS:
            raise TabQAError(f"{name} is a {config.model_type} model; the backbone must be T5 or BART")
        depth = _DECODER_LAYERS[config.model_type]
        setattr(config, depth, min(decoder_layers or getattr(config, depth), getattr(config, depth)))
        model = AutoModel.from_pretrained(name, revision=revision, config=config, use_safetensors=True)
    except OSError as error:
        raise TabQAError(f"cannot load the backbone {name}: {str(error).splitlines()[0]}") from error
    finally:
        logging.set_verbosity(verbosity)
    return model, revision or getattr(config, "_commit_hash", None)


def thin_dropout(backbone: PreTrainedModel) -> None:
    """Keep dropout on the residual stream only. On a CPU, the wider masks cost a fifth of a training step."""
    for module in backbone.modules():
        kind = type(module).__name__
        if kind in ("T5Attention", "BartAttention"):
            module.dropout = 0.0
        elif kind.startswith("T5Dense"):
            module.dropout = nn.Identity()
