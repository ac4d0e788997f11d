#!/bin/sh
# The daemon with nginx and promtool, which `make test-operating` puts on the PATH.
. tests/support/tap.sh

check "the documented nginx configuration works" "${PYTHON:-/usr/bin/python3}" -B tests/operating/proxy.py
check "promtool accepts /metrics" "${PYTHON:-/usr/bin/python3}" -B tests/operating/metrics.py
finish
