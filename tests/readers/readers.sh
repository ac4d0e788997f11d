#!/bin/sh
# The exports as heavy programs read them, and the Python client as pip installs it. `make test-readers` runs this.
. tests/support/tap.sh

export PYTHONPATH="$PWD/tests/python:$PWD/tests/readers" PYTHONDONTWRITEBYTECODE=1

# pip leaves build files in the folder that it is given.
installs() {
    cp -R clients/python "$scratch/client"
    "$PYTHON" -m venv --system-site-packages "$scratch/venv"
    "$scratch/venv/bin/pip" install --no-index --no-build-isolation "$scratch/client"
    "$scratch/venv/bin/python" -m unittest test_client
}

check "VTK" "$PYTHON" -m unittest read_vtk
check "Blender" "$PYTHON" -m unittest read_blender
check "OpenUSD (READERS_PYTHON needs the module pxr)" "$READERS_PYTHON" -m unittest read_usd
check "safetensors (READERS_PYTHON needs it)" "$READERS_PYTHON" -m unittest read_safetensors
check "pip" installs
finish
