"""Trains the five triple heads of a `TabQAModel` on an ontology."""

from collections.abc import Iterable, Mapping
from copy import copy
from math import ceil
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from hf_tabqa.errors import TabQAError
from hf_tabqa.metrics.triple_rules import classification_scores
from hf_tabqa.modeling.backbones import ByteDropout
from hf_tabqa.modeling.embedded_ontology import EmbeddedOntology
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.modeling.ranking import Ranker
from hf_tabqa.modeling.triple_heads import FALSE, TripleHeads
from hf_tabqa.ontology.negatives import KnownTriples
from hf_tabqa.ontology.ontology import VIEWS, Ontology, as_triples, in_views
from hf_tabqa.ontology.splits import folds, places, sample, unrelated
from hf_tabqa.ontology.triples import Triple, View
from hf_tabqa.training.cards import COMPLETING, Source
from hf_tabqa.training.components import ComponentTrainer
from hf_tabqa.training.triples import calibration
from hf_tabqa.training.triples.arguments import TripleTrainingArguments
from hf_tabqa.training.triples.candidates import CandidateMaker
from hf_tabqa.training.triples.denoising import post_train
from hf_tabqa.training.triples.rows import Fold, Rows, collate, make_rows
from hf_tabqa.training.triples.slaw import slaw_weights

Triples = np.ndarray | Iterable[Mapping[str, str]]
"""An array of the ontology's triples, or a split of the `OntologyTriples` builder."""


class TripleTrainer(ComponentTrainer):
    """Gives the model new triple heads and the embedded ontology. Only the heads are trained.

    Args:
        ontology: What the model will store and complete. Take test triples out of it with `hold_out`.
        train_dataset: By default, all of the ontology's triples.
        eval_dataset: Hidden throughout training, with all that restates it. It calibrates the scores.
        processing_class: The tokenizer; by default, the backbone's.
    """

    task = COMPLETING

    def __init__(
        self,
        model: TabQAModel,
        args: TripleTrainingArguments,
        ontology: Ontology,
        train_dataset: Triples | None = None,
        eval_dataset: Triples | None = None,
        processing_class: PreTrainedTokenizerFast | None = None,
        **kwargs: Any,
    ) -> None:
        self.ontology, self.valid = ontology, _numbered(ontology, eval_dataset)
        self.visible = unrelated(ontology, self.valid)
        if train_dataset is not None:
            wanted = KnownTriples(_numbered(ontology, train_dataset), len(ontology.entities))
            self.visible &= wanted.holds(ontology.triples)
        if not self.visible.any():
            raise TabQAError("there are no triples to train on")
        torch.manual_seed(args.seed)
        config = model.config
        tokenizer = processing_class or AutoTokenizer.from_pretrained(
            config.backbone, revision=config.backbone_revision
        )
        scored = self._post_train(model, tokenizer, args) if args.post_training_steps else self.visible
        embedded = _embedded(model, tokenizer, ontology, args)
        known = KnownTriples(ontology.triples[self.visible], len(ontology.entities))
        maker = CandidateMaker(known, args, args.negatives, args.hard_negatives)
        rows = make_rows(embedded, self._folds(scored, args), maker)
        _attach(model, embedded, rows, args)
        self.sources = [Source("the ontology's triples", int(self.visible.sum()), "the ontology's")]
        batch = args.whole_batch_size
        if args.max_steps < 0 and args.num_train_epochs * ceil(len(rows) / batch) < args.min_steps:
            args = copy(args)
            args.max_steps = args.min_steps
        super().__init__(model, args, collate, rows, self.valid, tokenizer, **kwargs)

    def _post_train(
        self, model: TabQAModel, tokenizer: PreTrainedTokenizerFast, args: TripleTrainingArguments
    ) -> np.ndarray:
        """Gives the mask of the triples that are left to score."""
        graph, scored = self.ontology.with_triples(self.ontology.triples[self.visible]), self.visible.copy()
        if args.post_training_share:
            scored[self.visible] = places(graph, args.seed + 2) >= args.post_training_share
            graph = graph.with_triples(self.ontology.triples[self.visible & ~scored])
        if len(graph.triples) and scored.any():
            post_train(model, tokenizer, graph, args)
            return scored
        raise TabQAError("there are too few triples to set some aside for post-training")

    def _folds(self, scored: np.ndarray, args: TripleTrainingArguments) -> list[Fold]:
        triples, chosen = self.ontology.triples, np.zeros_like(scored)
        chosen[scored] = sample(triples[scored], args.most_triples(), args.seed)
        found = []
        for hidden in folds(self.ontology.with_triples(triples[self.visible]), args.folds, args.seed + 1):
            seen = self.visible.copy()
            seen[self.visible] = ~hidden
            found.append((triples[chosen & ~seen], seen))
        return [fold for fold in found if len(fold[0])]

    def train(self, *args: Any, **kwargs: Any) -> Any:
        """Train the heads, then calibrate their scores."""
        model = self.accelerator.unwrap_model(self.model)
        frozen = [
            p
            for name, p in model.named_parameters()
            if p.requires_grad and not name.startswith("triple_heads")
        ]
        try:
            nn.ParameterList(frozen).requires_grad_(False)
            output = super().train(*args, **kwargs)
        finally:
            nn.ParameterList(frozen).requires_grad_(True)
        if self.args.clues:
            model.triple_heads.temper(self.train_dataset.views.bincount(minlength=len(VIEWS)))
        ranker = Ranker(model.eval(), self.visible)
        for number, view in enumerate(VIEWS):
            if view != View.DATA and in_views(self.valid, view).any():
                cases = calibration.cases(ranker, self.valid, view, self.args.seed)
                ranker.heads.calibration[number] = calibration.fit(
                    cases, ranker.heads.calibration[number].cpu()
                )
        return output

    def compute_loss(
        self, model: nn.Module, inputs: dict[str, Tensor], return_outputs: bool = False, **_: Any
    ) -> Tensor | tuple[Tensor, Any]:
        # Batches are made ahead of their step, so dropout drawn with them would differ after resuming.
        outputs = model(**inputs | {"vectors": ByteDropout(self.args.vector_dropout)(inputs["vectors"])})
        losses = outputs["classification_loss"] + outputs["ranking_loss"]
        rows = inputs["views"].bincount(minlength=len(VIEWS))
        totals, counts = self.accelerator.reduce(torch.stack([losses.detach() * rows, rows]), "sum")
        # A view's loss is the mean over its rows in all processes, and gradients are averaged over those.
        weights = self.args.world_size * rows / counts.clamp(min=1)
        if self.args.task_weights == "slaw":
            moments = self.accelerator.unwrap_model(self.model).triple_heads.loss_moments
            weights = weights * slaw_weights(moments, totals / counts.clamp(min=1), counts > 0)
        for number in rows.nonzero().flatten().tolist():
            self.record(f"{VIEWS[number]}_loss", losses[number])
        loss = (weights * losses).sum()
        return (loss, outputs) if return_outputs else loss

    @torch.no_grad()
    def evaluate(
        self, eval_dataset: Triples | None = None, ignore_keys: Any = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        """Each view's accuracy, F1 and AUC in percent, with one sampled negative for each triple."""
        if not len(triples := self.valid if eval_dataset is None else _numbered(self.ontology, eval_dataset)):
            raise TabQAError("there are no triples to evaluate on")
        model, ontology = self.accelerator.unwrap_model(self.model).eval(), self.ontology
        known = np.concatenate([ontology.triples, ontology.held_out, self.valid, triples])
        fold = (
            triples[sample(triples, self.args.most_triples(5), self.args.seed)],
            self.visible & unrelated(ontology, triples),
        )
        maker = CandidateMaker(KnownTriples(known, len(ontology.entities)), self.args, negatives=1, hard=0)
        rows = make_rows(model.ontology, [fold], maker)
        loader = torch.utils.data.DataLoader(rows, self.args.eval_batch_size, collate_fn=collate)
        logits = torch.cat([model(**self._prepare_inputs(batch))["logits"] for batch in loader]).cpu().numpy()
        metrics: dict[str, float] = {}
        for number, view in enumerate(VIEWS):
            if (chosen := ((rows.views == number) & (rows.labels[:, 1] == FALSE)).numpy()).any():
                scores = classification_scores(logits[chosen, 0], logits[chosen, 1])
                metrics |= {f"{view}_{name}": value for name, value in scores.items()}
        return self.report(metric_key_prefix, metrics)


def _numbered(ontology: Ontology, triples: Triples | None) -> np.ndarray:
    if triples is None or isinstance(triples, np.ndarray):
        return as_triples([]) if triples is None else triples
    return ontology.number(
        Triple(View(row["view"]), row["head"], row["relation"], row["tail"]) for row in triples
    )


def _embedded(
    model: TabQAModel, tokenizer: PreTrainedTokenizerFast, ontology: Ontology, args: TripleTrainingArguments
) -> EmbeddedOntology:
    encoder = model.to(args.device).eval().text_encoder
    with torch.autocast(args.device.type, torch.bfloat16, enabled=args.bf16):
        return EmbeddedOntology.embed(
            ontology, encoder, tokenizer, pooled=args.pooled_vectors, all_layers=args.all_layers
        )


def _attach(model: TabQAModel, embedded: EmbeddedOntology, rows: Rows, args: TripleTrainingArguments) -> None:
    model.config.triples = {
        "views": [VIEWS[number].value for number in rows.views.unique().tolist()],
        "clue_groups": list(args.clues),
        "clues": rows.clue_names,
        "shortlist": args.shortlist,
        "all_layers": args.all_layers,
    }
    model.ontology, model.triple_heads = (
        embedded,
        (heads := TripleHeads(embedded.own.shape[1], len(rows.clue_names))),
    )
    if rows.clue_names:
        spread, heads.clue_mean = torch.std_mean(
            rows.clues[:: len(rows) // 2000 + 1].flatten(0, 1).float(), dim=0
        )
        heads.clue_scale = spread + 0.05
