#!/usr/bin/env bash
# The MNIST and clustering examples on Fashion-MNIST. The counts come from the definitions, in NumPy.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

mnist=$build/examples/mnist
cp -r /usr/share/datasets/fashion-mnist data || exit 77
prints "^correct +8484 +8482 +7312 +7293 +(89|90).. +(89|90)..$" "$mnist" data --csv table.csv --plots "my plots"
grep -q '^"II, t-SVD",3,7293,72.93,' table.csv
is_png "my plots/errors.png"
prints "^tc-SVD two-sided weighted +4 +2 +0\.[4-7]" "$build/examples/clustering" data --count 300 \
  --ranks 2,4 --second-ranks 2 --baseline-ranks 10 --runs 2 --plots .
is_png accuracy.png

refuses "the rank is 29, but must be from 1 to 28" "$mnist" data --rank 29
cp data/train-labels-idx1-ubyte.gz data/t10k-labels-idx1-ubyte.gz
refuses "t10k-labels-idx1-ubyte.gz: holds 60000 labels, but .* holds 10000 images" "$mnist" data
truncate -s 100000 data/train-images-idx3-ubyte.gz
refuses "train-images-idx3-ubyte.gz: is cut short" "$mnist" data
rm data/train-images-idx3-ubyte.gz
refuses "train-images-idx3-ubyte: cannot be opened: No such file" "$mnist" data
