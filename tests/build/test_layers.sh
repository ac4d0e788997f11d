#!/bin/sh
# The checks of the layers accept what is allowed, and catch each thing that is not.
. tests/support/tap.sh

# includes FILE HEADER [FILE HEADER]...: checks a tree in which each file includes its header.
includes() {
    tree=$(mktemp -d -p "$scratch")
    mkdir -p "$tree/include" "$tree/server"
    while [ $# -gt 0 ]; do
        mkdir -p "$tree/$(dirname "$1")"
        echo "#include $2" >>"$tree/$1"
        shift 2
    done
    sh .ci/check-includes.sh "$tree"
}

# tunes CODE ROW: checks a tree that has this code in server/a.c, and this row in the list of constants.
tunes() {
    tree=$(mktemp -d -p "$scratch")
    mkdir -p "$tree/docs" "$tree/server"
    printf '%b\n' "$1" >"$tree/server/a.c"
    echo "$2" | tr "'" '`' >"$tree/docs/constants.md"
    "$PYTHON" .ci/check_constants.py "$tree"
}

# calls FILE CODE: checks a tree in which that file has that code.
calls() {
    tree=$(mktemp -d -p "$scratch")
    mkdir -p "$tree/$(dirname "$1")"
    echo "$2" >"$tree/$1"
    sh .ci/check-json-calls.sh "$tree"
}

# compiles CODE [OBJECT]
compiles() {
    object=$scratch/${2:-engine.o}
    mkdir -p "$(dirname "$object")"
    printf '#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n%s\n' "$1" |
        cc -fPIC -x c -c - -o "$object"
    sh .ci/check-symbols.sh "$object"
}

check "a lower layer" includes server/world/a.c '"solid/cloth/cloth.h"'
check "its own layer" includes server/solid/cloth/a.c '"solid/solid.h"'
check "a public header" includes server/base/a.h '<drench/status.h>'
check "a higher layer" refuses "base may not include world/world.h" includes server/base/a.c '"world/world.h"'
check "in angle brackets" refuses "may not include" includes server/base/a.c '<world/world.h>'
check "cloth from liquid" refuses "may not include" includes server/liquid/a.c '"solid/cloth/cloth.h"'
check "liquid from cloth" refuses "may not include" includes server/solid/cloth/a.c '"liquid/liquid.h"'
check "dynamics from collision" refuses "may not include" includes server/collision/a.c '"dynamics/dynamics.h"'
check "scene from record" refuses "may not include" includes server/record/a.c '"scene/scene.h"'
check "record from scene" refuses "may not include" includes server/scene/a.c '"record/frame.h"'
check "a layer from a public header" refuses "may not include" includes include/drench/a.h '"base/fault.h"'
check "a relative path" refuses "layer/file.h" includes server/base/a.c '"base/../net/http.h"'
check "an unknown layer" refuses "util is not a layer" includes server/util/a.c '<stdio.h>'

for folder in solid collision dynamics coupling/forces solid/driven; do
    check "cloth from $folder" refuses "may not know a kind" includes "server/$folder/a.c" '"solid/cloth/cloth.h"'
done
check "cloth from absorption" includes server/coupling/absorption/a.c '"solid/cloth/cloth.h"'
check "obstacles from absorption" refuses "may not know a kind" \
    includes server/coupling/absorption/a.c '"solid/driven/driven.h"'
check "a new kind from dynamics" refuses "may not know a kind" includes server/dynamics/a.c '"solid/rigid/body.h"'

check "a circle of modules" refuses "circle" includes server/net/a.c '"net/b.h"' server/net/b.h '"net/a.h"'
check "a circle of folders" refuses "circle" includes server/net/x/a.c '"net/y/b.h"' server/net/y/c.c '"net/x/d.h"'
check "a circle with the layer's root" refuses "circle" includes server/net/a.c '"net/x/b.h"' server/net/x/c.c '"net/d.h"'
check "an opaque type's inside" includes server/net/a.c '"net/a_internal.h"' server/net/a_internal.h '"net/a.h"'

TUNED='/* m. Tuned by\n * eye. */\nstatic const float REACH = 0.5F;\n\nenum { OTHER = 3 };'
check "a listed constant" tunes "$TUNED" "| 'REACH' | 'a.c' | 0.5 m | how far |"
check "a comment on its line" tunes '#define REACH 2 /* tuned by eye */\n#define OTHER 3' "| 'REACH' | 'a.c' | 2 | how far |"
check "a constant that is not listed" refuses "does not list it" tunes "$TUNED" ""
check "a constant that has gone" refuses "has no REACH" tunes "" "| 'REACH' | 'a.c' | 0.5 m | how far |"
check "a value that has changed" refuses "another value" tunes "$TUNED" "| 'REACH' | 'a.c' | 0.4 m | how far |"
check "a bare number" refuses "no named constant" tunes 'x *= 0.3F; /* tuned by eye */' ""

check "the locked parser" calls server/net/a.c 'cJSON_Delete(json_parse(text));'
check "cJSON's parser under the lock" calls server/base/format/json_parse.c 'cJSON_ParseWithLengthOpts(a, b, c, d);'
check "cJSON's parser elsewhere" refuses "without the lock" calls server/net/a.c 'cJSON_ParseWithOpts(a, b, c);'
check "cJSON's last error" refuses "without the lock" calls server/net/a.h 'cJSON_GetErrorPtr();'

check "exact functions" compiles 'float f(float x) { return floorf(sqrtf(x)); }'
check "a constant table" compiles 'const char *const names[] = {"a", "b"};'
check "a sine" refuses "may not use sinf" compiles 'float f(float x) { return sinf(x); }'
check "a power" refuses "may not use pow" compiles 'double f(double x) { return pow(x, x); }'
check "printing" refuses "may not use puts" compiles 'void f(const char *text) { puts(text); }'
check "the library's random numbers" refuses "may not use rand" compiles 'int f(void) { return rand(); }'
check "a global" refuses "count is a mutable global" compiles 'int count = 1;'
check "a static in a function" refuses "mutable global" compiles 'int f(void) { static int n; return n++; }'
check "a thread's global" refuses "mutable global" compiles '_Thread_local int count;'
check "a mesh's memory" compiles 'void *f(void) { return malloc(8); }' geometry/mesh.o
check "a world's memory" refuses "malloc is not counted" compiles 'void *f(void) { return malloc(8); }' collision/a.o
check "the same in a room" refuses "malloc is not counted" compiles 'void *f(void) { return malloc(8); }' solid/cloth/a.o
finish
