#!/usr/bin/env bash
# The library inside a program that has exit handlers, FFTW plans, a locale and settings of its own.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

host=$build/tests/host
export MALLOC_PERTURB_=165 # so that using freed memory shows
for part in exit plan cleanup fork openmp; do
  "$host" $part || fail "the part named $part failed"
done
prints '^1 1$' env OMP_NUM_THREADS=1 "$host" threads
prints '^3 [23]$' env OMP_NUM_THREADS=3,2 "$host" threads
processor=$(taskset -cp $$ | grep -oE '[0-9]+$')
prints '^1 1$' env OMP_NUM_THREADS=many taskset -c "$processor" "$host" threads
kept=$(OMP_NUM_THREADS=2 "$host" memory)
((kept <= 80)) || fail "$kept MiB stay"
prints '^1$' "$host" locale
diff <(block text 1 "$root/README.md") <("$host" first)
