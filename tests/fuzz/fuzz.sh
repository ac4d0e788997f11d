#!/bin/sh
# Usage: fuzz.sh FOLDER SECONDS READER...
# Runs FOLDER/fuzz_READER from the committed corpus. New inputs gather in FOLDER/corpus/READER, and one that breaks a
# reader is written as FOLDER/READER-crash-HASH.
set -eu

folder=$1 seconds=$2
shift 2
for reader; do
    case $reader in
    patch | job) words=scene ;;
    *) words=$reader ;;
    esac
    mkdir -p "$folder/corpus/$reader"
    "$folder/fuzz_$reader" "$folder/corpus/$reader" "tests/fuzz/corpus/$reader" -max_total_time="$seconds" -max_len=2048 \
        -dict="tests/fuzz/dictionaries/$words.dict" -timeout=60 -artifact_prefix="$folder/$reader-" -print_final_stats=1
done
