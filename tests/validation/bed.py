"""The friction of a bed on water and on films that are thinner than a cell, and the lack of it without viscosity."""

import numpy as np

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import DENSITY, GRAVITY, VISCOSITY, Array, Json, Run, box, cylinder, scene, simulate

DEPTH, SPEED, DURATION = 0.02, 2.0, 1.0  # m, m/s, s
BEDS = ("wall", "solid", "plate", "cloth")


def layer_on(bed: str, length: float, depth: float, cell: float, duration: float, fps: float) -> Json:
    """A layer on a bed. Any bed but the wall lies 0.3 cells off the grid's lines."""
    top = 0 if bed == "wall" else 2.3 * cell
    made = scene([length, depth + 6 * cell], cell, duration, fps, ["x-", "x+"])
    made |= {"liquid": {"surface_tension": 0}, "fills": {"layer": box([0, top], [length, top + depth])}}
    if bed in ("solid", "plate"):
        made["obstacles"] = {"bed": box([-1, -1 if bed == "solid" else top - cell / 50], [length + 1, top])}
    if bed == "cloth":
        strip = {"type": "strip", "points": [[0, top], [length, top]], "resolution": round(length / cell / 4)}
        made["cloths"] = {"bed": {"shape": strip, "material": {"preset": "tarp"}, "pins": {"all": {"at": ["all"]}}}}
    return made


def speeds_between(run: Run, low: float, high: float) -> Array:
    """The mean speed along x between two places, in each frame."""
    frames = zip(run.positions, run.velocities, strict=True)
    return np.array([v[(p[:, 0] > low) & (p[:, 0] < high), 0].mean() for p, v in frames])


def keulegan(roughness: float, times: Array) -> Array:
    """The layer's mean speed at these times."""
    fine = np.linspace(0, times[-1], 1000)
    speeds, friction = [SPEED], 0.1
    for step in np.diff(fine):
        for _ in range(5):
            length = 0.11 * VISCOSITY / DENSITY / friction + roughness / 30
            friction = 0.41 * speeds[-1] / (np.log(DEPTH / length) - 1)
        speeds.append(speeds[-1] - friction**2 / DEPTH * step)
    return np.asarray(np.interp(times, fine, speeds))


def bed_friction() -> Section:
    length = SPEED * DURATION + 0.8
    figure, plots = panels(("time, s", "speed on a smooth bed, m/s"), ("time, s", "speed on a rough bed, m/s"))
    rows, findings = [], []
    for plot, (kind, roughness) in zip(plots, (("smooth", 0), ("rough", 0.002)), strict=True):
        errors = []
        trials = [("wall", cells, 10) for cells in (1, 4, 8)] + [("wall", 4, 1000)]
        trials += [(bed, 4, 10) for bed in BEDS[1:] if bed != "cloth" or roughness == 0]
        for bed, cells, fps in trials:
            made = layer_on(bed, length, DEPTH, DEPTH / cells, DURATION, fps)
            made["fills"]["layer"]["velocity"] = [SPEED, 0]
            (made["obstacles"]["bed"] if "obstacles" in made else made["domain"])["roughness"] = roughness
            run = simulate(f"bed_{kind}_{bed}_{cells}_{fps}", made)
            ours, theory = speeds_between(run, length - 0.4, length - 0.1), keulegan(roughness, run.times)
            errors.append((SPEED - ours[-1]) / (SPEED - theory[-1]) - 1)
            rows.append((kind, bed, cells, fps, f"{SPEED - theory[-1]:.3f}", percent(errors[-1])))
            plot.plot(run.times, ours, "C0", linewidth=0.8)
        plot.plot(run.times, theory, label="Keulegan", **THEORY)
        plot.legend()
        findings.append(Finding(f"speed lost, {kind}", worst(errors), 0.05))
    return Section(
        "Friction of a bed",
        """Turbulent flow of depth h over a bed has the mean speed (u* / κ)(ln(h / y₀) - 1), for the friction velocity
        u* (Keulegan, 1938). Here y₀ = 0.11 ν / u* + k / 30, for the sand grain k. A coasting layer slows by u*² / h.
        Drench's model of the wall has the same profile, so this checks the numerics and not the law.""",
        f"""2D. {1000 * DEPTH:g} mm of water coasts from {SPEED:g} m/s for {DURATION:g} s. The rough bed has k = 2 mm. A
        plate is a fiftieth of a cell thick, and any bed but the wall lies 0.3 cells off the grid's lines.""",
        table("surface | bed | cells deep | fps | speed lost in theory, m/s | error", rows),
        figure,
        findings,
    )


def thin_film() -> Section:
    cell, length, viscosity, pull = 0.002, 0.3, 0.1, 1.0
    eighths = (1, 2, 3, 6, 8)
    figure, (plot,) = panels(("depth, cells", "speed / Nusselt's"))
    rows, errors = [], []
    for bed in BEDS:
        own = []
        for depth in np.array(eighths) * cell / 8:
            made = layer_on(bed, length, depth, cell, 0.3, 10)
            made |= {"gravity": [pull, -np.sqrt(GRAVITY**2 - pull**2)], "solver": {"particles_per_cell": 8}}
            made["liquid"]["viscosity"] = viscosity
            speed = speeds_between(simulate(f"thin_film_{bed}_{depth:g}", made), length / 3, 2 * length / 3)[-1]
            own.append(speed / (DENSITY * pull * depth**2 / (3 * viscosity)) - 1)
        rows.append((bed, *map(percent, own)))
        plot.plot(np.array(eighths) / 8, np.add(own, 1), "o-", label=bed)
        errors += own
    plot.axhline(1, **THEORY)
    plot.legend()
    return Section(
        "Film thinner than a cell",
        """A film of depth h on a slope θ has the mean speed g h² sin θ / 3ν, however thin it is (Nusselt, 1916).""",
        f"""2D, with 8 particles in a cell of {1000 * cell:g} mm. The liquid has {viscosity} Pa·s, and gravity is tilted
        to pull along the bed with {pull:g} m/s². The table has the error at each depth.""",
        table("bed | " + " | ".join(f"{n}/8 cell" for n in eighths), rows),
        figure,
        [Finding("mean speed", worst(errors), 0.05)],
    )


def slide(degrees: float, thickness: float, fps: int) -> float:
    """The speed of a slab down a chute at the end, over that of free sliding."""
    angle, duration, top = np.radians(degrees), 0.5, np.array([0.113, 0.907])
    down, up = np.array([np.cos(angle), -np.sin(angle)]), np.array([np.sin(angle), np.cos(angle)])

    def bar(start: float, end: float, height: float) -> Json:
        """Along the chute, from its surface to this height."""
        middle = top + height / 2 * up
        return cylinder(list(middle + start * down), list(middle + end * down), abs(height) / 2)

    made = scene([1.4, 1], 0.01, duration, fps, ["x-", "x+", "y-"]) | {
        "liquid": {"viscosity": 0},
        "fills": {"slab": bar(0.1, 0.3, 0.03)},
        "obstacles": {"chute": bar(-1, 3, -thickness)},
    }
    run = simulate(f"chute_{degrees}_{thickness}_{fps}", made)
    return float(run.velocities[-1].mean(axis=0) @ down / (GRAVITY * np.sin(angle) * duration))


def chute() -> Section:
    slopes, thicknesses = (10, 25, 40), {"thick": 0.1, "thin": 0.002}
    figure, (plot,) = panels(("slope, degrees", "speed / that of free sliding"))
    rows, findings = [], []
    for kind, thickness in thicknesses.items():
        errors = []
        for fps in (10, 1000):
            ratios = np.array([slide(degrees, thickness, fps) for degrees in slopes])
            errors += list(ratios - 1)
            rows.append((f"{1000 * thickness:g}", fps, *map(percent, ratios - 1)))
            plot.plot(slopes, ratios, "o-", label=f"{kind}, {fps} fps")
        findings.append(Finding(f"speed on a {kind} one", worst(errors), 0.05))
    plot.axhline(1, **THEORY)
    plot.legend()
    return Section(
        "Chute",
        """Without viscosity, a smooth chute at the slope θ pushes only square to itself. So the liquid's mean speed
        along it is g t sin θ, whatever the chute's thickness.""",
        """2D, with cells of 10 mm. A slab 30 mm deep and 0.2 m long slides from rest for 0.5 s. The table has the error
        at each slope.""",
        table("thickness, mm | fps | " + " | ".join(f"{degrees}°" for degrees in slopes), rows),
        figure,
        findings,
    )
