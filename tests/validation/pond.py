"""A slack strip of waterproof cloth holds a pond."""

from dataclasses import dataclass

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import root

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import DENSITY, GRAVITY, Array, scene, simulate, sphere

SPAN, MIDDLE, PIN_HEIGHT = 0.6, 0.4, 0.45  # m
CLOTH_DENSITY = 0.2  # kg/m²
ARC_ANGLE = np.radians(70)  # half of what the strip's starting arc turns through
ARC_RADIUS = SPAN / 2 / np.sin(ARC_ANGLE)
LENGTH = 2 * ARC_ANGLE * ARC_RADIUS
DROP_RADIUS = 0.09  # m
DURATION, AVERAGED, FPS = 12, 4, 10  # s, s, 1/s


@dataclass(frozen=True)
class Balance:
    outline: Array  # m: x and y of the right half, from the lowest point
    depth: float  # m
    pull: float  # N/m: on a pin, towards the other


def statics(area: float, stretch: float) -> Balance:
    """Shoots from the lowest point for the tension there and the depth that reach the pin and hold the area."""
    weight = CLOTH_DENSITY * GRAVITY

    def slopes(_: float, state: Array, depth: float) -> list[float]:
        """By length at rest. The state is x, y, the two parts of the tension, and the area of water so far."""
        tension, head = np.hypot(state[2], state[3]), max(depth - state[1], 0)
        dx, dy = state[2:4] / tension * (1 + tension / stretch)
        return [dx, dy, -DENSITY * GRAVITY * head * dy, DENSITY * GRAVITY * head * dx + weight, head * dx]

    def shoot(tension: float, depth: float) -> Array:
        along = np.linspace(0, LENGTH / 2, 100)
        start = [0, 0, tension, 0, 0]
        path = solve_ivp(slopes, along[[0, -1]], start, t_eval=along, args=(depth,), rtol=1e-9, atol=1e-12)
        return np.asarray(path.y)

    def misses(trial: Array) -> list[float]:
        end = shoot(*np.exp(trial))[:, -1]
        return [2 * end[0] / SPAN - 1, 2 * end[4] / area - 1]

    solution = root(misses, np.log([0.6 * DENSITY * GRAVITY * area, 0.1]), tol=1e-7)
    if not solution.success:
        raise RuntimeError(f"no balance was found for the pond: {solution.message}")
    tension, depth = np.exp(solution.x)
    path = shoot(tension, depth)
    return Balance(path[:2], depth, path[2, -1])


def pond() -> Section:
    angles = np.linspace(-ARC_ANGLE, ARC_ANGLE, 101)
    arc = np.column_stack([np.sin(angles), np.cos(ARC_ANGLE) - np.cos(angles)]) * ARC_RADIUS + [MIDDLE, PIN_HEIGHT]
    figure, plots = panels(*[("x, m", "y, m")] * 2)
    rows, errors = [], []
    for plot, stretch in zip(plots, (20000, 1000), strict=True):
        for cell in (0.02, 0.01):
            strip = {
                "shape": {"type": "strip", "points": arc.tolist(), "resolution": 2 * round(LENGTH / cell / 2) + 1},
                "material": {"density": CLOTH_DENSITY, "stretch": stretch, "bend": 0, "max_strain": 1},
                "pins": {"left": {"at": ["start"]}, "right": {"at": ["end"]}},
            }
            water = sphere([MIDDLE, arc[:, 1].min() + DROP_RADIUS + 0.01], DROP_RADIUS)
            room = scene([2 * MIDDLE, 0.6], cell, DURATION, FPS, ["y-"])
            run = simulate(f"pond_{stretch}_{cell}", room | {"fills": {"pond": water}, "cloths": {"strip": strip}})
            area = run.stats["liquid.free"][-1]
            exact = statics(area, stretch)
            outline = np.mean(run.tensors["cloths.strip.position"][-AVERAGED * FPS :], axis=0)
            outline = outline[: len(outline) // 2]
            left, right = (run.late(f"cloths.strip.pins.{pin}.force", AVERAGED) for pin in ("left", "right"))
            sag, load = exact.outline[1, -1], (DENSITY * area + CLOTH_DENSITY * LENGTH) * GRAVITY
            errors.append(
                (
                    (PIN_HEIGHT - outline[:, 1].min()) / sag - 1,
                    (left[0] - right[0]) / 2 / exact.pull - 1,
                    -(left[1] + right[1]) / load - 1,
                    1 - area / run.stats["liquid.initial"][0],
                )
            )
            rows.append((stretch, cell, f"{sag:.3f}", f"{exact.pull:.1f}", *map(percent, errors[-1])))
        plot.plot(*run.positions[-1].T, ".", color="C5", markersize=2)
        plot.plot(*outline.T, "C1", linewidth=2.5, label="Drench")
        for side in (-1, 1):
            half = MIDDLE + side * exact.outline[0], PIN_HEIGHT - sag + exact.outline[1]
            plot.plot(*half, label="statics" if side > 0 else None, **THEORY)
        shore = np.interp(exact.depth, exact.outline[1], exact.outline[0])
        plot.plot([MIDDLE - shore, MIDDLE + shore], [PIN_HEIGHT - sag + exact.depth] * 2, **THEORY)
        plot.set(aspect="equal", title=f"{stretch} N/m, cells of {cell} m", ylim=(0.1, 0.5))
        plot.legend(loc="upper center")
    names = ("sag", "inward pull", "weight on the pins", "water lost")
    return Section(
        "Pond on a strip",
        """A strip with no bending stiffness curves by the load across it over its tension, and stretches by its
        tension over `stretch`. With the water's pressure and its own weight as the load, that gives its shape and the
        force on its pins, which we integrate numerically.""",
        f"""2D. A disc of water of radius {DROP_RADIUS} m slumps into a strip {LENGTH:.2f} m long, between pins {SPAN} m
        apart. Some may splash over them. The figures are means over the last {AVERAGED} s of {DURATION}, for the water
        that is left.""",
        table(
            "stretch, N/m | cell, m | sag by statics, m | pull, N/m | error in sag | in pull | in weight | water lost",
            rows,
        ),
        figure,
        [Finding(name, worst(column), 0.02) for name, column in zip(names, zip(*errors, strict=True), strict=True)],
    )
