#!/usr/bin/env bash
# The unit tests at each lower level of instructions that this processor has.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

host=$build/tests/host
best=$("$host" instructions)
refuses "TUBAL_INSTRUCTIONS is sse9" env TUBAL_INSTRUCTIONS=sse9 "$host" instructions
prints "^$best$" env TUBAL_INSTRUCTIONS=avx512 "$host" instructions
case $best in
avx512) lower=(avx2 baseline) ;;
avx2) lower=(baseline) ;;
*) lower=() ;;
esac
for level in "${lower[@]}"; do
  prints "^$level$" env TUBAL_INSTRUCTIONS="$level" "$host" instructions
  TUBAL_INSTRUCTIONS=$level "$build/tests/tests"
done
