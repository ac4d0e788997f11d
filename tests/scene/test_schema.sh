#!/bin/sh
# Checks api/scene.schema.json with a validator that we did not write: Debian's python3-jsonschema.
. tests/support/tap.sh

# The validator first checks the schema itself against draft 2020-12.
validate() { "${PYTHON:-/usr/bin/python3}" -m jsonschema --instance "$1" api/scene.schema.json; }

# with MEMBERS: validates the least scene with those members added.
with() {
    printf '{"domain": {"size": [1, 1, 1]}, %s}' "$1" >"$scratch/scene.json"
    validate "$scratch/scene.json"
}

cloth() { with '"cloths": {"c": {"shape": {"type": "strip", "points": [[0, 0], [1, 0]], "resolution": 9}, '"$1}}"; }

for scene in scenes/*.json; do
    check "accepts $scene" validate "$scene"
done
check "accepts notes" with '"description": "a", "metadata": [null], "obstacles": {}, "air": {"description": "b"}'
check "accepts a preset's name" cloth '"material": "rubber"'
check "accepts a warp and a weft" cloth '"material": {"stretch": [500, 900], "bend": 1e-5}, "prestress": [1, 2]'
check "refuses three directions" refuses "[1, 2, 3]" cloth '"prestress": [1, 2, 3]'
check "accepts one angle" cloth '"pins": {"p": {"at": ["start"], "motion": [{"rotation": 90}]}}'
check "refuses an unknown key" refuses gravty with '"gravty": [0, -1, 0]'
check "refuses a value out of range" refuses minimum with '"time": {"fps": 0}'
check "refuses a bad name" refuses "does not match" with '"sinks": {"a b": {}}'
check "refuses a missing key" refuses "'shape' is a required" with '"sinks": {"a": {}}'
check "refuses two selectors" refuses "valid under each" cloth '"pins": {"p": {"at": ["end"], "vertices": [0]}}'
check "refuses cloth that is wetter than soaked" refuses maximum cloth '"wetness": 1.5'
finish
