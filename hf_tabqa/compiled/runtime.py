"""Runs a compiled model with ONNX Runtime."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import onnxruntime
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from hf_tabqa.files import read_json
from hf_tabqa.modeling.arrays import input_arrays
from hf_tabqa.modeling.encoded import Encoded
from hf_tabqa.modeling.engine import Step
from hf_tabqa.modeling.preparing import Preparer, read_settings
from hf_tabqa.modeling.vocabulary import SpecialIds, Vocabulary
from hf_tabqa.retrieval.features import Features, scorer_inputs
from hf_tabqa.retrieval.finalists import Finalists, rescorer_inputs
from hf_tabqa.retrieval.meanings import Meanings

_FEW = 8  # questions, for which more threads are not worth starting
_MOST_THREADS = 4  # more only wait for each other, on a hundred tokens


def thread_count() -> int:
    """`OMP_NUM_THREADS`, as for torch."""
    stated = os.environ.get("OMP_NUM_THREADS", "")
    return int(stated) if stated.isdecimal() else min(os.cpu_count() or 1, _MOST_THREADS)


class _Graph:
    def __init__(self, path: Path, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # it keeps a plan for each shape of input
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return dict(zip(self._outputs, self._session.run(self._outputs, inputs), strict=True))


class CompiledRescorer(_Graph):
    def score(self, finalists: Finalists) -> np.ndarray:
        return self(rescorer_inputs([finalists]))["rescored"][0]


class CompiledScorer:
    def __init__(self, folder: Path) -> None:
        self.meanings = Meanings.from_arrays(load_file(folder / "meanings.safetensors"))
        self._graph = _Graph(folder / "retriever.onnx")
        self.rescorer = CompiledRescorer(path) if (path := folder / "rescorer.onnx").exists() else None

    def score(self, features: Features) -> np.ndarray:
        return self._graph(scorer_inputs([features]))["scores"]


class CompiledModel:
    """From a folder that `write_graphs` made."""

    def __init__(self, folder: Path) -> None:
        stored = read_json(folder / "settings.json")
        self.config = SimpleNamespace(**stored["config"])
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        vocabulary = Vocabulary(tokenizer, SpecialIds(*stored["special_ids"]))
        self.processor = Preparer(vocabulary, CompiledScorer(folder), **read_settings(stored["processor"]))
        self._folder, self._worker = folder, threading.local()
        self._encoder = _Graph(folder / "encoder.onnx", thread_count())
        self._decoder = _Graph(folder / "decoder.onnx")

    def stepper(self, encoded: Encoded) -> Step:
        encoder = getattr(self._worker, "encoder", self._encoder)
        memory = encoder({name: array[None] for name, array in input_arrays(encoded).items()})
        return lambda choices: self._decoder(memory | {"choices": choices})["logits"]

    def each(self, work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """A question to each thread, so that one's Python runs while another's graphs do."""
        rest, threads = iter(items), thread_count()
        if len(first := list(islice(rest, _FEW))) < _FEW or threads == 1:
            yield from map(work, chain(first, rest))
            return
        started: deque[Future] = deque()
        with ThreadPoolExecutor(
            threads, "hf-tabqa", setattr, (self._worker, "encoder", self._lone_encoder)
        ) as pool:
            for item in chain(first, rest):
                started.append(pool.submit(work, item))
                if len(started) > 2 * threads:
                    yield started.popleft().result()
            yield from (future.result() for future in started)

    @cached_property
    def _lone_encoder(self) -> _Graph:
        return _Graph(self._folder / "encoder.onnx")
