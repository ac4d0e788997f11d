#!/bin/sh
# Builds the source tarball away from git, installs it, deletes the source, and uses what is left.
. tests/support/tap.sh

prefix=$scratch/prefix
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"

builds_from_the_tarball() {
    tarball=$(make BUILD="$scratch/dist" dist)
    mkdir "$scratch/source"
    tar -xzf "$tarball" -C "$scratch/source" --strip-components=1
    [ -z "$(find "$scratch/source" -name .git -o -name node_modules -o -name '*.o')" ]
    make -C "$scratch/source" install PREFIX="$prefix"
}

builds_nothing_twice() { [ -z "$(make --no-print-directory -C "$scratch/source" 2>&1)" ]; }

stages_and_uninstalls() {
    stage="$scratch/a stage"
    make -C "$scratch/source" install DESTDIR="$stage" PREFIX=/opt/drench
    [ -x "$stage/opt/drench/bin/drench" ]
    grep -x prefix=/opt/drench "$stage/opt/drench/lib/pkgconfig/drench.pc"
    make -C "$scratch/source" uninstall DESTDIR="$stage" PREFIX=/opt/drench
    [ -z "$(find "$stage" ! -type d)" ]
}

serves_without_the_source() {
    rm -r "$scratch/source"
    cd "$scratch"
    "$prefix/bin/drench" --version | grep -F "$(pkg-config --modversion drench)"
    "$prefix/bin/drench" serve --listen 127.0.0.1:0 --data data >serve.log 2>&1 &
    daemon=$!
    trap 'kill $daemon; wait $daemon' EXIT
    for _ in $(seq 100); do
        url=$(grep -Eo 'http://127.0.0.1:[0-9]+' serve.log | head -n 1)
        [ -z "$url" ] || break
        sleep 0.1
    done
    curl --noproxy '*' -fsS "$url/app.js" | grep -c 'three.js authors'
    curl --noproxy '*' -fsS "$url/v1/scenes/tarp" | "$prefix/bin/drench" validate -
}

# links FLAG...: builds and runs the manual's example.
links() {
    awk '/^```/ { inside = $0 == "```c"; next } inside' docs/library.md >"$scratch/user.c"
    cc -std=c99 -pedantic -Wall -Wextra -Werror "$scratch/user.c" "$@" -o "$scratch/user"
    LD_LIBRARY_PATH="$prefix/lib" "$scratch/user" >"$scratch/output"
    grep '^frame 6: ' "$scratch/output"
}

# shellcheck disable=SC2046 # pkg-config prints several words
links_shared() {
    links $(pkg-config --cflags --libs drench)
    readelf -d "$scratch/user" | grep 'NEEDED.*libdrench.so.1'
}

# shellcheck disable=SC2046
links_static() {
    links $(pkg-config --static --cflags --libs drench | sed 's/-ldrench/-l:libdrench.a/')
    [ "$(readelf -d "$scratch/user" | grep -c libdrench)" = 0 ]
}

# exports_the_headers NM_ARGUMENT...
exports_the_headers() {
    cat "$prefix"/include/drench/*.h | grep -Eo 'drench_[a-z0-9_]+\(' | tr -d '(' | sort -u >"$scratch/declared"
    nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort | diff "$scratch/declared" -
}

check "the tarball builds and installs" builds_from_the_tarball
check "a second make does nothing" builds_nothing_twice
check "DESTDIR stages an install, and uninstall removes every file" stages_and_uninstalls
check "the program serves its pages and scenes with the source gone" serves_without_the_source
check "a program links with the shared library" links_shared
check "a program links with the static library" links_static
check "the shared library exports what the headers declare, and no more" \
    exports_the_headers --dynamic "$prefix/lib/libdrench.so"
check "so does the static one" exports_the_headers "$prefix/lib/libdrench.a"
finish
