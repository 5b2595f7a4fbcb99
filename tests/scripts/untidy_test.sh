#!/usr/bin/env bash
# The command with real masks, pipes, other writers, and data that does not compress.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

tubal=$build/cli/tubal
inputs=$build/tests/command_inputs
"$inputs"

check_masks() {
  psnr_with() { "$tubal" complete scratched.png "$@" -o filled && "$inputs" clean.png filled/frame-00000.png; }
  local best
  best=$(psnr_with --mask mask.png)
  for option in --mask=mask.jpg --mask=soft.png --holes=holes.png; do
    (($(psnr_with $option) >= best - 10)) || fail "$option is more than 1 dB below mask.png"
  done
  refuses "^tubal: scratched.png: has no missing pixel" "$tubal" complete scratched.png --mask white.png -o filled
}

# The three channels are equal, so hiding them singly would give nearly all of them away.
check_keep() {
  psnr_of() { "$tubal" complete photo.png --keep 0.3 --method low-rank "$@" 2>&1 | grep -oE 'PSNR of [0-9]+\.[0-9]'; }
  [[ $(psnr_of) == "$(psnr_of --grey)" ]] || fail "--keep does not hide whole pixels"
}

check_projection() {
  "$tubal" fit noise.npy --method projection -o pca.npz
  prints "^largest rank: 30" "$tubal" info pca.npz
  mkdir far && cp white.png mask.png holes.png far # the last two differ by 255 in every pixel
  "$tubal" fit far --method projection -o far.npz
  "$tubal" features far.npz far -o far.npy
  od -An -w8 -tf8 -j128 far.npy | awk '$1 > 1000 || $1 < -1000 { found = 1 } END { exit !found }' ||
    fail "the features are not at the scale of the pixels"
  mkdir equal && cp white.png equal/1.png && cp white.png equal/2.png
  refuses "all equal" "$tubal" fit equal --method projection -o pca.npz
  refuses "Scale them alike" "$tubal" features pca.npz photo.png --other-size resize -o features.npy
  refuses "Scale them alike" "$tubal" reconstruct pca.npz photo.png --other-size resize -o pairs.png
  "$tubal" features pca.npz photo.png --other-size resize --unscreened -o features.npy
}

check_compress() {
  "$tubal" compress noise.npy -o small.npz
  (($(wc -c <small.npz) < $(wc -c <noise.npy))) || fail "the file grew"
  prints "Kept in 0\.2 times" "$tubal" compress deep.npy --transform learned --rank 1 -o small.npz
  prints "the transform learned" "$tubal" compress deep.npy --transform learned -o small.npz
  (($(wc -c <small.npz) < $(wc -c <deep.npy))) || fail "the file grew"
}

check_pipes() {
  prints "^2 labels" "$tubal" info noise.npy --labels <(for n in {1..30}; do echo $((n % 2)); done)
  prints "^/dev/stdin: 30 images" "$tubal" info /dev/stdin < <(cat noise.npy)
}

check_append() {
  echo first >log
  "$tubal" info noise.npy -o /dev/stdout >>log
  [[ $(head -n 2 log) == "first
array: 30 x 40 x 40 float64" ]] || fail "the log was not appended to"
}

check_two_updates() {
  "$tubal" fit large.npy --method projection --checkpoint seen.npz -o pca.npz
  cp seen.npz in-turn.npz
  for _ in 1 2 3; do "$tubal" update in-turn.npz large.npy; done
  local jobs=()
  for _ in 1 2 3; do
    OMP_NUM_THREADS=1 "$tubal" update seen.npz large.npy &
    jobs+=($!)
  done
  wait "${jobs[@]}"
  cmp seen.npz in-turn.npz
  prints "8000 images" "$tubal" info seen.npz
}

# The signal comes as soon as the command has a draft open.
check_interrupt() {
  mkdir out
  env --default-signal=INT "$tubal" compress large.npy --energy 1 -o out/small.npz &
  until [[ $(readlink /proc/$!/fd/*) == *"$PWD/out/"* ]] || ! kill -0 $!; do :; done 2>/dev/null
  kill -INT $! || true
  wait $! || true
  [[ $(ls -A out) =~ ^(small.npz)?$ ]] || fail "left behind: $(ls -A out)"
}

for name in ${3:-masks keep projection compress pipes append two_updates interrupt}; do
  "check_$name"
done
