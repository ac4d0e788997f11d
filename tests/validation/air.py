"""Trapped air: under a diving bell, and as a bubble."""

import numpy as np

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import DENSITY, GRAVITY, Array, box, scene, simulate

WIDTH, HEIGHT, TRAVEL = 0.2, 0.2, 0.403  # m: inside the bell, and how far it is lowered


def under_bell(atmosphere: float) -> tuple[float, float]:
    """The air's share of the bell, and the head on it in metres, once the bell is at rest."""
    parts = {
        "left": box([0.283, 0.52], [0.303, 0.74]),
        "right": box([0.503, 0.52], [0.523, 0.74]),
        "top": box([0.283, 0.72], [0.523, 0.74]),
    }
    lowering = {"motion": [{"time": 3, "offset": [0, -TRAVEL]}]}
    top = 0.72 - TRAVEL
    bell = scene([0.8, 0.8], 0.01, 7, 10) | {
        "air": {"pressure": atmosphere},
        "fills": {"pool": box([0, 0], [0.8, 0.5])},
        "obstacles": {name: part | lowering for name, part in parts.items()},
        "probes": {
            "inside": {"type": "volume"} | box([0.303, top - HEIGHT], [0.503, top]),
            "level": {"type": "depth", "at": [0.14, 0.1]},
        },
    }
    stats = simulate(f"boyle_{atmosphere:g}", bell, frames=False).stats
    air = HEIGHT - stats["probes.inside"][-30:].mean() / WIDTH
    return air / HEIGHT, stats["probes.level"][-30:].mean() - (top - air)


def boyle() -> Section:
    atmospheres = np.array([101325, 20000, 5000, 2000])
    shares, heads = np.array([under_bell(float(atmosphere)) for atmosphere in atmospheres]).T
    ratios = 1 + DENSITY * GRAVITY * heads / atmospheres
    figure, (plot,) = panels(("pressure over the atmosphere's", "volume over the bell's"))
    smooth = np.linspace(1, ratios.max())
    plot.plot(ratios, shares, "o", label="Drench")
    plot.plot(smooth, 1 / smooth, label="Boyle", **THEORY)
    plot.legend()
    rows = [
        (atmosphere, f"{1 / ratio:.3f}", f"{share:.3f}", percent(share * ratio - 1))
        for atmosphere, ratio, share in zip(atmospheres, ratios, shares, strict=True)
    ]
    return Section(
        "Diving bell",
        """Air that was closed in at the atmosphere's pressure P₀, and is now under a head d, has shrunk to the share
        P₀ / (P₀ + ρgd) of its volume (Boyle).""",
        f"""2D. A bell, {WIDTH} m wide and {HEIGHT} m high inside, is lowered by {TRAVEL} m into a pool, on cells of
        1 cm. The air's volume is what the particles leave of the bell.""",
        table("P₀, Pa | share by Boyle | share | error", rows),
        figure,
        [Finding("volume of the air", worst(shares * ratios - 1), 0.03)],
    )


RADIUS = 0.05  # m


def void_height(positions: Array, cell: float) -> float:
    """The mean height of the points round the bubble that have no particle within 0.6 cells."""
    near = positions[np.abs(positions - 0.5).max(axis=1) < 2.5 * RADIUS]
    along = np.linspace(0.5 - 2 * RADIUS, 0.5 + 2 * RADIUS, 120)
    empty = [(np.hypot(near[:, :1] - along, near[:, 1:] - y).min(axis=0) > 0.6 * cell).sum() for y in along]
    return float(np.average(along, weights=empty))


def first_rise(cells: int) -> tuple[Array, Array]:
    """The times, and how far the bubble's centroid has risen by each."""
    edges = np.linspace(-RADIUS, RADIUS, 21)
    fills = {"under": box([0, 0], [1, 0.5 - RADIUS]), "over": box([0, 0.5 + RADIUS], [1, 1])}
    for i, (low, high) in enumerate(zip(edges, edges[1:], strict=False)):
        half = np.sqrt(RADIUS**2 - ((low + high) / 2) ** 2)
        fills[f"left{i}"] = box([0, 0.5 + low], [0.5 - half, 0.5 + high])
        fills[f"right{i}"] = box([0.5 + half, 0.5 + low], [1, 0.5 + high])
    pool = scene([1, 1.1], RADIUS / cells, 0.1, 100) | {"fills": fills, "air": {"pressure": 1e7}}
    run = simulate(f"bubble_{cells}", pool)
    heights = np.array([void_height(positions, RADIUS / cells) for positions in run.positions])
    return run.times, heights - heights[0]


def bubble() -> Section:
    figure, (plot,) = panels(("time, s", "rise, mm"))
    rows, findings = [], []
    for cells in (4, 8):
        times, rise = first_rise(cells)
        acceleration = 2 * np.polyfit(times**2, rise, 2)[1]
        plot.plot(times, 1000 * rise, "o", label=f"{cells} cells")
        rows.append((cells, f"{acceleration:.2f}", percent(acceleration / GRAVITY - 1)))
        findings.append(Finding(f"acceleration, with a radius of {cells} cells", acceleration / GRAVITY - 1, 0.1))
    plot.plot(times, 500 * GRAVITY * times**2, label="g t² / 2", **THEORY)
    plot.legend()
    return Section(
        "Rising bubble",
        """A round bubble in 2D has no mass of its own, and an added mass equal to that of the liquid it displaces.
        So it sets off upwards at g, until it loses its shape.""",
        f"""2D. The bubble has a radius of {RADIUS} m, in the middle of a pool 1 m wide and deep. The atmosphere
        is 10 MPa, so that the bubble does not ring. The rise is even in t, and is fitted
        by a + b t² + c t⁴.""",
        table("cells in the radius | acceleration, m/s² | error", rows),
        figure,
        findings,
    )
