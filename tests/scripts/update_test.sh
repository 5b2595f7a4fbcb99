#!/usr/bin/env bash
# Adding data to saved models, and resuming a fit.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

tubal=$build/cli/tubal
mkdir -p {old,all}/{left,right} {new,all}/centre more/right
for n in 1 2 3; do
  echo "P2 3 2 255 200 $n 0 210 0 5" | tee {old,all}/left/$n.pgm
  echo "P2 3 2 255 $n 0 200 0 5 210" | tee {old,all,more}/right/$n.pgm
  echo "P2 3 2 255 0 200 $n 5 210 0" | tee {new,all}/centre/$n.pgm
done >/dev/null

for method in local nearest residual; do
  "$tubal" fit old -o model.npz --method $method
  "$tubal" update model.npz new
  prints "^accuracy 100" "$tubal" evaluate model.npz all
done
cp model.npz before.npz
refuses "images of right, but a residual model can take only new classes" "$tubal" update model.npz more
cmp model.npz before.npz
"$tubal" fit old -o pca.npz --method projection
refuses "pca.npz: .*cannot take more data" "$tubal" update pca.npz more

"$tubal" fit old -o model.npz --method residual --checkpoint seen.npz
prints "Resuming after 6 images" "$tubal" fit old -o again.npz --method residual --checkpoint seen.npz
cmp model.npz again.npz
refuses "not a checkpoint of this data" "$tubal" fit all -o again.npz --method residual --checkpoint seen.npz
"$tubal" update seen.npz new
"$tubal" update seen.npz more --forget 0.5
"$tubal" fit seen.npz -o model.npz
prints "^accuracy 100" "$tubal" evaluate model.npz all

"$tubal" compress new -o cube.npz --rank 2
prints "^6 lateral slices" "$tubal" update cube.npz more
