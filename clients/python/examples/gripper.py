"""Grasps a corner of a cloth on the floor, and lifts it until the gripper feels the cloth's whole weight."""

import drench

SIDE, DENSITY = 0.2, 0.3  # m, kg/m2
WEIGHT = SIDE**2 * DENSITY * 9.81

sheet = {"type": "sheet", "origin": [0.15, 0.005, 0.15], "u": [SIDE, 0, 0], "v": [0, 0, SIDE], "resolution": [9, 9]}
scene = {
    "domain": {"size": [0.5, 0.6, 0.5], "cell": 0.025},
    "cloths": {"napkin": {"shape": sheet, "material": {"preset": "cotton", "density": DENSITY}}},
}

session = drench.Client().create(scene, paused=True)
corner = session.step(frames=5)["cloths.napkin.position"][0]
jaws = {"type": "sphere", "center": corner, "radius": 0.01}
frame = session.step({"cloths": {"napkin": {"pins": {"gripper": {"region": jaws}}}}})

height, felt = 0.0, 0.0
while felt < 0.97 * WEIGHT and height < 0.5:
    height += 0.004
    frame = session.step({"cloths": {"napkin": {"pins": {"gripper": {"motion": [{"offset": [0, height, 0]}]}}}}})
    load = -frame.stats["cloths"]["napkin"]["pins"]["gripper"]["force"][1]
    felt += 0.3 * (load - felt)  # smoothed, as a load cell's reading would be
print(f"the gripper feels {felt:.3f} N of {WEIGHT:.3f} N at a height of {height:.3f} m")

session.step({"cloths": {"napkin": {"pins": {"gripper": None}}}}, frames=15)
print(f"let go, the corner falls to {session.frame()['cloths.napkin.position'][0, 1]:.3f} m")
session.delete()
