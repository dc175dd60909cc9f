"""Settings for training on an ontology. Each is also a key of a recipe and an option of `onto train`."""

from dataclasses import dataclass, field

from hf_tabqa.errors import TabQAError
from hf_tabqa.matching.clues import CLUE_GROUPS
from hf_tabqa.ontology.ontology import HIERARCHY
from hf_tabqa.ontology.triples import View
from hf_tabqa.training.arguments import CommonArguments, setting

_LEAST = {"negatives": 1, "shortlist": 1, "folds": 2, "walks_per_entity": 1, "hard_negatives": 0}
_LEAST |= {"max_hierarchy_triples": 1, "max_relation_triples": 1, "post_training_steps": 0}


@dataclass
class TripleTrainingArguments(CommonArguments):
    """L = Σ_view w_view · (L_classification + L_ranking)."""

    clues: list[str] = field(
        default_factory=lambda: list(CLUE_GROUPS),
        metadata={"help": "What the heads read besides vectors. With 'none', they are the paper's."},
    )
    pooled_vectors: bool = setting(False, "Average each entity's vector over the triples it occurs in.")
    all_layers: bool = setting(False, "Average all of the encoder's layers, not only the last.")
    post_training_steps: int = setting(0, "Steps of denoising on the walks, 32 walks each.")
    post_training_rate: float = setting(1e-4, "The learning rate of denoising.")
    post_training_share: float = setting(
        0.3, "The share of triples that only denoising trains on. At 0 it sees those scored, as in the paper."
    )
    walks_per_entity: int = setting(4, "Walks from each head in each view.")
    negatives: int = setting(4, "Negatives for each triple, by its view's own rule.")
    hard_negatives: int = setting(40, "Further negatives for each triple, from the shortlist.")
    shortlist: int = setting(200, "How many tails the heads rank for each query.")
    folds: int = setting(20, "A triple's clues come from the graph without its fold.")
    task_weights: str = setting("equal", "How the views' losses are weighted: 'slaw' or 'equal'.")
    vector_dropout: float = setting(0.2, "The share of the vectors' components that is dropped.")
    max_hierarchy_triples: int = setting(30_000, "The most subclass triples scored, and the most types.")
    max_relation_triples: int = setting(6_000, "The most triples scored in each other view.")
    learning_rate: float = setting(3e-3, "The peak learning rate.")
    weight_decay: float = setting(0.05, "AdamW's weight decay.")
    warmup_steps: float = setting(0.05, "Steps of warm-up, or below 1, their share.")
    num_train_epochs: float = setting(6.0, "Passes over the scored triples.")
    min_steps: int = setting(120, "A small ontology gets more passes, up to this many steps.")
    per_device_train_batch_size: int = setting(64, "True triples in a batch, each with its negatives.")
    per_device_eval_batch_size: int = setting(256, "The same in evaluation.")
    save_strategy: str = setting("no", "When to write checkpoints: 'no', 'epoch' or 'steps'.")

    def __post_init__(self) -> None:
        self.clues = [name for name in self.clues if name != "none"]
        if unknown := [name for name in self.clues if name not in CLUE_GROUPS]:
            raise TabQAError(f"unknown clues '{unknown[0]}'; choose from {', '.join(CLUE_GROUPS)}")
        if self.task_weights not in ("slaw", "equal"):
            raise TabQAError(f"task_weights must be 'slaw' or 'equal', not '{self.task_weights}'")
        for name, least in _LEAST.items():
            if getattr(self, name) < least:
                raise TabQAError(f"{name} must be at least {least}")
        if not (0 <= self.post_training_share < 1 and 0 <= self.vector_dropout < 1):
            raise TabQAError("post_training_share and vector_dropout must be at least 0 and below 1")
        super().__post_init__()

    def most_triples(self, divisor: int = 1) -> dict[View, int]:
        most = {
            view: self.max_hierarchy_triples if view in HIERARCHY else self.max_relation_triples
            for view in View
        }
        return {view: -(-count // divisor) for view, count in most.items()}
