#!/bin/sh
# The Python client, and the exports as NumPy and meshio read them.
. tests/support/tap.sh

unit() { PYTHONPATH=clients/python:tests/python PYTHONDONTWRITEBYTECODE=1 "${PYTHON:-python3}" -m unittest "$@"; }

check "exports" unit test_formats
check "sessions and jobs" unit test_client.Sessions test_client.Errors test_client.Recordings
check "uploads" unit test_client.Uploads
check "examples" unit test_client.Examples
finish
