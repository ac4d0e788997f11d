#!/bin/sh
# Usage: check-includes.sh [ROOT]
# Checks the layers of docs/architecture.md.
#
# 1. A header is named by its path under server/.
# 2. A layer may include itself and the layers of lower rank. Layers of one rank never meet, and a public header
#    includes no layer.
# 3. A kind of solid is a subfolder of solid/. Kinds do not know each other, and what works on any solid knows none.
# 4. Includes make no circle: neither among folders, nor among modules. A module is NAME.h, NAME.c and NAME.wide.c,
#    and NAME_internal.h where the inside of an opaque type is shared by several files.
set -eu
cd "${1:-.}"

LAYERS="include base math geometry liquid,solid collision dynamics coupling world scene,record export session net cli"
KIND_BLIND="solid collision dynamics coupling"
# Soaking and dripping are about what only cloth has: the liquid between its fibres.
KIND_EXCEPTION="coupling/absorption solid/cloth"

edges=$(mktemp)
trap 'rm -f "$edges"' EXIT

find include server -name '*.[ch]' -exec awk -v layers="$LAYERS" -v blind="$KIND_BLIND" \
    -v exception="$KIND_EXCEPTION" -v edges="$edges" '
    function refuse(reason) {
        printf "%s:%d: %s\n", FILENAME, FNR, reason
        failed = 1
    }
    function among(word, words) { return index(" " words " ", " " word " ") > 0 }
    function folder_of(path) { sub("/[^/]*$", "", path); return path }
    function module_of(path) { sub("(_internal|[.]wide)?[.][ch]$", "", path); return path }
    function kind_of(path, steps) {
        return split(path, steps, "/") > 2 && steps[1] == "solid" ? "solid/" steps[2] : ""
    }
    BEGIN {
        ranks = split(layers, rows, " ")
        for (row = 1; row <= ranks; row++)
            for (i = split(rows[row], names, ","); i > 0; i--) rank[names[i]] = row
    }
    FNR == 1 {
        own = FILENAME
        sub("^server/", "", own)
        layer = own
        sub("/.*", "", layer)
        if (!(layer in rank)) refuse(layer " is not a layer")
    }
    /^[ \t]*#[ \t]*include/ && layer in rank {
        split($0, parts, /["<>]/)
        header = other = parts[2]
        sub("/.*", "", other)
        kind = kind_of(header)
        if (header ~ /[.][.]/ || ($0 ~ /include[ \t]*"/ && !(other in rank) && other != "drench"))
            refuse("write " header " as \"layer/file.h\"")
        else if (other in rank && other != layer && rank[other] >= rank[layer])
            refuse(layer " may not include " header)
        else if (kind && kind != kind_of(own) && among(layer, blind) && folder_of(own) " " kind != exception)
            refuse(folder_of(own) " may not know a kind of solid: " header)
        else if (other == layer)
            printf "%s/ %s/\n%s %s\n", folder_of(own), folder_of(header), module_of(own), module_of(header) >>edges
    }
    END { exit failed }
' {} +

if ! circle=$(tsort "$edges" 2>&1 >/dev/null); then
    echo "includes go round in a circle:"
    printf '%s\n' "$circle" | sed 's/^tsort: .*loop:$/--/; s/^tsort: /  /'
    exit 1
fi
