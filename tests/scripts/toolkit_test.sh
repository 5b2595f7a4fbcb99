#!/usr/bin/env bash
# The three short examples show what they claim.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

# holds EXAMPLE CONDITION: on n[1], n[2], ..., the numbers with a point that it prints.
holds() {
  (($(wc -l <"$root/examples/$1.cpp") < 80)) || fail "$1.cpp has 80 lines or more"
  "$build/examples/$1" >"$1.txt"
  grep -oE '[0-9]+\.[0-9]+' "$1.txt" | awk "{ n[NR] = \$1 } END { exit !($2) }" ||
    fail "not $2 in: $(<"$1.txt")"
}

holds deblur "NR == 5 && n[2] < n[1] / 2 && n[3] < n[5] / 10"
holds cur "NR == 2 && n[1] < 1.5 * n[2] && n[2] < 0.02"
holds multiview "NR == 2 && n[1] < 0.9 && n[2] > 0.95"

# More iterations ask the system for no more large blocks.
cat >count.cpp <<'END'
#include <atomic>
#include <cstdio>
extern "C" void* __libc_malloc(std::size_t);
struct Count : std::atomic<long> { ~Count() { std::fprintf(stderr, "%ld\n", load()); } } large;
extern "C" void* malloc(std::size_t bytes) { large += bytes >= 131072; return __libc_malloc(bytes); }
END
"$CXX" -std=c++23 -shared -fPIC count.cpp -o count.so
! ldd "$build/examples/deblur" | grep -qE 'lib[at]san' || exit 0
blocks() { { OMP_NUM_THREADS=1 LD_PRELOAD=$PWD/count.so "$build/examples/deblur" "$1" >/dev/null; } 2>&1; }
few=$(blocks 3) many=$(blocks 60)
((few > 0 && many == few)) || fail "3 iterations allocate $few large blocks, and 60 allocate $many"
