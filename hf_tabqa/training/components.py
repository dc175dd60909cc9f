"""What both trainers share."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from torch import Tensor
from transformers import Trainer


class ComponentTrainer(Trainer):
    """A `Trainer` whose loss has named components, and which does its own evaluation."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._components: dict[str, list[float]] = defaultdict(list)
        super().__init__(*args, **kwargs)
        self.model_accepts_loss_kwargs = False

    def record(self, name: str, component: Tensor) -> None:
        self._components[name].append(component.item())

    def log(self, logs: dict[str, float], *args: Any, **kwargs: Any) -> None:
        """Adds each component's unweighted mean since the last entry."""
        if "loss" in logs:
            logs |= {name: fmean(values) for name, values in self._components.items()}
            self._components.clear()
        super().log(logs, *args, **kwargs)

    def report(self, metrics: dict[str, float]) -> dict[str, float]:
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)  # type: ignore[has-type]
        return metrics
