"""What answering needs of a model. `TabQAModel` provides it with torch, and `CompiledModel` without."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

import numpy as np

from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling.encoded import Encoded
from hf_tabqa.modeling.preparing import Preparer

SETTINGS = ("symbols", "beam_width", "max_program_length", "calibration")

Step = Callable[[np.ndarray], np.ndarray]
"""Each beam's choices so far, (beams, steps), to its logits over the options, (beams, options)."""


class Engine(Protocol):
    @property
    def config(self) -> Any:
        """With the attributes `SETTINGS`."""

    @property
    def processor(self) -> Preparer | None: ...

    def stepper(self, encoded: Encoded) -> Step:
        """Run the encoder."""

    def each(self, work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """`map`, for work that uses this model, in whatever way is fastest for it."""


def processor_of(model: Engine) -> Any:
    if model.processor is None:
        raise TabQAError("the model has no processor, so it was not trained to answer questions")
    return model.processor
