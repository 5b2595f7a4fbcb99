#!/usr/bin/env bash
# Restoration and colour, through the examples and the command.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

tubal=$build/cli/tubal
prints "PSNR [2-9][0-9]\." "$build/examples/complete" --keep 0.5 --picture filled.png
prints "before, ([4-9][0-9]|1[0-9][0-9]).* dB after" "$build/examples/background" --picture parts.png
is_png filled.png
is_png parts.png
prints "tubal rank 1$" "$tubal" background --method robust-pca
prints "a PSNR of inf dB" "$tubal" background

# One colour, but for a pixel of 255 that moves.
mkdir frames
for n in 0 1 2 3 4 5 6 7; do
  {
    echo "P3 8 8 255"
    for i in {0..63}; do ((i == 9 * n)) && echo 255 255 255 || echo 10 100 200; done
  } >frames/$n.ppm
done
"$tubal" complete frames --colour --missing 255 -o filled --picture filled.png
"$tubal" background frames -o still --foreground moving.npy
for n in 0 3 7; do
  cmp filled/frame-00000.png filled/frame-0000$n.png
  cmp filled/frame-00000.png still/frame-0000$n.png
done
prints "^array: 8 x 8 x 8 x 3 float64" "$tubal" info moving.npy
refuses "has no missing pixel" "$tubal" complete frames -o out.npy
{ echo "P2 8 8 1 1" && printf '0 %.0s' {1..63}; } >corner.pgm
prints "Filled in 24 of" "$tubal" complete frames --holes corner.pgm -o out.npy
mkdir two && cp frames/[01].ppm two
refuses "must be 8 x 8 x 8, or one frame" "$tubal" complete frames --grey --mask two -o out.npy
prints "^Chose linear, with the tube axis rows$" "$tubal" complete frames --missing 255 --method linear --tube-axis rows -o out.npy

# One picture in gives one picture out, as a file or as an array.
"$tubal" complete frames/3.ppm --missing 255 -o fixed.png
cmp fixed.png filled/frame-00000.png
refuses "can hold one picture, but there are 8 frames" "$tubal" denoise frames -o fixed.png
"$tubal" denoise frames --method robust-pca -o robust
cmp robust/frame-00004.png fixed.png
prints "noise of deviation 3$" "$tubal" denoise fixed.png --sigma 3 -o smooth.png
cmp smooth.png fixed.png
refuses "do not apply to --method patches" "$tubal" denoise frames --method patches --lambda 1 -o out.npy
{ printf '\x93NUMPY\1\0\166\0%-117s\n' "{'descr': '|u1', 'fortran_order': False, 'shape': (5, 6, 3), }" && head -c 90 /dev/zero; } >photo.npy
prints "1 frame of 5 x 6, in colour" "$tubal" denoise photo.npy -o out.npy
prints "^array: 5 x 6 x 3 float64" "$tubal" info out.npy

"$tubal" compress still --energy 1 -o colour.npz
"$tubal" expand colour.npz -o again
cmp still/frame-00000.png again/frame-00005.png
prints "relative error" "$tubal" compress frames --grey --transform learned --energy 0.999 -o learned.npz
prints "^transform: orthogonal-matrix" "$tubal" info learned.npz

# A video comes back in the order in which it was stored, and values from 0 to 1 fill the PNG's scale.
"$tubal" complete --keep 0.99 -o scene.npy
"$tubal" complete --keep 0.99 -o scene.mat
for shape in "scene.npy:40 x 72 x 96" "scene.mat:72 x 96 x 40"; do
  prints "40 frames of 72 x 96" "$tubal" compress "${shape%:*}" -o scene.npz
  "$tubal" expand scene.npz -o back.npy
  prints "^array: ${shape#*:}" "$tubal" info back.npy
done
prints "--count-axis last" "$tubal" expand scene.npz -o back.npy
prints "40 frames of 72 x 96" "$tubal" compress back.npy --count-axis last -o scene.npz
prints "^192 lateral slices" "$tubal" update scene.npz back.npy
prints "To save room" "$tubal" compress frames --energy 1 -o small.npz
fashion=/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz
if [[ -e $fashion ]]; then # unrelated pictures, whose factors would take more room than they do
  { printf '\0\0\10\3\0\0\0\144\0\0\0\34\0\0\0\34' && zcat $fashion | tail -c 78400; } >clothes.idx
  prints "relative error of 0\.0(49|5$)" "$tubal" compress clothes.idx --error 0.05 -o small.npz
  "$tubal" compress clothes.idx -o small.npz
  (($(wc -c <small.npz) < 78400)) || fail "the file grew"
fi
mkdir dim
echo "P2 2 2 255 1 0 0 0" >dim/1.pgm
"$tubal" compress dim -o dim.npz
"$tubal" expand dim.npz -o bright
prints "Filled in 1 of 4" "$tubal" complete bright --missing 255 -o out.npy

# Two classes of the same grey.
mkdir -p hues/red hues/green
for n in 1 2 3; do
  echo "P3 1 2 255 196 $n 0 196 0 $n" >hues/red/$n.ppm
  echo "P3 1 2 255 $n 100 0 0 100 $n" >hues/green/$n.ppm
done
"$tubal" fit hues --colour -o model.npz
prints "^accuracy 100" "$tubal" evaluate model.npz hues
prints "in colour" "$tubal" info model.npz
prints "NMI 1.000" "$tubal" cluster hues --colour --clusters 2
