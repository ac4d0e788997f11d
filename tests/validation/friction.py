"""Coulomb friction of cloth on walls, obstacles and other cloth."""

import numpy as np
from scipy.integrate import solve_ivp

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import GRAVITY, Array, Json, box, cylinder, scene, simulate, sphere
from swatches import Swatch, level

CLOTH_DENSITY = 0.2  # kg/m²
SLOPE_FRICTION = 0.5
NO_AIR = {"air": {"density": 0}}


def material(friction: float) -> Json:
    return {"density": CLOTH_DENSITY, "stretch": 1000, "shear": 50, "bend": 1e-6, "damping": 10, "friction": friction}


def slide(surface: str, swatch: Swatch, degrees: float) -> tuple[float, float]:
    """The rug's acceleration and mean speed, once it has settled on the surface."""
    top, angle = 0.0 if surface == "wall" else 0.05, np.radians(degrees)
    room: Json = scene(swatch.vector(0.8, 0.1, 0.2), 0.025, 0.6, 20) | NO_AIR
    room["domain"]["friction"] = SLOPE_FRICTION
    room["gravity"] = swatch.vector(GRAVITY * np.sin(angle), -GRAVITY * np.cos(angle))
    rug = swatch.lay(level(0.03, 0.15, top + 0.002, swatch.along), 0.06, 0.08)
    room["cloths"] = {"rug": rug | {"material": material(SLOPE_FRICTION)}}
    if surface == "obstacle":
        room["obstacles"] = {
            "table": box(swatch.vector(-1, -1, -1), swatch.vector(1, top, 1)) | {"friction": SLOPE_FRICTION}
        }
    if surface == "cloth":
        ground = Swatch("strip", 27) if swatch.kind == "strip" else Swatch("sheet", 27, 5)
        held = {"material": material(SLOPE_FRICTION), "pins": {"all": {"at": ["all"]}}}
        room["cloths"]["ground"] = ground.lay(level(0.01, 0.79, top, ground.along), 0.02, 0.16) | held
    run = simulate(f"slope_{surface}_{swatch.slug}_{degrees}", room)
    travel = [frame[:, 0].mean() for frame in run.tensors["cloths.rug.position"][4:]]
    return 2 * np.polyfit(run.times[4:], travel, 2)[0], (travel[-1] - travel[0]) / (run.times[-1] - run.times[4])


def coulomb(degrees: Array) -> Array:
    angle = np.radians(degrees)
    return np.asarray(np.maximum(GRAVITY * (np.sin(angle) - SLOPE_FRICTION * np.cos(angle)), 0))


def slope() -> Section:
    holding, sliding = 25, np.array([30, 35, 45])
    surfaces = ("wall", "obstacle", "cloth")
    figure, plots = panels(*[("slope, degrees", "acceleration, m/s²")] * 3)
    rows, findings = [], []
    for plot, surface in zip(plots, surfaces, strict=True):
        creeps: list[float] = []
        errors: list[float] = []
        for swatch in (Swatch("strip", 12), Swatch("sheet", 4, 3), Swatch("sheet", 12, 8), Swatch("mesh", 8, 5)):
            still, creep = slide(surface, swatch, holding)
            rates = np.array([slide(surface, swatch, degrees)[0] for degrees in sliding])
            misses = rates / coulomb(sliding) - 1
            creeps.append(1000 * creep)
            errors.extend(misses)
            rows.append((surface, swatch, f"{abs(creeps[-1]):.3f}", *map(percent, misses)))
            plot.plot([holding, *sliding], [still, *rates], "o", label=str(swatch))
        angles = np.linspace(20, 47, 100)
        plot.plot(angles, coulomb(angles), label="Coulomb", **THEORY)
        plot.set_title(surface)
        findings.append(Finding(f"creep on {surface}", worst(creeps), 0.1, "mm/s"))
        findings.append(Finding(f"acceleration on {surface}", worst(errors), 0.05))
    plots[0].legend()
    return Section(
        "Friction on a slope",
        """With the coefficient μ, cloth stays put on a slope θ while tan θ is under μ, and beyond that gathers speed at
        g (sin θ - μ cos θ) (Coulomb).""",
        f"""μ = {SLOPE_FRICTION}, which holds up to {np.degrees(np.arctan(SLOPE_FRICTION)):.1f}°. Gravity leans, with no
        air, and a rug 0.12 m long lies on the floor, on a box, or on a cloth that is pinned all over.""",
        table(
            f"on | rug | creep at {holding}°, mm/s | error in acceleration, " + " | ".join(f"{d}°" for d in sliding),
            rows,
        ),
        figure,
        findings,
    )


def haul(friction: float, radius: float, tail: float, lead: float) -> float:
    """N/m: the pull that draws cloth over a drum, with these lengths hanging behind it and before it."""
    weight = CLOTH_DENSITY * GRAVITY

    def rise(angle: float, tension: Array) -> Array:
        return friction * (tension + weight * radius * np.sin(angle)) + weight * radius * np.cos(angle)

    return float(solve_ivp(rise, (0, np.pi), [weight * tail], rtol=1e-8).y[0, -1] - weight * lead)


def over_drum(center: Array, radius: float, tail: float, length: float, edges: int) -> Array:
    """A line that goes up the left side of a drum, over it, and down."""
    distance = np.linspace(0, length, edges + 1) - tail
    angle = np.clip(distance / radius, 0, np.pi)
    straight = abs(distance - angle * radius)
    return center + np.column_stack([-radius * np.cos(angle), radius * np.sin(angle) - straight])


def capstan() -> Section:
    center, radius, width = np.array([0.15, 0.6]), 0.06, 0.04
    tail, lead, speed, frictions = 0.5, 0.03, 0.1, (0.1, 0.3, 0.6)
    middle = 1.25  # s: of the time that is averaged
    lengths = tail - speed * middle, lead + speed * middle
    exact = np.array([haul(friction, radius, *lengths) for friction in frictions])
    figure, (plot,) = panels(("coefficient of friction", "pull, N/m"))
    errors = {}
    for swatch in (Swatch("strip", 36), Swatch("strip", 108), Swatch("sheet", 36, 2), Swatch("sheet", 72, 4)):
        ends = [*center, -1], [*center, 1]
        drum = sphere(center.tolist(), radius) if swatch.kind == "strip" else cylinder(*ends, radius)
        line = over_drum(center, radius + 0.002, tail, tail + np.pi * (radius + 0.002) + lead, swatch.along)
        hand = swatch.columns(swatch.along) | {"motion": [{"time": 2, "offset": swatch.vector(0, -2 * speed)}]}
        pulls = []
        for friction in frictions:
            band = swatch.lay(line, 0.03, width) | {
                "material": material(friction) | {"damping": 0},
                "pins": {"hand": hand},
            }
            room = scene(swatch.vector(0.3, 0.7, 0.1), 0.025, 2, 10) | NO_AIR
            room |= {"obstacles": {"drum": drum | {"friction": friction}}, "cloths": {"band": band}}
            run = simulate(f"capstan_{friction}_{swatch.slug}", room, frames=False)
            pulls.append(run.late("cloths.band.pins.hand.force", 1.5)[1] / swatch.share(width))
        errors[swatch] = np.array(pulls) / exact - 1
        plot.plot(frictions, pulls, "o", label=str(swatch))
    dense = np.linspace(0, 0.65, 40)
    plot.plot(dense, [haul(friction, radius, *lengths) for friction in dense], label="theory", **THEORY)
    plot.legend()
    return Section(
        "Capstan",
        """The tension of cloth that slips round a drum grows by the factor exp(μθ) over the angle θ (Euler and
        Eytelwein). We add the weight of the part that lies on the drum, and integrate numerically.""",
        f"""An undamped band hangs over a fixed drum of radius {radius} m, with a tail of {tail} m. A pin draws its
        other end down at {speed} m/s, and the pull is the mean over the last 1.5 s of 2.""",
        table(
            "band | error in pull, " + " | ".join(f"μ = {friction}" for friction in frictions),
            [(swatch, *map(percent, misses)) for swatch, misses in errors.items()],
        ),
        figure,
        [Finding("pull", worst(np.concatenate(list(errors.values()))), 0.05)],
    )
