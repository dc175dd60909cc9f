"""The model's architecture, as stored in `config.json`."""

from collections.abc import Sequence
from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig

from hf_tabqa.errors import TabQAError
from hf_tabqa.programs.grammar import SYMBOLS

FORMAT_VERSION = 3

DECODER_LAYERS = {"t5": "num_decoder_layers", "bart": "decoder_layers"}
"""What each kind of backbone calls its decoder's depth."""

_CODE = (
    "auto_map",
    "custom_pipelines",
)  # they name files of an exported repository, which saving leaves behind


class TabQAConfig(PreTrainedConfig):
    """
    Args:
        text_config: The backbone's configuration.
        backbone, backbone_revision: Where the backbone's first weights came from.
        symbols: The operators and constants that the decoder can emit, in the order of its embeddings.
        max_program_length: In symbols and pointers.
        beam_width: How many partial programs the search keeps.
        anchor: What supporting cells are pulled to: the question's "mean", or the "separator" after it.
        contrast_temperature: τ, which divides the cosine similarities.
        contrast_size: The width of the contrastive projections.
        calibration: The weights that turn signs of a right answer into its confidence; None if not fitted.
        table_triples: Whether there are triple heads for the tables-as-triples loss.
        triples: How triples are scored; None in a model without triple heads. `TripleTrainer` sets it.
    """

    model_type = "tabqa"
    sub_configs: ClassVar[dict[str, Any]] = {"text_config": AutoConfig}

    def __init__(
        self,
        text_config: PreTrainedConfig | dict[str, Any] | None = None,
        backbone: str = "",
        backbone_revision: str | None = None,
        symbols: Sequence[str] = SYMBOLS,
        max_program_length: int = 24,
        beam_width: int = 4,
        anchor: str = "mean",
        contrast_temperature: float = 0.1,
        contrast_size: int = 64,
        format_version: int = FORMAT_VERSION,
        triples: dict[str, Any] | None = None,
        calibration: dict[str, float] | None = None,
        table_triples: bool = False,
        **kwargs: Any,
    ) -> None:
        if format_version > FORMAT_VERSION:
            raise TabQAError(f"the model is stored in format {format_version}; upgrade hf-tabqa to open it")
        if anchor not in ("mean", "separator"):
            raise TabQAError(f"anchor must be 'mean' or 'separator', not '{anchor}'")
        if not isinstance(text_config, PreTrainedConfig):
            text_config = AutoConfig.for_model(**(text_config or {"model_type": "t5"}))
        self.text_config: PreTrainedConfig = text_config
        self.backbone = backbone
        self.backbone_revision = backbone_revision
        self.symbols = list(symbols)
        self.max_program_length = max_program_length
        self.beam_width = beam_width
        self.anchor = anchor
        self.contrast_temperature = contrast_temperature
        self.contrast_size = contrast_size
        self.triples = triples
        self.table_triples = table_triples
        self.calibration = calibration
        self.format_version = format_version
        super().__init__(**kwargs)

    @property
    def decoder_layers(self) -> int:
        return getattr(self.text_config, DECODER_LAYERS[self.text_config.model_type])

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in super().to_dict().items() if name not in _CODE}

    @classmethod
    def register_for_auto_class(cls, auto_class: str = "AutoConfig") -> None:
        """Saving would then copy this file, which is no use without the rest; `export` copies it all."""


AutoConfig.register(TabQAConfig.model_type, TabQAConfig, exist_ok=True)
