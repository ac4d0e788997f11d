#!/bin/sh
# Usage: check-json-calls.sh [ROOT]
# Parts of cJSON write its globals: every parse sets the place of the last error, cJSON_Version fills a buffer, and
# cJSON_InitHooks swaps the allocator. So only base/format/json_parse.c may parse, under its lock, and nothing calls the rest.
set -eu
cd "${1:-.}"

if grep -rnE --include='*.[ch]' 'cJSON_(Parse[A-Za-z]*|GetErrorPtr|Version|InitHooks)([^A-Za-z_]|$)' server |
    grep -v '^server/base/format/json_parse[.]c:'; then
    echo "these use cJSON's globals without the lock: parse through base/format/json_parse.h"
    exit 1
fi
