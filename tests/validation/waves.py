"""Gravity waves against linear theory."""

import numpy as np

from fits import fit_oscillation, fit_wave
from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import DENSITY, GRAVITY, VISCOSITY, Array, along_x, box, scene, simulate


def period_of(wavenumber: float, depth: float) -> float:
    return float(2 * np.pi / np.sqrt(GRAVITY * wavenumber * np.tanh(wavenumber * depth)))


def viscous_loss(wavenumber: float, depth: float) -> float:
    """The share of a wave's height that real water takes in a period: in its bulk, and on the floor."""
    period, nu = period_of(wavenumber, depth), VISCOSITY / DENSITY
    floor = wavenumber * np.sqrt(np.pi * nu / period) / np.sinh(2 * wavenumber * depth)
    return float(1 - np.exp(-(2 * nu * wavenumber**2 + floor) * period))


def slosh() -> Section:
    periods = 8
    setups = [(0.5, 32, 0.02), (0.5, 64, 0.02), (0.25, 64, 0.01), (0.125, 64, 0.005), (0.5, 64, 0.002)]
    figure, (left, right) = panels(("time, periods of theory", "centre of mass, mm"), ("depth, m", "period, s"))
    rows, errors, losses = [], [], []
    for index, (depth, cells, amplitude) in enumerate(setups):
        period, tilt = period_of(np.pi, depth), np.arctan(2 * amplitude)
        tank = scene([1, depth + 0.125], 1 / cells, periods * period, 30) | {
            "gravity": [GRAVITY * np.sin(tilt), -GRAVITY * np.cos(tilt)],
            "fills": {"pool": box([0, 0], [1, depth])},
        }
        run = simulate(f"slosh_{depth}_{cells}_{amplitude}", tank)
        centre = np.array([p[:, 0].mean() for p in run.positions])
        found, real = fit_oscillation(run.times, centre, period), viscous_loss(np.pi, depth)
        errors.append(found.period / period - 1)
        losses.append(found.loss - real)
        swing = f"{amplitude * cells:.2f}"
        rows.append((depth, cells, swing, f"{period:.3f}", percent(errors[-1]), percent(-found.loss), percent(-real)))
        right.plot(depth, found.period, "C0o", label=None if index else "Drench")
        if depth == 0.5:
            left.plot(run.times / period, 1000 * (centre - centre[0]), label=f"{swing} cells")
    depths = np.linspace(0.1, 0.55)
    right.plot(depths, [period_of(np.pi, depth) for depth in depths], label="linear theory", **THEORY)
    right.legend()
    left.set_ylim(top=1.3 * left.get_ylim()[1])
    left.legend(title="0.5 m deep, with an amplitude of", title_fontsize=8, ncols=3, loc="upper center")
    return Section(
        "Slosh",
        """In a tank of length L and depth h, the lowest mode has ω² = g k tanh kh, with k = π / L (Lamb,
        *Hydrodynamics*). Real water's amplitude decays at the rate 2νk² + k √(νω / 2) / sinh 2kh, in its bulk and on
        the floor; the tank's walls would add to that.""",
        f"""2D, L = 1 m. Gravity leans a little from the start, and a damped wave is fitted to the centre of mass over
        {periods} periods. The amplitude is that of the surface at the wall.""",
        table(
            "depth, m | cells along | amplitude, cells | period in theory, s | error | change a period | in water", rows
        ),
        figure,
        [Finding("period", worst(errors), 0.01), Finding("loss a period, beyond water's", worst(losses), 0.02)],
    )


def biesel(kh: Array | float) -> Array:
    """Wave height over stroke, for a piston."""
    return np.asarray(2 * (np.cosh(2 * kh) - 1) / (np.sinh(2 * kh) + 2 * kh))


FLUME_DEPTH, WAVE_HEIGHT, FLUME_CELLS = 0.4, 0.04, 16  # m, m, cells in the depth
RAMP, MEASURED = 3, 2  # periods; after a quicker start the waves take longer to settle


def make_waves(kh: float) -> tuple[Array, Array, float]:
    """The time in periods, the rise at the first gauge in m, and the mean height over all gauges in m."""
    wavenumber = kh / FLUME_DEPTH
    period, length = period_of(wavenumber, FLUME_DEPTH), 2 * np.pi / wavenumber
    group_speed = length / period * (0.5 + kh / np.sinh(2 * kh))
    start = 0.1  # m: the piston's face
    gauges = start + 2 * FLUME_DEPTH + np.linspace(0, length / 2, 4, endpoint=False)  # so that an echo cancels
    duration = gauges[-1] / group_speed + (RAMP + 1 + MEASURED) * period
    times = np.arange(0, duration + period / 32, period / 32)
    ramp = np.sin(np.pi / 2 * np.minimum(times / (RAMP * period), 1)) ** 2
    offsets = WAVE_HEIGHT / biesel(kh) / 2 * ramp * np.sin(2 * np.pi * times / period)
    # The start also makes longer waves, which outrun the rest. None is faster than √(gh).
    far = (np.sqrt(GRAVITY * FLUME_DEPTH) * duration + gauges[-1]) / 2
    flume = scene([far, 1.25 * FLUME_DEPTH], FLUME_DEPTH / FLUME_CELLS, duration, 32 / period) | {
        "fills": {"pool": box([start, 0], [far + 1, FLUME_DEPTH])},
        "obstacles": {"piston": box([-1, -1], [start, 1]) | along_x(times, offsets, 2)},
        "probes": {f"g{i}": {"type": "depth", "at": [x, 0]} for i, x in enumerate(gauges)},
    }
    run, last = simulate(f"wavemaker_{kh}", flume, frames=False), slice(-32 * MEASURED, None)
    heights = [2 * fit_wave(run.times[last], run.stats[f"probes.g{i}"][last], period)[0] for i in range(len(gauges))]
    return run.times / period, run.stats["probes.g0"] - FLUME_DEPTH, float(np.mean(heights))


def wavemaker() -> Section:
    figure, (left, right) = panels(("time, periods", "rise at the first gauge, mm"), ("kh", "wave height / stroke"))
    rows, errors = [], []
    for kh in (0.6, 1.0, 1.5, 2.2):
        times, rise, height = make_waves(kh)
        errors.append(height / WAVE_HEIGHT - 1)
        ratio = float(biesel(kh))
        cells = f"{2 * np.pi / kh * FLUME_CELLS:.0f}"
        rows.append((kh, cells, f"{ratio:.3f}", f"{ratio * height / WAVE_HEIGHT:.3f}", percent(errors[-1])))
        right.plot(kh, ratio * height / WAVE_HEIGHT, "C0o", label=None if errors[1:] else "Drench")
        if kh == 1:
            left.plot(times, 1000 * rise)
            left.set_title(f"kh = {kh:g}; the lines are ±H / 2")
    for side in (-1, 1):
        left.axhline(side * 500 * WAVE_HEIGHT, **THEORY)
    right.plot(np.linspace(0.1, 2.5), biesel(np.linspace(0.1, 2.5)), label="Biesel", **THEORY)
    right.legend()
    return Section(
        "Wavemaker",
        """A piston with the stroke S, in water of depth h, makes waves of height H and wavenumber k, where
        H / S = 2 (cosh 2kh - 1) / (sinh 2kh + 2kh) (Biesel and Suquet, 1951).""",
        f"""2D, h = {FLUME_DEPTH} m in {FLUME_CELLS} cells. A box moves with the stroke that should give
        H = {WAVE_HEIGHT} m. Four depth probes, from 2h away, give the height at its frequency over {MEASURED} periods,
        before the waves come back.""",
        table("kh | cells in a wavelength | H / S in theory | ours | error", rows),
        figure,
        [Finding("wave height", worst(errors), 0.05)],
    )
