"""The model's tokenizer and retriever, as they are saved and loaded."""

import json
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer, PreTrainedTokenizerFast
from transformers.utils import PushToHubMixin

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_json, write_text
from hf_tabqa.modeling.backbones import fetching
from hf_tabqa.modeling.preparing import Preparer, read_settings
from hf_tabqa.modeling.stored import local_folder
from hf_tabqa.modeling.vocabulary import SpecialIds, Vocabulary
from hf_tabqa.retrieval.scorer import Scorer

PROCESSOR_NAME = "tabqa_processor.json"
RETRIEVER_NAME = "retriever.safetensors"


class TabQAProcessor(Preparer, PushToHubMixin):
    """`tokenizer` is the backbone's. The other arguments are those of `Preparer`."""

    scorer: Scorer | None

    def __init__(self, tokenizer: PreTrainedTokenizerFast, *args: Any, **kwargs: Any) -> None:
        self.tokenizer = tokenizer
        ids = (getattr(tokenizer, f"{name}_token_id") for name in ("bos", "eos", "unk", "pad"))
        special = SpecialIds._make((*ids, tokenizer.all_special_ids))
        super().__init__(Vocabulary(tokenizer.backend_tokenizer, special), *args, **kwargs)

    @classmethod
    def from_backbone(cls, name: str, revision: str | None = None, **settings: Any) -> "TabQAProcessor":
        with fetching(name, revision):
            return cls(AutoTokenizer.from_pretrained(name, revision=revision), **settings)

    @classmethod
    def from_pretrained(cls, name: str | Path, **options: Any) -> "TabQAProcessor":
        folder = local_folder(name, options)
        if not (folder / PROCESSOR_NAME).exists():
            raise TabQAError(f"{name}: not a TabQA model; it has no {PROCESSOR_NAME}")
        settings = read_settings(read_json(folder / PROCESSOR_NAME))
        if (folder / RETRIEVER_NAME).exists():
            settings["scorer"] = Scorer.from_tensors(load_file(folder / RETRIEVER_NAME))
        if (folder / "tokenizer.json").exists():
            return cls(AutoTokenizer.from_pretrained(folder, trust_remote_code=False), **settings)
        config = read_json(folder / "config.json")
        return cls.from_backbone(config["backbone"], config["backbone_revision"], **settings)

    def save_pretrained(self, folder: str | Path, *, tokenizer: bool = True, **_: Any) -> None:
        """Without `tokenizer`, loading takes the backbone's."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        if tokenizer:
            self.tokenizer.save_pretrained(folder)
        if self.scorer is not None:
            save_file(self.scorer.tensors(), folder / RETRIEVER_NAME)
        write_text(folder / PROCESSOR_NAME, json.dumps(self.settings(), indent=2) + "\n")

    @classmethod
    def register_for_auto_class(cls, auto_class: str = "AutoProcessor") -> None:
        """`AutoProcessor` calls this on remote code. Only `export` copies code."""
