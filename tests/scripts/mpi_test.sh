#!/usr/bin/env bash
# The tests of mpi/, and the sharded example, on 1, 2 and 3 ranks.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

[[ -e $build/tests/mpi_tests ]] && command -v mpirun >/dev/null || exit 77
for ranks in 1 2 3; do
  prints "All tests passed" on_ranks $ranks "$build/tests/mpi_tests"
done

for shard in a b; do
  mkdir -p $shard/left $shard/right
  for n in 1 2; do
    echo "P2 2 2 255 200 $n 210 0" >$shard/left/$n.pgm
    echo "P2 2 2 255 $n 200 0 210" >$shard/right/$n.pgm
  done
done
prints "^Approach II: 4 of 4 right" on_ranks 3 "$build/examples/sharded" a b --test b
echo "P2 2 2 255 1" >b/right/1.pgm
refuses "1.pgm: is cut short" on_ranks 3 "$build/examples/sharded" a b --test a
