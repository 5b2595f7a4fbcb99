#!/usr/bin/env bash
# The recipes of docs/studies.md find what was planted in generated data.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

tubal=$build/cli/tubal
"$build/tests/command_inputs"

prints "Filled in 1 missed visit" "$tubal" tcam visits.csv --subject Participant --time Day --label-column Group --baseline 0 -o tcam
awk -F, '$1 == "taxon_3" { found = $2 > 0.99 } END { exit !found }' tcam/loadings.csv || fail "taxon_3 does not lead"
awk -F, 'NR > 1 { wrong += ($2 == "control") != ($3 < 0) } END { exit wrong || NR != 13 }' tcam/scores.csv || fail "the scores mix the groups"
prints "^'=taxon_4," cat tcam/loadings.csv
prints '^1,[0-9.]+,0\.(6[5-9]|7[0-2])' cat tcam/variance.csv # the mean of the course 0, 2, 3, 3.9 has 70% of its energy
python3 -c 'import sys, xml.dom.minidom as d; sys.exit(len(d.parse("tcam/scores.svg").getElementsByTagName("circle")) != 14)'
refuses 'no column headed "Week"' "$tubal" tcam visits.csv --subject Participant --time Week -o never
[[ ! -e never ]] || fail "a refusal left a folder"

"$build/examples/brain" scans >brain.txt
prints '^ridge +0\.[2-7][0-9] \(.*\) +(0\.9|1\.0).* (0\.9|1\.0)[0-9] \(' cat brain.txt
prints "shuffled labels give: 3[ .]" cat brain.txt
"$tubal" fit scans --labels phenotypic.csv --label-column DX --other-size crop -o scans.npz
prints "^sub-1/timeseries_aal.csv,Control" "$tubal" predict scans.npz scans
refuses "would be lost" "$tubal" predict scans.npz scans -o scans/sub-1/timeseries_aal.csv
prints "^sample,component_1,component_2" "$tubal" features scans.npz scans

prints "155 pixels of a cube of 30 x 36 with 20 bands" "$tubal" fit cube.mat --labels map.mat -o fields.npz
prints '^accuracy (9[7-9]|100).* of 1080' "$tubal" evaluate fields.npz cube.mat --labels truth.png
"$tubal" predict fields.npz head.nii.gz -o found.npy
prints '^accuracy 100' "$tubal" evaluate fields.npz stack.tif --labels found.npy
prints "accuracy (9[0-9]|100)" "$tubal" cluster cube.mat --clusters 3 --labels map.mat -o groups.png
is_png groups.png
"$tubal" cluster cube.mat --neighbourhood 3 --clusters 3 -o groups.mat
prints "1080 pixels" "$tubal" fit cube.mat --labels groups.mat --method nearest -o groups.npz
prints '^accuracy (8|9|100)' "$tubal" validate cube.mat --labels map.mat
refuses "has 30 bands, but must have 20" "$tubal" predict fields.npz noise.npy

"$tubal" compress head.nii.gz --error 0.1 -o head.npz
"$tubal" expand head.npz -o back.tif
prints "^voxels: 0.5 x 0.5 x 2 mm" "$tubal" info back.tif
"$tubal" compress stack.tif --error 0 -o exact.npz
"$tubal" expand exact.npz -o again.tif
cmp stack.tif again.tif
"$tubal" denoise stack.tif -o clean.nii
prints "^voxels: 0.5 x 0.5 x 2 mm" "$tubal" info clean.nii
refuses "do not go with --rank" "$tubal" compress stack.tif --error 0.1 --rank 2 -o never.npz

printf '\0\0\0\30ftypisom' >fake.mp4
refuses "Install that" env PATH=/nowhere "$tubal" info fake.mp4
command -v ffmpeg >/dev/null || exit 0
refuses "^tubal: fake.mp4: is cut short" "$tubal" info fake.mp4
# shellcheck disable=SC2016 # a name that a shell would run
video='-y $(touch run); a:b.mkv'
ffmpeg -v error -loop 1 -i clean.png -frames:v 4 -c:v ffv1 "file:$video"
prints 'a:b.mkv: 4 frames of 48 x 64$' "$tubal" compress --error 0 -o video.npz -- "$video"
"$tubal" expand video.npz -o frames
cmp frames/frame-00003.png clean.png
ffmpeg -v error -f lavfi -i testsrc=32x24:d=0.1 -vf format=gray16le,gblur -c:v ffv1 deep.mkv
"$tubal" compress deep.mkv --error 0 -o deep.npz
"$tubal" expand deep.npz -o deep
cmp <(ffmpeg -v error -i deep.mkv -f rawvideo -) <(ffmpeg -v error -i deep/frame-%05d.png -pix_fmt gray16le -f rawvideo -)
[[ ! -e run ]] || fail "a file's name was run"
