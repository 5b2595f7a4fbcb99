#!/usr/bin/env bash
# Header-only files with different -march share no code of ours, and can pass tensors.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

[[ $(uname -m) == x86_64 ]] || exit 77
read -ra flags < <(pkg-config --cflags --libs eigen3 fftw3 fftw3f)
flags+=(-std=c++23 -O2 -pthread "-I$root/include")
"$CXX" -c "$root/tests/host/two_builds.cpp" -o plain.o -DFIRST "${flags[@]}" -w &
"$CXX" -c "$root/tests/host/two_builds.cpp" -o wide.o -march=x86-64-v3 "${flags[@]}" -w
wait $!

functions() { nm "$1" | awk '$2 == "W" && $3 ~ /^_ZZ?NK?5tubal/ { print $3 }' | sort; }
with_avx() { objdump -d "$1" | awk '/^[0-9a-f]+ </ { name = $2 } /\tv[a-z]/ { print name }' | tr -d '<>:' | sort -u; }
[[ -n $(comm -12 <(functions wide.o) <(with_avx wide.o)) ]] || fail "the search finds no AVX at all"
shared=$(comm -12 <(functions plain.o) <(with_avx wide.o) | c++filt)
[[ -z $shared ]] || fail "a plain file may be handed AVX code for: $shared"

# Eigen allocates differently under each -march, so the compiled library must leave it to the caller.
[[ ! -e $build/libtubal.a ]] || ! nm -C "$build/libtubal.a" | grep '\<Eigen::' || fail "it holds code of Eigen's"

[[ $("$build/tests/host" instructions) != baseline ]] || exit 0
for order in "plain.o wide.o" "wide.o plain.o"; do
  # shellcheck disable=SC2086 # two files
  "$CXX" $order -o both "${flags[@]}"
  prints "^baseline right" env TUBAL_INSTRUCTIONS=baseline ./both elsewhere
done
