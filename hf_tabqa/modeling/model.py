"""A backbone with a pointer decoder, contrastive heads and triple heads."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel
from transformers.utils import ModelOutput

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_json
from hf_tabqa.modeling import token_features as features
from hf_tabqa.modeling.arrays import input_arrays
from hf_tabqa.modeling.backbones import load_backbone, streamline
from hf_tabqa.modeling.configuration import FORMAT_VERSION, TabQAConfig
from hf_tabqa.modeling.contrast import ContrastHead, Granularity
from hf_tabqa.modeling.difference import DIFFERENCE_NAME, apply_difference
from hf_tabqa.modeling.encoded import Encoded
from hf_tabqa.modeling.engine import Step
from hf_tabqa.modeling.pointer import Memory, PointerHead, masked_mean
from hf_tabqa.modeling.processor import PROCESSOR_NAME, TabQAProcessor
from hf_tabqa.modeling.stored import ADAPTER_NAME, local_folder
from hf_tabqa.modeling.triple_heads import TripleHeads, table_loss, view_losses
from hf_tabqa.programs.grammar import SYMBOLS

if TYPE_CHECKING:
    from hf_tabqa.modeling.embedded_ontology import EmbeddedOntology


_FEATURE_GAIN = 16  # lets the feature embeddings, which start near zero, grow faster than other weights


@dataclass
class TabQAOutput(ModelOutput):
    """Each loss is a mean over the batch's questions. The trainer weights and adds them."""

    logits: Tensor | None = None  # (batch, steps, options)
    generation_loss: Tensor | None = None
    sentence_loss: Tensor | None = None
    row_loss: Tensor | None = None
    column_loss: Tensor | None = None
    value_loss: Tensor | None = None
    triples_loss: Tensor | None = None


@dataclass
class TripleOutput(ModelOutput):
    """Each loss is (views,), and 0 for a view that the batch lacks."""

    logits: Tensor | None = None  # (rows, candidates)
    classification_loss: Tensor | None = None
    ranking_loss: Tensor | None = None


class TokenFeatures(nn.Linear):
    """The sum of one embedding per feature column. A matrix product trains faster than lookups."""

    def forward(self, columns: Tensor) -> Tensor:
        present = torch.zeros(
            *columns.shape[:-1], features.COUNT, dtype=self.weight.dtype, device=columns.device
        )
        offsets = torch.as_tensor(features.OFFSETS, device=columns.device)
        present.scatter_(-1, columns + offsets, (columns > 0).to(present.dtype))
        return super().forward(present[..., : self.in_features])


class TabQAModel(PreTrainedModel):
    """`processor` and `ontology`, when set, are saved and loaded with the weights.

    On a backbone without a decoder, it only scores triples.
    """

    config_class = TabQAConfig
    base_model_prefix = "backbone"
    accepts_loss_kwargs = False
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: TabQAConfig, backbone: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        width = config.text_config.hidden_size
        self.backbone = AutoModel.from_config(config.text_config) if backbone is None else backbone
        streamline(self.backbone)
        if config.text_config.is_encoder_decoder:
            self.features = TokenFeatures(features.STORED_COUNTS[config.format_version], width, bias=False)
            self.encoder_norm = nn.LayerNorm(width, elementwise_affine=False)
            self.pointer = PointerHead(width, len(config.symbols))
            self.contrast = ContrastHead(
                width, config.contrast_size, config.anchor, config.contrast_temperature
            )
            # Word embeddings are about 500 times larger in T5 than in BART; what we add to them must match.
            self.register_buffer("embedding_scale", torch.ones(()))
        self.triple_heads = TripleHeads(width, len(config.triples["clues"])) if config.triples else None
        self.table_heads = TripleHeads(width, 0) if config.table_triples else None
        self.processor: TabQAProcessor | None = None
        self.ontology: EmbeddedOntology | None = None
        self.post_init()

    @classmethod
    def from_backbone(
        cls, name: str, decoder_layers: int | None = None, revision: str | None = None, **settings: Any
    ) -> "TabQAModel":
        """An untrained model on a pretrained backbone, keeping the first `decoder_layers` (None: all).

        `settings` are those of `TabQAConfig`.
        """
        backbone, revision = load_backbone(name, revision, decoder_layers)
        model = cls(TabQAConfig(backbone.config, name, revision, **settings), backbone)
        if backbone.config.is_encoder_decoder:
            embeddings = backbone.get_input_embeddings()
            with torch.no_grad():
                model.features.weight /= 4
                model.embedding_scale.copy_(
                    embeddings(torch.arange(min(embeddings.num_embeddings, 4096))).std()
                )
        return model.eval()

    @classmethod
    def from_pretrained(cls, name: str | Path, *args: Any, **kwargs: Any) -> Any:
        """Load a saved model; one stored as a difference, such as `DEFAULT_MODEL`; or an adapter, merged."""
        adapter = (kwargs.pop("adapter_kwargs", None) or {}).get("_adapter_model_path")  # from `AutoModel`
        folder = local_folder(adapter or name, {} if adapter else kwargs)
        try:
            loaded = cls._load(folder, *args, **kwargs)
            processor = TabQAProcessor.from_pretrained(folder) if (folder / PROCESSOR_NAME).exists() else None
        except TabQAError:
            raise
        except (OSError, ValueError, TypeError, KeyError, RuntimeError, SafetensorError) as error:
            raise TabQAError(f"{name}: cannot load the model: {str(error).splitlines()[0]}") from error
        model = loaded[0] if isinstance(loaded, tuple) else loaded  # with `output_loading_info`
        model.name_or_path = str(folder.resolve() if Path(adapter or name).is_dir() else adapter or name)
        model.processor = processor or model.processor
        return loaded

    @classmethod
    def _load(cls, folder: Path, *args: Any, **kwargs: Any) -> Any:
        if (folder / ADAPTER_NAME).exists():
            from hf_tabqa.modeling.adapters import load_adapter  # peft is slow to import

            return load_adapter(cls, folder)
        if (
            not (folder / "config.json").exists()
            or read_json(folder / "config.json").get("model_type") != "tabqa"
        ):
            raise TabQAError(f"{folder}: not a TabQA model's folder or repository")
        if (folder / DIFFERENCE_NAME).exists():
            config = kwargs.get("config") or TabQAConfig.from_pretrained(folder, **kwargs | {"subfolder": ""})
            backbone, _ = load_backbone(config.backbone, config.backbone_revision, config=config.text_config)
            config.text_config = backbone.config
            model = cls(config, backbone).eval()
            apply_difference(model, folder / DIFFERENCE_NAME)
            dtype = kwargs.get("dtype")
            return model if dtype in (None, "auto") else model.to(getattr(torch, str(dtype).split(".")[-1]))
        loaded = super().from_pretrained(folder, *args, **kwargs | {"use_safetensors": True, "subfolder": ""})
        if isinstance(loaded, cls) and loaded.config.triples:
            from hf_tabqa.modeling.embedded_ontology import EmbeddedOntology  # answering has no need of it

            loaded.ontology = EmbeddedOntology.from_pretrained(folder)
        return loaded

    def save_pretrained(self, folder: str | Path, *args: Any, **kwargs: Any) -> None:
        """Write a self-contained folder: weights, configuration, tokenizer, and retriever or ontology."""
        super().save_pretrained(folder, *args, **kwargs)
        for part in (self.processor, self.ontology):
            if part is not None and kwargs.get("is_main_process", True):
                part.save_pretrained(folder)
        for name in (DIFFERENCE_NAME, ADAPTER_NAME):  # or they would be loaded instead
            (Path(folder) / name).unlink(missing_ok=True)

    @classmethod
    def register_for_auto_class(cls, auto_class: str = "AutoModel") -> None:
        """Saving would then copy this file, which is no use without the rest; `export` copies it all."""

    @torch.no_grad()
    def upgrade(self) -> None:
        """Make room for the token features and operators that came after the model, to train it further."""
        config, symbols = self.config, self.pointer.symbols
        added = [symbol for symbol in SYMBOLS if symbol not in config.symbols]
        if added:
            new = symbols.weight.std() * torch.randn(len(added), symbols.embedding_dim).to(symbols.weight)
            self.pointer.symbols = nn.Embedding.from_pretrained(
                torch.cat([symbols.weight, new]), freeze=False
            )
        if missing := features.COUNT - self.features.in_features:
            self.features.weight = nn.Parameter(nn.functional.pad(self.features.weight, (0, missing)))
            self.features.in_features = features.COUNT
        config.symbols += added
        config.format_version = FORMAT_VERSION

    def add_table_heads(self) -> None:
        if self.table_heads is None:
            self.config.table_triples = True
            self.table_heads = TripleHeads(self.config.text_config.hidden_size, 0).to(self.device)

    def get_input_embeddings(self) -> nn.Module:
        return self.backbone.get_input_embeddings()

    @property
    def text_encoder(self) -> PreTrainedModel:
        return self.backbone.encoder if self.backbone.config.is_encoder_decoder else self.backbone

    def ontology_parts(self) -> tuple["EmbeddedOntology", TripleHeads]:
        if self.ontology is None or self.triple_heads is None:
            raise TabQAError("the model holds no ontology; make one with 'hf-tabqa onto train'")
        return self.ontology, self.triple_heads

    def encode(
        self,
        input_ids: Tensor,
        token_features: Tensor,
        referent_spans: Tensor,
        referent_traits: Tensor,
        attention_mask: Tensor | None = None,
    ) -> Memory:
        described = _FEATURE_GAIN * self.features(token_features)
        inputs = self.get_input_embeddings()(input_ids) + self.embedding_scale * described
        hidden = self.backbone.encoder(inputs_embeds=inputs, attention_mask=attention_mask).last_hidden_state
        tokens = self.encoder_norm(hidden) + described
        question = self.encoder_norm(
            masked_mean(token_features[:, None, :, 0] == features.Segment.QUESTION, tokens)
        )
        options, traits = self.pointer(tokens, question, referent_spans, referent_traits)
        return Memory(hidden, attention_mask, options, traits, question)

    def decode(self, memory: Memory, choices: Tensor, *, last: bool = False) -> Tensor:
        """Logits over the options after each prefix of `choices`, or only after the `last`."""
        inputs = self.pointer.embed(memory, choices)
        decoded = self.backbone.decoder(
            inputs_embeds=self.embedding_scale * inputs,
            encoder_hidden_states=memory.hidden,
            encoder_attention_mask=memory.attention_mask,
            use_cache=False,
        ).last_hidden_state
        return self.pointer.score(memory, choices, inputs, decoded[:, -1:] if last else decoded)

    @torch.inference_mode()
    def stepper(self, encoded: Encoded) -> Step:
        inputs = {
            name: torch.tensor(own[None], device=self.device) for name, own in input_arrays(encoded).items()
        }
        memory = self.encode(**inputs)
        return torch.inference_mode()(
            lambda choices: (
                self.decode(memory, torch.tensor(choices, device=self.device), last=True)[:, 0].cpu().numpy()
            )
        )

    def each(self, work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """In turn, since torch keeps every core busy itself."""
        return map(work, items)

    def forward(self, **batch: Tensor) -> TabQAOutput | TripleOutput:
        """The logits and losses of a batch of questions or of triples."""
        return self._classify(**batch) if "triples" in batch else self._write(**batch)

    def _classify(
        self, vectors: Tensor, triples: Tensor, views: Tensor, clues: Tensor, labels: Tensor, counts: Tensor
    ) -> TripleOutput:
        logits = self.ontology_parts()[1](vectors, triples, views, clues)
        return TripleOutput(logits, *view_losses(logits, labels, counts, views))

    def _write(
        self,
        choices: Tensor,
        allowed: Tensor,
        labels: Tensor,
        question_span: Tensor | None = None,
        contrast_spans: Tensor | None = None,
        granularities: Tensor | None = None,
        negatives: Tensor | None = None,
        table_triples: Tensor | None = None,
        **inputs: Tensor,
    ) -> TabQAOutput:
        """Teacher forcing. A further loss is computed if the batch has its inputs.

        Args:
            choices: (batch, steps), the gold option at each step
            allowed: (batch, steps, options), what the grammar permits
            labels: (batch, steps, options), every option that is right; none at a padding step
        """
        memory = self.encode(**inputs)
        logits = self.decode(memory, choices[:, :-1]).masked_fill(~allowed, -1e9)
        right = logits.log_softmax(dim=-1).masked_fill(~labels, -1e9).logsumexp(dim=-1)
        output = TabQAOutput(logits, -(right * labels.any(dim=-1)).sum(dim=1).mean())
        hidden = self.encoder_norm(memory.hidden)
        if negatives is not None:
            losses = self.contrast(hidden, question_span, contrast_spans, granularities, negatives)
            for granularity, loss in zip(Granularity, losses, strict=True):
                output[f"{granularity.name.lower()}_loss"] = loss
        if table_triples is not None and self.table_heads is not None:
            output["triples_loss"] = table_loss(self.table_heads, hidden, table_triples)
        return output
