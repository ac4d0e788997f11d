"""Usage: pin_force.py RECORDING PICTURE. Plots the load on each pin against time. It needs no daemon."""

import sys

import numpy as np
from matplotlib import pyplot

import drench

curves: dict[str, list[tuple[float, float]]] = {}
for stats in drench.Recording(sys.argv[1]).stats():
    for cloth, about in stats["cloths"].items():
        for pin, load in about["pins"].items():
            curves.setdefault(f"{cloth}: {pin}", []).append((stats["time"], float(np.linalg.norm(load["force"]))))

figure, axes = pyplot.subplots(layout="constrained")
for label, points in curves.items():
    axes.plot(*zip(*points, strict=True), label=label)
    print(f"{label}: at most {max(force for _, force in points):.4g} N")
axes.set(xlabel="time (s)", ylabel="load (N)")
axes.legend()
figure.savefig(sys.argv[2])
