"""Usage: dataset.py RUNS FOLDER. Drops random blobs on random strips, and saves each run as FOLDER/K/run.npz."""

import json
import sys
from pathlib import Path

import numpy as np

import drench

count, folder = int(sys.argv[1]), Path(sys.argv[2])
random = np.random.default_rng(0)

scene = {
    "domain": {"size": [1, 1], "cell": 1 / 32},
    "time": {"duration": 0.6},
    "fills": {"blob": {"shape": {"type": "sphere", "center": [0.5, 0.7], "radius": 0.1}}},
    "cloths": {
        "strip": {
            "shape": {"type": "strip", "points": [[0.1, 0.4], [0.9, 0.4]], "resolution": 24},
            "pins": {"ends": {"at": ["start", "end"]}},
        }
    },
}
runs = [
    {
        "fills": {"blob": {"shape": {"center": random.uniform([0.3, 0.6], [0.7, 0.8])}}},
        "cloths": {"strip": {"material": {"stretch": random.uniform(1000, 5000)}}},
    }
    for _ in range(count)
]
record = {"tensors": ["liquid.position", "cloths.strip.position"], "every": 3}

job = drench.Client().submit({"scene": scene, "runs": runs, "record": record})
for index, session in enumerate(job.sessions):
    session.wait()
    out = session.export("npz", folder / str(index))
    (out / "scene.json").write_text(json.dumps(session.scene()))
job.delete()
print(f"{count} runs in {folder}")
