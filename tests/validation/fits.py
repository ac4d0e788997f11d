"""Figures drawn from a run's raw numbers."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from runs import Array


def rms(vectors: Array) -> float:
    """Of the rows' lengths."""
    return float(np.sqrt((vectors**2).sum(axis=1).mean()))


def fit_wave(times: Array, values: Array, period: float, decay: float = 0) -> tuple[float, Array]:
    """The amplitude at time 0, and the residuals, of the best wave about a constant. `decay` is in 1/s."""
    phase, envelope = 2 * np.pi * times / period, np.exp(-decay * times)
    basis = np.column_stack([envelope * np.cos(phase), envelope * np.sin(phase), np.ones_like(times)])
    weights = np.linalg.lstsq(basis, values, rcond=None)[0]
    return float(np.hypot(weights[0], weights[1])), basis @ weights - values


@dataclass(frozen=True)
class Oscillation:
    period: float  # s
    loss: float  # the share of its amplitude that goes in each period


def fit_oscillation(times: Array, values: Array, guess: float) -> Oscillation:
    """The damped wave that fits best, with a period within a factor of 2 of `guess`."""
    scaled = values / values.std()

    def residuals(trial: Array) -> Array:
        return fit_wave(times / guess, scaled, trial[0], trial[1])[1]

    starts = [np.array([period, 0.1]) for period in np.geomspace(0.5, 2, 100)]
    start = starts[np.argmin([residuals(trial).std() for trial in starts])]
    period, decay = least_squares(residuals, start).x
    return Oscillation(period * guess, 1 - np.exp(-decay * period))
