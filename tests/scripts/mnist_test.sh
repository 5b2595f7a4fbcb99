#!/usr/bin/env bash
# The MNIST example on Fashion-MNIST. The counts come from the definitions, in NumPy.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

mnist=$build/examples/mnist
cp -r /usr/share/datasets/fashion-mnist data || exit 77
prints "^correct +8484 +8482$" "$mnist" data

refuses "the rank is 29, but must be from 1 to 28" "$mnist" data --rank 29
cp data/train-labels-idx1-ubyte.gz data/t10k-labels-idx1-ubyte.gz
refuses "t10k-labels-idx1-ubyte.gz: holds 60000 labels, but .* holds 10000 images" "$mnist" data
truncate -s 100000 data/train-images-idx3-ubyte.gz
refuses "train-images-idx3-ubyte.gz: is cut short" "$mnist" data
rm data/train-images-idx3-ubyte.gz
refuses "train-images-idx3-ubyte: is missing" "$mnist" data
