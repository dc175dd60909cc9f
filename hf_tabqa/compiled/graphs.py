"""Traces a model's own code into the graphs that `CompiledModel` runs."""

import json
import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.utils import Extractor
from safetensors.numpy import save_file
from torch import Tensor, nn

from hf_tabqa.documents.question import read_question
from hf_tabqa.documents.sources import read
from hf_tabqa.modeling.arrays import input_arrays
from hf_tabqa.modeling.engine import SETTINGS, processor_of
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.retrieval.features import extract, scorer_inputs
from hf_tabqa.retrieval.finalists import finalists, rescorer_inputs
from hf_tabqa.retrieval.query import Query
from hf_tabqa.retrieval.scorer import Scorer

_SAMPLE = {
    "pre_text": [],
    "post_text": [],
    "table": [["", "2024", "2023"], ["Tea", "7", "5"], ["Milk", "3", "4"]],
}
_ANY = torch.export.Dim.DYNAMIC


class _NextStep(nn.Module):
    def __init__(self, model: TabQAModel) -> None:
        super().__init__()
        self.model = model

    def forward(
        self, ids: Tensor, features: Tensor, spans: Tensor, traits: Tensor, choices: Tensor
    ) -> Tensor:
        return self.model.decode(self.model.encode(ids, features, spans, traits), choices, last=True)[:, 0]


def write_graphs(model: TabQAModel, folder: Path) -> None:
    processor = processor_of(model)
    query = processor.query(read_question("How much did tea grow?"), read(_SAMPLE))
    arrays = input_arrays(processor.encode(query, processor.retrieve(query)))
    inputs = {name: array[None] for name, array in arrays.items()} | {"choices": np.ones((3, 5), np.int64)}
    with _silenced():
        shapes = [{1: _ANY}] * len(arrays) + [{0: _ANY, 1: _ANY}]
        whole = _traced(_NextStep(deepcopy(model).cpu().float()), inputs, shapes, "logits")
        for name, graph in zip(("encoder", "decoder"), _split(whole, "choices"), strict=True):
            onnx.save(
                _quantized(graph),
                folder / f"{name}.onnx",
                save_as_external_data=True,
                location=f"{name}.onnx_data",
            )
        _write_retriever(processor.scorer, query, folder)
    save_file(processor.scorer.meanings.arrays(), folder / "meanings.safetensors")
    processor.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    settings = {
        "config": {name: getattr(model.config, name) for name in SETTINGS},
        "processor": processor.settings(),
        "special_ids": processor.vocabulary.special,
    }
    (folder / "settings.json").write_text(json.dumps(settings))


def _write_retriever(scorer: Scorer, query: Query, folder: Path) -> None:
    inputs = scorer_inputs([features := extract(query)])
    shapes = [{int(name == "question"): _ANY} for name in inputs]
    onnx.save(_traced(scorer, inputs, shapes, "scores"), folder / "retriever.onnx")
    if scorer.rescorer is not None:
        inputs = rescorer_inputs([finalists(query, features, scorer.score(features))])
        shapes = [{1: _ANY} | ({2: _ANY} if name in ("alike", "context") else {}) for name in inputs]
        onnx.save(_traced(scorer.rescorer, inputs, shapes, "rescored"), folder / "rescorer.onnx")


@contextmanager
def _silenced() -> Iterator[None]:
    """The exporter and the quantizer report on each of their own steps.

    Importing the quantizer would also turn on all the program's logging, unless the root has a handler.
    """
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    logging.root.addHandler(placeholder := logging.NullHandler())
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            yield
    finally:
        logging.disable(before)
        logging.root.removeHandler(placeholder)


def _traced(
    module: nn.Module, inputs: Mapping[str, np.ndarray], shapes: list, output: str
) -> onnx.ModelProto:
    program = torch.onnx.export(
        module.eval(),
        tuple(map(torch.from_numpy, inputs.values())),
        input_names=list(inputs),
        output_names=[output],
        dynamic_shapes=shapes,
        verbose=False,
    )
    assert program is not None
    return program.model_proto


def _split(model: onnx.ModelProto, varying: str) -> tuple[onnx.ModelProto, onnx.ModelProto]:
    """What is the same at each step, and the rest. So cross-attention's keys serve all steps and beams."""
    graph, late = model.graph, {varying}
    fixed = [value.name for value in graph.input if value.name != varying]
    early, passed = set(fixed), set()
    for node in graph.node:
        if late.intersection(node.input):
            late.update(node.output)
            passed |= early.intersection(node.input)
        elif early.intersection(node.input):
            early.update(node.output)
    part = Extractor(model).extract_model
    return part(fixed, sorted(passed)), part([*sorted(passed), varying], [graph.output[0].name])


def _quantized(model: onnx.ModelProto) -> onnx.ModelProto:
    """Weights and activations in int8, with a scale per block. One scale for all drowns in T5's outliers."""
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer  # only when `_silenced`

    quantizer = MatMulNBitsQuantizer(model, bits=8, block_size=128, is_symmetric=True, accuracy_level=4)
    quantizer.process()
    return quantizer.model.model
