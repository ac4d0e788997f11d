"""A column of water collapses along a dry floor."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

import martin_moyce as measured
from martin_moyce import BASE
from report import Finding, Section, panels, percent, table, worst
from runs import GRAVITY, TENSION, Array, box, scene, simulate

RESOLUTIONS = (20, 40)  # cells across the base
TIME_UNIT = np.sqrt(BASE / GRAVITY)  # s: of τ
SHIFT = 0.175 * TIME_UNIT / np.sqrt(2)  # s: what Lethe's dam break example allows for the release
STEADY = 1.4  # the T from which a front's speed is fitted


@dataclass(frozen=True)
class Series:
    name: str
    aspect: int  # n²
    quantity: str
    points: Array

    @property
    def time_unit(self) -> float:
        return float(TIME_UNIT / (np.sqrt(self.aspect) if self.quantity == "front" else 1))


SERIES = (
    Series("front, n² = 2", 2, "front", measured.TALL_FRONT),
    Series("late front, n² = 2", 2, "front", measured.TALL_FRONT_LATE),
    Series("front, n² = 1", 1, "front", measured.SQUARE_FRONT),
    Series("height, n² = 2", 2, "height", measured.TALL_HEIGHT),
    Series("height, n² = 1", 1, "height", measured.SQUARE_HEIGHT),
)


def front_of(x: Array, cell: float, particle_volume: float) -> float:
    """The furthest point with a cell's worth of liquid in the two cells behind it."""
    x, count = np.sort(x), round(cell**2 / particle_volume)
    return float(x[count:][x[count:] - x[:-count] <= 2 * cell].max())


def collapse(aspect: int, cells: int) -> dict[str, Array]:
    """Z, H and the time in s, for each frame."""
    cell, strip = BASE / cells, BASE / 10
    tank = scene([20 * BASE, 2.5 * BASE], cell, 7.5 * TIME_UNIT, 10 / TIME_UNIT, ["x+"])
    tank |= {"liquid": {"surface_tension": TENSION}, "fills": {"column": box([0, 0], [BASE, aspect * BASE])}}
    run = simulate(f"dam_break_{aspect}_{cells}", tank)
    each = run.stats["liquid.particle_volume"][0]
    return {
        "time": run.times,
        "front": np.array([front_of(p[:, 0], cell, each) for p in run.positions]) / BASE,
        "height": np.array([(p[:, 0] < strip).sum() for p in run.positions]) * each / strip / (aspect * BASE),
    }


def ours_at(series: Series, curves: dict[str, Array], shift: float) -> Array:
    return np.interp(series.points[:, 0] * series.time_unit - shift, curves["time"], curves[series.quantity])


def mean_error(series: Series, curves: dict[str, Array], shift: float) -> float:
    """As a share of the measured front, or of the starting height."""
    values = series.points[:, 1]
    return float(np.mean(abs(ours_at(series, curves, shift) - values) / (values if series.quantity == "front" else 1)))


def speed_error(series: Series, curves: dict[str, Array]) -> float:
    times, values = series.points.T
    steady = times >= STEADY
    ours, theirs = (np.polyfit(times[steady], z[steady], 1)[0] for z in (ours_at(series, curves, 0), values))
    return float(ours / theirs - 1)


def dam_break() -> Section:
    runs = {(aspect, cells): collapse(aspect, cells) for aspect in (1, 2) for cells in RESOLUTIONS}
    figure, plots = panels(
        ("T = t √(2g/a)", "front x / a, for n² = 2"),
        ("T = t √(g/a)", "front x / a, for n² = 1"),
        ("τ = t √(g/a)", "height / starting height"),
    )
    rows = []
    errors: defaultdict[str, list[float]] = defaultdict(list)
    for series, plot in zip(SERIES, (plots[i] for i in (0, 0, 1, 2, 2)), strict=True):
        group = f"front, n² = {series.aspect}" if series.quantity == "front" else "height"
        plot.plot(*series.points.T, "ko", markersize=3, markerfacecolor="white", zorder=3, label="measured")
        for index, cells in enumerate(RESOLUTIONS):
            curves = runs[series.aspect, cells]
            plain, shifted, speed = mean_error(series, curves, 0), mean_error(series, curves, SHIFT), ""
            errors[f"{group}, with no shift"].append(plain)
            errors[f"{group}, with the shift"].append(shifted)
            if series.quantity == "front":
                errors[f"speed of the {group}"].append(speed_error(series, curves))
                speed = percent(speed_error(series, curves))
            rows.append((series.name, cells, f"{100 * plain:.1f} %", f"{100 * shifted:.1f} %", speed))
            times = curves["time"] / series.time_unit
            shown = times <= series.points[-1, 0] + 0.1
            style = {"color": f"C{index}", "linewidth": 1 if index else 2.5}  # They lie on each other.
            plot.plot(times[shown], curves[series.quantity][shown], label=f"{cells} cells, no shift", **style)
    plots[1].legend()
    plots[2].annotate("n² = 1", (3.2, 0.4))
    plots[2].annotate("n² = 2", (0.3, 0.2))
    return Section(
        "Dam break",
        f"""Martin and Moyce (Phil. Trans. R. Soc. Lond. A 244, 312, 1952) let go a column of water of base
        a = {BASE} m and height n²a. Its front is at Z = x / a at the time T = n t √(g/a), and its height at the back
        wall is H = h / n²a at τ = t √(g/a). [Their numbers](../tests/validation/martin_moyce.py) come from public
        copies, and scatter by about 3 %.

        A real release takes time, and ours takes none. So the error is also given with our clock set back by
        {1000 * SHIFT:.1f} ms, the shift that the Lethe solver's example uses: it is neither measured nor fitted to our
        runs. A shift leaves the front's speed as it is, which is fitted from T = {STEADY}. A height's error is a share
        of the starting height.

        The measured clocks cannot all start at the release. By them the taller column reaches Z = 1.44 at τ = 0.84,
        later than the square one at 0.80, though it presses twice as hard. So the error with no shift measures those
        clocks as well as Drench. Our front is too fast for the square column and too slow for the late part of the tall
        one, so more friction or less would mend one speed and spoil the other.""",
        f"""2D, with water's surface tension of {TENSION} N/m. The copies describe neither the floor nor the channel's
        width, so we assume the defaults, a smooth floor and a contact angle of 90°, and no side walls. The front is
        the furthest point where the liquid is half a cell deep over two cells, and the height is the mean depth within
        a / 10 of the wall.""",
        table("series | cells across a | mean error, no shift | mean error, shifted | error in speed", rows),
        figure,
        [Finding(what, worst(values), 0.05) for what, values in errors.items()],
    )
