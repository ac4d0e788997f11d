#!/bin/sh
# Usage: embed.sh PATH=FILE...
# Prints C that defines the table of net/routes/embedded.h, in the order given. The assembler reads the files.
set -eu

echo '#include "net/routes/embedded.h"'
index=0
rows=
for entry; do
    path=${entry%%=*}
    file=${entry#*=}
    index=$((index + 1))
    printf '__asm__(".pushsection .rodata; embedded_%d: .incbin \\"%s\\"; .byte 0; .popsection");\n' "$index" "$file"
    printf 'extern const char embedded_%d[] __attribute__((visibility("hidden")));\n' "$index"
    rows="$rows{\"$path\", embedded_$index, $(wc -c <"$file")}, "
done
printf 'const embedded_file embedded_files[] = {%s{NULL, NULL, 0}};\n' "$rows"
