"""Water at rest stays so, and water that is thrown about keeps its volume."""

import numpy as np
from scipy.ndimage import binary_erosion

from fits import rms
from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import DENSITY, GRAVITY, Array, Json, box, cylinder, scene, simulate

CELL, WIDTH, REST = 0.02, 0.4, 10  # m, m, s
PROBE_HEIGHTS = np.linspace(0.007, 0.187, 9)  # m


def pool(dimensions: int, depth: float, tilt: float) -> Json:
    """With a tilt, in radians, gravity and the surface both lean, so that the surface cuts across the cells."""
    across = [WIDTH / 2] * (dimensions - 2)
    middle, up = np.array([WIDTH / 2, depth, *across]), np.array([np.sin(tilt), np.cos(tilt), 0][:dimensions])
    spots = [[WIDTH / 2, y, *(z / 2 for z in across)] for y in PROBE_HEIGHTS]
    return scene([WIDTH, WIDTH, *across], CELL, REST, 10) | {
        "gravity": list(-GRAVITY * up),
        "fills": {"pool": cylinder(list(middle - up), list(middle), 1)},
        "probes": {f"p{i}": {"type": "pressure", "at": spot} for i, spot in enumerate(spots)},
    }


def still_water() -> Section:
    figure, (left, right) = panels(("depth, m", "pressure, Pa"), ("time, s", "rms speed, mm/s"))
    setups = [(2, cells, 0) for cells in (10, 10.2, 10.4, 10.5, 10.6, 10.8)] + [(3, 10.3, 0), (2, 10, 20)]
    rows, heads = [], []
    speeds: dict[bool, list[float]] = {False: [], True: []}
    for dimensions, cells, degrees in setups:
        tilt = np.radians(degrees)
        run = simulate(f"still_water_{dimensions}d_{cells}_{degrees}", pool(dimensions, cells * CELL, tilt))
        depths = (cells * CELL - PROBE_HEIGHTS) * np.cos(tilt)
        pressures = np.array([run.stats[f"probes.p{i}"][-10:].mean() for i in range(len(depths))])
        speed = 1000 * np.array([rms(v) for v in run.velocities])
        heads.append(worst((pressures / (DENSITY * GRAVITY) - depths) / CELL))
        speeds[degrees > 0].append(speed[-10:].mean())
        kind = f"{dimensions}D, " + (f"tilted {degrees}°" if degrees else "level")
        rows.append(
            (kind, cells, f"{round(heads[-1], 2) + 0.0:+.2f}", f"{speed.max():.2f}", f"{speed[-10:].mean():.2f}")
        )
        style = {"color": "C1" if degrees else "C2" if dimensions == 3 else "C0"}
        label = None if any(row[0] == kind for row in rows[:-1]) else kind
        left.plot(depths, pressures, "o", markersize=3, label=label, **style)
        right.plot(run.times, speed, linewidth=1, **style)
    left.plot([0, 0.22], [0, 0.22 * DENSITY * GRAVITY], label="ρ g d", **THEORY)
    left.legend()
    return Section(
        "Still water",
        "A pool stays at rest, with a pressure of ρ g d at the depth d, wherever its surface lies within a cell.",
        f"""A tank {WIDTH} m wide, with cells of {CELL} m and {len(PROBE_HEIGHTS)} pressure probes, stands for {REST} s.
        In the last run gravity and the surface lean together, so that the surface crosses the grid.""",
        table("pool | depth, cells | pressure error, cells of head | peak rms speed, mm/s | in the last second", rows),
        figure,
        [
            Finding("pressure", worst(heads), 0.25, "cells of head"),
            Finding("speed left in a level pool", worst(speeds[False]), 1, "mm/s"),
            Finding("speed left in a tilted pool", worst(speeds[True]), 1, "mm/s"),
        ],
    )


THROW = (3, 1, 1.5)  # m/s


def swelling(positions: Array, cells: int, particle_volume: float) -> float:
    """How much more room than their due the particles take, in the cells of a unit tank that lie inside the liquid."""
    dimensions = positions.shape[1]
    counts = np.histogramdd(positions, cells, [(0, 1)] * dimensions)[0]
    around = np.ones((3,) * dimensions, bool)
    around[(1,) * dimensions] = False  # so that a hole of one cell counts
    inner = binary_erosion(counts > 0, around, border_value=1)
    return float(cells**-dimensions / particle_volume / counts[inner].mean() - 1)


def level(positions: Array) -> float:
    """The mean depth in a unit tank. Twice the mean height is taken column by column, so that waves do not count."""
    columns = np.unique(np.floor(8 * np.delete(positions, 1, axis=1)), axis=0, return_inverse=True)[1].ravel()
    return float(2 * np.mean(np.bincount(columns, positions[:, 1]) / np.bincount(columns)))


def volume() -> Section:
    def thrown(dimensions: int, cells: int, duration: float) -> Json:
        column = box([0] * dimensions, [0.4, 0.75, 0.7][:dimensions]) | {"velocity": THROW[:dimensions]}
        return scene([1] * dimensions, 1 / cells, duration, 15) | {"fills": {"column": column}}

    setups = {"2D, long": thrown(2, 32, 120), "2D, fine": thrown(2, 64, 12), "3D": thrown(3, 24, 8)}

    figure, (left, right) = panels(("time, s", "change of volume, %"), ("time, s", "error in level, %"))
    rows, during, after = [], [], []
    for name, setup in setups.items():
        run, cells = simulate("volume_" + name.replace(", ", "_").lower(), setup), round(1 / setup["domain"]["cell"])
        depth = run.stats["liquid.initial"][0]
        swell = np.array([swelling(p, cells, run.stats["liquid.particle_volume"][0]) for p in run.positions])
        levels = np.array([level(p) for p in run.positions]) / depth - 1
        during.append(worst(swell))
        after.append(levels[run.times > run.times[-1] - 2].mean())
        lost = round(run.stats["liquid.particles"][0] - run.stats["liquid.particles"][-1])
        rows.append((name, cells, f"{run.times[-1]:.0f}", lost, percent(during[-1]), percent(after[-1])))
        left.semilogx(run.times[1:], 100 * swell[1:], linewidth=1, label=name)
        pooled = run.times >= 3
        right.semilogx(run.times[pooled], 100 * levels[pooled], linewidth=1)
    left.legend()
    return Section(
        "Volume",
        """Water keeps its volume. A count of particles cannot show that, since they may crowd or spread. So we measure
        the room that they take: in every frame, from their number in the cells that have liquid all round, and at the
        end, from the level of the pool.""",
        f"A column is thrown at {THROW[0]} m/s across a closed 1 m tank, and left to settle.",
        table("run | cells across | length, s | particles lost | worst change of volume | final level", rows),
        figure,
        [Finding("at the worst moment", worst(during), 0.03), Finding("final level", worst(after), 0.01)],
    )
