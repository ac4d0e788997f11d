"""What liquid must keep when nothing takes it away: its energy, its spin and its path."""

from collections.abc import Callable

import numpy as np

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import GRAVITY, Array, Json, box, scene, simulate, sphere


def patches(low: Array, side: float, count: int, flow: Callable[[Array], Array]) -> Json:
    """Fills that tile a square or a cube. Each has the flow's velocity at its centre."""
    step = side / count
    corners = low + step * np.indices([count] * len(low)).reshape(len(low), -1).T
    return {
        f"p{i}": box(list(corner), list(corner + step)) | {"velocity": list(flow(corner + step / 2))}
        for i, corner in enumerate(corners)
    }


def vortex() -> Section:
    side, speed, turns, patches_across = 0.5, 0.5, 2, 32
    duration = turns * 2 * side / speed  # The middle turns at π U / L.

    def flow(point: Array) -> Array:
        x, y = np.pi * point / side
        return speed * np.array([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y)])

    figure, (plot,) = panels(("turns of the middle", "energy / that at the start"))
    rows, errors = [], []
    for cells, fps in ((32, 10), (32, 400), (64, 10)):
        tank = scene([side, side], side / cells, duration, fps) | {"gravity": [0, 0], "liquid": {"viscosity": 0}}
        run = simulate(f"vortex_{cells}_{fps}", tank | {"fills": patches(np.zeros(2), side, patches_across, flow)})
        energy = np.array([(v**2).sum() for v in run.velocities])
        errors.append(energy[-1] / energy[0] - 1)
        rows.append((cells, fps, percent(errors[-1])))
        plot.plot(turns * run.times / duration, energy / energy[0], label=f"{cells} cells, {fps} fps")
    plot.axhline(1, **THEORY)
    plot.legend()
    return Section(
        "Vortex",
        """With no viscosity, the flow u = U sin kx cos ky, v = -U cos kx sin ky in a square of side π / k is steady,
        and keeps its energy (Taylor and Green, 1937).""",
        f"""2D, with no gravity. The square is {side} m wide and full, and U = {speed} m/s. It runs for {turns} turns of
        the middle.""",
        table("cells across | fps | change of energy", rows),
        figure,
        [Finding("energy", worst(errors), 0.1)],
    )


def angular_momentum(positions: Array, velocities: Array) -> float:
    """About z through the centre of mass, for a particle of unit mass."""
    arms = positions - positions.mean(axis=0)
    return float((arms[:, 0] * velocities[:, 1] - arms[:, 1] * velocities[:, 0]).sum())


def spin() -> Section:
    side, viscosity, turns = 0.1, 1000, 2

    def flow(point: Array) -> Array:
        return 2 * np.pi * np.array([side - point[1], point[0] - side, 0][: len(point)])

    figure, (plot,) = panels(("turns", "angular momentum / that at the start"))
    rows, errors = [], []
    for dimensions, cells, fps in ((2, 8, 10), (2, 16, 10), (2, 16, 400), (3, 8, 10)):
        space = scene([2 * side] * dimensions, side / cells, turns, fps)
        space |= {"gravity": [0] * dimensions, "liquid": {"viscosity": viscosity}}
        lump = patches(np.full(dimensions, side / 2), side, 8, flow)
        run = simulate(f"spin_{dimensions}d_{cells}_{fps}", space | {"fills": lump})
        spins = np.array([angular_momentum(p, v) for p, v in zip(run.positions, run.velocities, strict=True)])
        errors.append(spins[-1] / spins[0] - 1)
        rows.append((f"{dimensions}D", cells, fps, percent(errors[-1])))
        plot.plot(run.times, spins / spins[0], label=f"{dimensions}D, {cells} cells, {fps} fps")
    plot.axhline(1, **THEORY)
    plot.legend()
    return Section(
        "Spinning tar",
        "With no outside force, a lump keeps its angular momentum, however viscous it is.",
        f"""No gravity. A square or a cube of {viscosity} Pa·s, {side} m wide, spins once a second for {turns} s.""",
        table("lump | cells across | fps | change of angular momentum", rows),
        figure,
        [Finding("angular momentum", worst(errors), 0.05)],
    )


def free_fall() -> Section:
    radius, throw, duration = 0.05, (0.7, 1.0, 0.3), 0.4
    figure, (plot,) = panels(("time, s", "rms error in acceleration, m/s²"))
    rows, errors = [], []
    for dimensions, cells, fps in ((2, 4, 60), (2, 10, 60), (2, 10, 240), (3, 4, 60)):
        blob = sphere([0.103, 0.607, 0.101][:dimensions], radius) | {"velocity": throw[:dimensions]}
        space = scene([0.5, 0.8, 0.35][:dimensions], radius / cells, duration, fps) | {"fills": {"blob": blob}}
        run = simulate(f"free_fall_{dimensions}d_{cells}_{fps}", space)
        stray = np.diff(run.positions, 2, axis=0) * fps**2 - [0, -GRAVITY, 0][:dimensions]
        by_frame = np.sqrt((stray**2).sum(axis=2).mean(axis=1))
        errors.append(float(np.sqrt((by_frame**2).mean())))
        rows.append((f"{dimensions}D", cells, fps, f"{errors[-1]:.3f}"))
        plot.semilogy(run.times[1:-1], by_frame, label=f"{dimensions}D, {cells} cells, {fps} fps")
    plot.legend()
    return Section(
        "Free fall",
        "Every particle of a thrown blob follows a parabola, so the second difference of its positions gives g.",
        f"A ball of radius {radius} m is thrown aslant to the grid, and followed for {duration} s.",
        table("blob | cells in the radius | fps | rms error, m/s²", rows),
        figure,
        [Finding("jitter", worst(errors), 0.1, "m/s²")],
    )
