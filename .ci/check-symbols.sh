#!/bin/sh
# Usage: check-symbols.sh OBJECT...
# The engine gives equal bytes everywhere and may run many worlds at once. So its objects hold no mutable global, and
# outside themselves call only what is listed here: no I/O, and nothing whose result depends on the C library.
# There are two exceptions, and no result depends on either: base/host.o keeps the host of the thread's present call,
# and base/machine.o reads the limits of the process.
#
# A world's memory is counted, so the layers that make it up take theirs from base/memory.h and base/list.h. The files
# that make a cloth's definition, which is the scene's, need not.
set -eu

allocator='malloc|calloc|realloc|reallocarray|aligned_alloc|posix_memalign|strn?dup'
memory="$allocator|madvise|free|mem(cpy|move|set|cmp|chr)|bcmp"
text='str(n?len|n?cmp|n?cpy|r?chr)|v?snprintf'
other='qsort|qsort_r|bsearch|l?l?abs|abort|__assert_fail|__errno_location'
threads='pthread_.*|sched_yield|nanosleep|sysconf|clock_gettime'
# IEEE 754 fixes every bit of these. It does not for sin, exp, pow, cbrt, hypot and the like.
exact='(sqrt|floor|ceil|trunc|l?l?round|l?l?rint|nearbyint|fabs|fmin|fmax|fmod|modf|copysign|ldexp|frexp|nextafter)f?'
compiler='_GLOBAL_OFFSET_TABLE_|__tls_get_addr|__stack_chk_.*|__(mem|str|v?snprintf).*_chk|__cpu_.*|__popcount.*|__aarch64_.*'

symbols=$(nm --print-file-name --format=sysv "$@")
printf '%s\n' "$symbols" | awk -F ' *[|] *' -v allowed="^($memory|$text|$other|$threads|$exact|$compiler)\$" \
    -v allocator="^($allocator)\$" '
    NF < 7 { next }
    { object = name = $1; sub(/:[^:]*$/, "", object); sub(/.*:/, "", name); section = $7 }
    section == "*UND*" && object ~ /base[/]machine[.]o$/ { next }
    name == "thread_host" && object ~ /base[/]host[.]o$/ { next }
    section == "*UND*" && name ~ allocator && object ~ /(^|[/])(liquid|solid|collision|dynamics|coupling|world)[/]/ &&
        object !~ /cloth[/]def[/]/ {
        print object ": memory from " name " is not counted (see server/base/memory.h)"
        failed = 1
    }
    section == "*UND*" { caller[name] = object; next }
    $3 ~ /[A-Z]/ { defined[name] = 1 }
    section ~ /^([.]t?(data|bss)|[*]COM[*])/ && section !~ /^[.]data[.]rel[.]ro/ && $4 ~ /OBJECT|TLS/ {
        print object ": " name " is a mutable global"
        failed = 1
    }
    END {
        for (name in caller) {
            if (name in defined || name ~ allowed) continue
            print caller[name] ": the engine may not use " name " (see .ci/check-symbols.sh)"
            failed = 1
        }
        exit failed
    }
'
