"""Muon for a network's inner matrices and AdamW for the rest, on one schedule."""

import torch
from torch import nn

_LEARNING_RATE, _WEIGHT_DECAY, _WARMUP = 3e-3, 0.1, 30
_NARROWEST = 16


class Descent:
    """Muon makes each update orthogonal, so that rare directions learn as fast as common ones.

    Its steps are scaled to the size of AdamW's, so one learning rate serves both.
    """

    def __init__(self, network: nn.Module, steps: int) -> None:
        self._weights = list(network.parameters())
        matrices = (module.weight for module in network.modules() if isinstance(module, nn.Linear))
        inner = dict.fromkeys(weight for weight in matrices if min(weight.shape) >= _NARROWEST)
        others = [weight for weight in self._weights if weight not in inner]
        optimizers = (
            torch.optim.Muon(list(inner), _LEARNING_RATE, _WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True),
        )
        warmup = min(_WARMUP, steps / 10)
        self._schedules = [
            torch.optim.lr_scheduler.LambdaLR(own, lambda step: min((step + 1) / warmup, 1 - step / steps))
            for own in optimizers
        ]

    def step(self, loss: torch.Tensor) -> None:
        loss.backward()
        nn.utils.clip_grad_norm_(self._weights, 5.0)
        for schedule in self._schedules:
            schedule.optimizer.step()
            schedule.optimizer.zero_grad()
            schedule.step()
