#!/bin/sh
. tests/support/tap.sh

check "every route answers as api/openapi.json says" "${PYTHON:-/usr/bin/python3}" -B tests/operating/answers.py
finish
