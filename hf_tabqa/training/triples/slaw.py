"""Scaled loss approximate weighting (Crawshaw and Košecká, 2021)."""

import torch
from torch import Tensor

_BETA, _FLOOR = 0.999, 1e-5


def slaw_weights(moments: Tensor, losses: Tensor, present: Tensor) -> Tensor:
    """w_i = (n / s_i) / Σ_j 1 / s_j, over the n tasks seen so far. s is a loss's moving standard deviation.

    Args:
        moments: (2, tasks), the moving means of each loss and of its square. They are updated in place.
        losses, present: (tasks,). A task that is not in this batch keeps its moments.
    """
    moments.lerp_(torch.stack([losses, losses**2]), (1 - _BETA) * present.to(moments.dtype))
    seen = present | (moments[0] > 0)
    inverse = seen / (moments[1] - moments[0] ** 2).clamp(min=_FLOOR**2).sqrt()
    return seen.sum() * inverse / inverse.sum()
