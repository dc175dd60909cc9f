"""The same backbone, run the usual ways. Each peer writes a given number of tokens for each of some texts."""

import tempfile
from collections.abc import Sequence

import ctranslate2
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from hf_tabqa import DEFAULT_MODEL, TabQAConfig
from hf_tabqa.documents.document import Document, Table

SHIPPED = TabQAConfig.from_pretrained(DEFAULT_MODEL)
BACKBONE = {"pretrained_model_name_or_path": SHIPPED.backbone, "revision": SHIPPED.backbone_revision}
MAX_TOKENS = 512

Ids = Sequence[Sequence[int]]


def linearised(question: str, document: Document) -> str:
    lines = [question]
    for block in document.blocks:
        if isinstance(block, Table):
            lines += [" | ".join(column.label for column in block.columns)]
            lines += [" | ".join([row.label, *(cell.text for cell in row.cells)]) for row in block.rows]
        else:
            lines.append(block.text)
    return " ".join(lines)


class Generate:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(**BACKBONE)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(**BACKBONE).eval()

    def __call__(self, inputs: Ids, length: int) -> None:
        batch = self.tokenizer.pad({"input_ids": inputs}, return_tensors="pt")
        self.model.generate(
            **batch, num_beams=SHIPPED.beam_width, min_new_tokens=length, max_new_tokens=length
        )


class CTranslate2:
    def __init__(self, threads: int, workers: int = 1) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(**BACKBONE)
        converter = ctranslate2.converters.TransformersConverter(
            SHIPPED.backbone, revision=SHIPPED.backbone_revision
        )
        with tempfile.TemporaryDirectory() as folder:
            converter.convert(folder, quantization="int8", force=True)
            self.translator = ctranslate2.Translator(
                folder, compute_type="int8", intra_threads=threads // workers, inter_threads=workers
            )

    def __call__(self, inputs: Ids, length: int) -> None:
        self.translator.translate_batch(
            [self.tokenizer.convert_ids_to_tokens(ids) for ids in inputs],
            beam_size=SHIPPED.beam_width,
            max_batch_size=-(-len(inputs) // self.translator.num_translators),
            min_decoding_length=length,
            max_decoding_length=length,
        )
