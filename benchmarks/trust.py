"""How well confidence matches accuracy."""

from collections.abc import Sequence

import numpy as np

COVERAGES = (20, 40, 60, 80, 100)


def calibration_error(confidences: Sequence[float], verdicts: Sequence[bool]) -> float:
    """The expected gap between confidence and accuracy, over ten bins of equal width."""
    bins = np.minimum(np.array(confidences) * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, verdicts, dtype=float))).sum() / len(bins))


def summary(confidences: Sequence[float], verdicts: Sequence[bool]) -> str:
    """The calibration error, and the accuracy on each most confident share of the questions."""
    ranked = np.array(verdicts)[np.argsort(np.negative(confidences), kind="stable")]
    curve = (
        f"{share}%: {100 * ranked[: max(len(ranked) * share // 100, 1)].mean():.1f}" for share in COVERAGES
    )
    error = calibration_error(confidences, verdicts)
    return f"calibration error {error:.3f} on {len(ranked)}; accuracy at coverage {', '.join(curve)}"
