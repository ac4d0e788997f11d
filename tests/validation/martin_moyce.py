"""The measurements of J. C. Martin and W. J. Moyce, Phil. Trans. R. Soc. Lond. A 244, 312-324, 1952.

A column of base a and height n²a. A front is rows of (T, Z), with T = n t √(g/a) and Z = x / a from the back wall. A
height is rows of (τ, H), with τ = t √(g/a) and H = h / n²a. Each comment names the public copy that was read.
"""

import numpy as np

from runs import Array

BASE = 0.05715  # m: a


def pairs(times: str, values: str) -> Array:
    return np.array([times.split(), values.split()], np.float64).T


# n² = 2, their Table 2: github.com/TormodLandet/Ocellaris, scripts/plot_dam_break.py
TALL_FRONT = pairs(
    "0.41 0.84 1.19 1.43 1.63 1.83 1.98 2.20 2.32 2.51 2.65 2.83 2.98 3.11 3.33",
    "1.11 1.22 1.44 1.67 1.89 2.11 2.33 2.56 2.78 3.00 3.22 3.44 3.67 3.89 4.11",
)

# n² = 2, their Table 6: the same file
TALL_HEIGHT = pairs(
    "0.56 0.77 0.93 1.08 1.28 1.46 1.66 1.84 2.00 2.21 2.45 2.70 3.06 3.44 4.20 5.25 7.40",
    "0.94 0.89 0.83 0.78 0.72 0.67 0.61 0.56 0.50 0.44 0.39 0.33 0.28 0.22 0.17 0.11 0.06",
)

# n² = 2, the later points of their Figure 3: github.com/pypr/pysph, pysph/examples/db_exp_data.py
TALL_FRONT_LATE = pairs(
    "3.345 4.034 4.418 5.091 5.685 6.306 6.822 7.439 8.031 8.633 9.237",
    "4.134 4.944 5.881 6.980 7.945 8.966 9.986 10.963 11.977 13.005 13.970",
)

# n² = 1: github.com/tumaer/jax-sph, validation/ref/dambreak_data.py
SQUARE_FRONT = pairs(
    "0.43 0.62 0.80 0.97 1.14 1.29 1.45 1.62 1.76 1.93 2.07 2.24 2.40 2.54 2.71 2.87 3.04 3.21 3.29 3.32",
    "1.11 1.22 1.44 1.67 1.89 2.11 2.33 2.56 2.78 3.00 3.22 3.44 3.67 3.89 4.11 4.33 4.56 4.78 4.89 5.00",
)

# n² = 1: the same file
SQUARE_HEIGHT = pairs(
    "0.80 1.29 1.74 2.15 2.57 3.08 4.27 6.29",
    "0.89 0.78 0.67 0.56 0.44 0.33 0.22 0.11",
)
