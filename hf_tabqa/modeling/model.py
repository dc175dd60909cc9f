"""A backbone with a pointer decoder, contrastive heads and triple heads."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import AutoModel, Cache, PreTrainedModel
from transformers.utils import ModelOutput

from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling import token_features as features
from hf_tabqa.modeling.backbones import load_backbone, streamline
from hf_tabqa.modeling.configuration import FORMAT_VERSION, TabQAConfig
from hf_tabqa.modeling.contrast import ContrastHead
from hf_tabqa.modeling.difference import DIFFERENCE_NAME, apply_difference
from hf_tabqa.modeling.pointer import Memory, PointerHead, masked_mean
from hf_tabqa.modeling.processor import PROCESSOR_NAME, TabQAProcessor, stored_file
from hf_tabqa.modeling.triple_heads import TripleHeads, view_losses
from hf_tabqa.programs.grammar import SYMBOLS

if TYPE_CHECKING:
    from hf_tabqa.modeling.embedded_ontology import EmbeddedOntology

HEADS = ("features", "pointer", "contrast")
"""The modules that a backbone does not bring."""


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
    def from_pretrained(cls, name: str | Path, *args: Any, **kwargs: Any) -> "TabQAModel":
        """Load a saved model, or one stored as a difference from its backbone, such as `DEFAULT_MODEL`."""
        try:
            return cls._load(name, *args, **kwargs)
        except TabQAError:
            raise
        except (OSError, ValueError, TypeError, KeyError, RuntimeError, SafetensorError) as error:
            if not Path(name).is_dir():
                raise TabQAError(
                    f"{name}: no such folder, and no such model could be fetched from the Hub"
                ) from error
            raise TabQAError(f"{name}: cannot load the model: {str(error).splitlines()[0]}") from error

    @classmethod
    def _load(cls, name: str | Path, *args: Any, **kwargs: Any) -> "TabQAModel":
        hub = {key: kwargs[key] for key in ("revision", "cache_dir", "token", "subfolder") if key in kwargs}
        settings = stored_file(name, "config.json", **hub)
        if not settings and not Path(name).is_dir():
            raise FileNotFoundError(name)
        if not settings or TabQAConfig.get_config_dict(settings)[0].get("model_type") != "tabqa":
            raise TabQAError(f"{name}: not a TabQA model's folder or repository")
        if difference := stored_file(name, DIFFERENCE_NAME, **hub):
            config = TabQAConfig.from_pretrained(name, **hub)
            backbone, _ = load_backbone(config.backbone, config.backbone_revision, config=config.text_config)
            config.text_config = backbone.config
            model = cls(config, backbone).eval()
            apply_difference(model, difference)
            model.to(dtype=kwargs.get("dtype"))
        else:
            model = super().from_pretrained(name, *args, **{"use_safetensors": True, **kwargs})
        if isinstance(model, cls) and stored_file(name, PROCESSOR_NAME, **hub):
            model.processor = TabQAProcessor.from_pretrained(name, **hub)
        if isinstance(model, cls) and model.config.triples:
            from hf_tabqa.modeling.embedded_ontology import EmbeddedOntology  # answering has no need of it

            model.ontology = EmbeddedOntology.from_pretrained(name, **hub)
        return model

    def save_pretrained(self, folder: str | Path, *args: Any, **kwargs: Any) -> None:
        """Write a self-contained folder: weights, configuration, tokenizer, and retriever or ontology."""
        super().save_pretrained(folder, *args, **kwargs)
        for part in (self.processor, self.ontology):
            if part is not None and kwargs.get("is_main_process", True):
                part.save_pretrained(folder)
        (Path(folder) / DIFFERENCE_NAME).unlink(missing_ok=True)  # or it would be loaded instead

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
        attention_mask: Tensor,
        token_features: Tensor,
        referent_spans: Tensor,
        referent_traits: Tensor,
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

    def decode(self, memory: Memory, choices: Tensor, cache: Cache | None = None) -> Tensor:
        """Logits over the options after each prefix of `choices`; with a cache, only after the whole."""
        inputs = self.pointer.embed(memory, choices)
        decoded = self.backbone.decoder(
            inputs_embeds=self.embedding_scale * inputs[:, 0 if cache is None else -1 :],
            encoder_hidden_states=memory.hidden,
            encoder_attention_mask=memory.attention_mask,
            cache=cache,
            use_cache=cache is not None,
        )
        return self.pointer.score(memory, choices, inputs, decoded.last_hidden_state)

    def forward(self, **batch: Tensor) -> TabQAOutput | TripleOutput:
        """The logits and losses of a batch from `TabQACollator` or from `TripleCollator`."""
        return self._classify(**batch) if "triples" in batch else self._write(**batch)

    def _classify(
        self, vectors: Tensor, triples: Tensor, views: Tensor, clues: Tensor, labels: Tensor, counts: Tensor
    ) -> TripleOutput:
        logits = self.ontology_parts()[1](vectors, triples, views, clues)
        return TripleOutput(logits, *view_losses(logits, labels, counts, views))

    def _write(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        token_features: Tensor,
        referent_spans: Tensor,
        referent_traits: Tensor,
        choices: Tensor,
        allowed: Tensor,
        labels: Tensor,
        question_span: Tensor,
        contrast_spans: Tensor,
        granularities: Tensor,
        negatives: Tensor,
    ) -> TabQAOutput:
        """Teacher forcing.

        Args:
            choices: (batch, steps), the gold option at each step
            allowed: (batch, steps, options), what the grammar permits
            labels: (batch, steps, options), every option that is right; none at a padding step
        """
        memory = self.encode(input_ids, attention_mask, token_features, referent_spans, referent_traits)
        logits = self.decode(memory, choices[:, :-1]).masked_fill(~allowed, -1e9)
        right = logits.log_softmax(dim=-1).masked_fill(~labels, -1e9).logsumexp(dim=-1)
        generation = -(right * labels.any(dim=-1)).sum(dim=1).mean()
        hidden = self.encoder_norm(memory.hidden)
        return TabQAOutput(
            logits,
            generation,
            *self.contrast(hidden, question_span, contrast_spans, granularities, negatives),
        )
