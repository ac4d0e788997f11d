#!/bin/sh
# Usage: check-includes.sh [ROOT]
# A layer may include itself and the layers of lower rank, by "layer/file.h". Layers of one rank never meet, and a
# public header includes no layer.
set -eu
cd "${1:-.}"

find include server -name '*.[ch]' -exec awk '
    function refuse(reason) {
        printf "%s:%d: %s\n", FILENAME, FNR, reason
        failed = 1
    }
    BEGIN {
        ranks = split("include base geometry liquid,cloth collision coupling world scene,record export session net cli", rows, " ")
        for (row = 1; row <= ranks; row++)
            for (i = split(rows[row], names, ","); i > 0; i--) rank[names[i]] = row
    }
    FNR == 1 {
        split(FILENAME, folders, "/")
        layer = folders[1] == "include" ? "include" : folders[2]
        if (!(layer in rank)) refuse(layer " is not a layer")
    }
    /^[ \t]*#[ \t]*include/ && layer in rank {
        split($0, parts, /["<>]/)
        header = parts[2]
        other = header
        sub("/.*", "", other)
        if (header ~ /[.][.]/ || ($0 ~ /include[ \t]*"/ && !(other in rank) && other != "drench"))
            refuse("write " header " as \"layer/file.h\"")
        else if (other in rank && other != layer && rank[other] >= rank[layer])
            refuse(layer " may not include " header)
    }
    END { exit failed }
' {} +
