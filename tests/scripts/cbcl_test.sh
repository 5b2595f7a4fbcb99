#!/usr/bin/env bash
# The CBCL example, on "faces" that are bright on the left and others that are bright on the right.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

cbcl=$build/examples/cbcl
for split in train test; do
  mkdir -p data/$split/{face,non-face}
  for n in 1 2 3 4 5; do
    echo "P2 2 3 255 200 $n 210 0 22$n 5" >data/$split/face/$n.pgm
    echo "P2 2 3 255 $n 200 0 210 5 22$n" >data/$split/non-face/$n.pgm
  done
done
cp data/test/non-face/1.pgm data/test/face/6.pgm

options=(--rank 2 --residual-rank 1)
prints "^II, t-SVD +1 +5 +5 +0.833 +1.000 +0.917" "$cbcl" data "${options[@]}" --sweep 2 --plots .
is_png accuracy.png
echo "P2 2 3 255 1 2" >data/train/face/3.pgm
refuses "3.pgm: is cut short" "$cbcl" data "${options[@]}"
