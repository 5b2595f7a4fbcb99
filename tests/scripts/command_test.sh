#!/usr/bin/env bash
# The tubal command, on images that are bright on the left or on the right.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

tubal=$build/cli/tubal
mkdir -p 'my data/=left' 'my data/à, "droite"'
for n in 1 2 3 4 10; do
  echo "P2 2 3 255 200 $n 210 0 220 5" >"my data/=left/$n.pgm"
  echo "P2 2 3 255 $n 200 0 210 5 220" >"my data/à, \"droite\"/$n.pgm"
done
touch 'my data/.DS_Store'

for method in auto local nearest residual; do
  prints "10 images of 3 x 2; skipped 1 file" "$tubal" fit 'my data' -o model.npz --method $method --transform fft
  prints "^accuracy 100.00% \(10 of 10\)" "$tubal" evaluate model.npz 'my data'
  "$tubal" basis model.npz -o basis.png
  "$tubal" reconstruct model.npz 'my data' -o pairs.png
  is_png basis.png
  is_png pairs.png
done
"$tubal" predict model.npz 'my data' -o out.csv
diff <(sed -n '1p;6,7p' out.csv) - <<'END'
sample,label
'=left/10.pgm,'=left
"à, ""droite""/1.pgm","à, ""droite"""
END
prints "^accuracy 100.00%" "$tubal" evaluate model.npz 'my data' --labels out.csv
[[ $("$tubal" predict model.npz 'my data/=left/3.pgm' 2>/dev/null) == "sample,label
3.pgm,'=left" ]]
prints "^my data/=left/4.pgm,'=left" "$tubal" predict model.npz 'my data/=left/'{3,4}.pgm
prints '^2 labels: =left, \[à, "droite"\]$' "$tubal" info model.npz

prints "^Chose standardised with mirror images, under ridge with a penalty of 0.5; estimated accuracy" \
  "$tubal" fit 'my data' -o auto.npz --representation standardised --rule ridge --mirror --penalty 0.5
prints "^Chose pixels, .*estimated accuracy 100.00%" "$tubal" fit 'my data' -o auto.npz
"$tubal" predict auto.npz 'my data' --runners-up 3 -o likely.csv
prints "^sample,label,confidence,label_2,confidence_2$" cat likely.csv
prints "^'=left/1.pgm,'=left,0.9[0-9]{3},\"à, \"\"droite\"\"\",0.0[0-9]{3}$" cat likely.csv
"$tubal" features auto.npz 'my data' -o features.npy
prints "^array: 10 x 3 float64" "$tubal" info features.npy

cp -r 'my data' more && mv more/=left 'more/<b>&'
"$tubal" validate more --confusion confusion.csv --picture confusion.svg -o scores.txt
[[ $(head -2 scores.txt) == "accuracy 100.00% (10 of 10)
95% interval 72.25% to 100.00%, from 5 folds" ]] || fail "$(<scores.txt)"
prints '^<b>&,5,0$' cat confusion.csv
prints '>&#60;b&#62;&#38;<' cat confusion.svg
prints "from 4 folds" "$tubal" validate more --method nearest --group-pattern '(\d)\d*\.pgm' --picture confusion.png
is_png confusion.png
"$tubal" update auto.npz more
prints "^3 labels" "$tubal" info auto.npz

# Red and green of one brightness.
mkdir -p hues/{red,green}
for n in 1 2 3; do
  echo "P3 1 1 255 200 $((50 + n)) 0" >hues/red/$n.ppm
  echo "P3 1 1 255 3 $((150 + n)) 0" >hues/green/$n.ppm
done
prints "in colour" "$tubal" fit hues -o hues.npz
prints "^accuracy 100.00%" "$tubal" evaluate hues.npz hues
prints "1 x 1$" "$tubal" fit hues -o hues.npz --grey

"$tubal" fit 'my data' -o pca.npz --method projection --coefficients 3
"$tubal" features pca.npz 'my data' -o features.mat
prints "^features: 10 x 3 float64" "$tubal" info features.mat

prints "NMI 1.000 and accuracy 100.00%" "$tubal" cluster 'my data' --clusters 2 --sheets sheets
"$tubal" cluster 'my data' --clusters 2 --method two-sided --rank 2 --second-rank 1 -o groups.mat
prints "^labels: 10 x 1 int32" "$tubal" info groups.mat
is_png sheets/cluster-1.png
prints "^Proposed 2 clusters" "$tubal" cluster 'my data'

"$tubal" compress 'my data' -o cube.npz --energy 1 --picture cube.png
"$tubal" expand cube.npz -o frames
"$tubal" expand cube.npz -o cube.npy
prints "^array: 10 x 3 x 2 float32" "$tubal" info cube.npy
diff <("$tubal" predict model.npz frames | grep -c "'=left$") - <<<5

# Each error is one line, and loses nothing.
cp model.npz before.npz
one_line() {
  refuses "$@"
  [[ $("${@:2}" 2>&1 | wc -l) == 1 ]] || fail "more than one line from ${*:2}"
  cmp model.npz before.npz
}
head -c 500 model.npz >cut.npz
one_line "^tubal: cut.npz: .*cut short" "$tubal" predict cut.npz 'my data'
one_line "^tubal: pca.npz: .*not a classifier" "$tubal" predict pca.npz 'my data'
one_line "^tubal: out.csv: holds no image, and no table of numbers" "$tubal" fit out.csv -o model.npz
one_line "has no label" "$tubal" fit frames -o model.npz
one_line "^tubal: the rank is 9, but must be from 1 to 3" "$tubal" fit 'my data' -o model.npz --method nearest -k 9
one_line "model.npz is an input" "$tubal" predict model.npz 'my data' -o model.npz
one_line "needs --clusters" "$tubal" cluster 'my data' --method two-sided
one_line "gives no probabilities" "$tubal" predict model.npz 'my data' --confidence
one_line "--mirror does not apply" "$tubal" fit 'my data' -o model.npz --method local --no-mirror
one_line "should end in .csv" "$tubal" features model.npz 'my data' -o features.png
one_line "no names for a pattern" "$tubal" fit cube.npy -o model.npz --pattern '(.)'
one_line "would hold text" "$tubal" predict model.npz frames -o out.npy
one_line "holds a compressed video" "$tubal" reconstruct cube.npz frames -o out.png
mkdir wrap && cp -r 'my data' wrap
one_line "has only the label my data" "$tubal" fit wrap -o model.npz
one_line "has the size 3 x 2, but" "$tubal" compress cube.npy --size 2x2 -o model.npz
touch frames/frame-00010.png
one_line "holds a longer video" "$tubal" expand cube.npz -o frames
status_of() { "$@" 2>/dev/null && echo 0 || echo $?; }
[[ $(status_of "$tubal" fit 'my data' -o model.npz --rank 3)$(status_of "$tubal" fit out.csv -o model.npz) == 21 ]]

# A model that resized its images does so again, and names the labels that it does not know.
mkdir -p large/other
echo "P2 4 3 255 9 9 0 0 9 9 0 0 9 9 0 0" >large/other/1.pgm
"$tubal" fit 'my data' -o resizing.npz --other-size resize
prints "does not know 1 label: other" "$tubal" evaluate resizing.npz large

# A table's labels are never guessed at.
mkdir named
for n in 1 2 3 4; do cp "my data/=left/$n.pgm" named/img_$n.pgm; done
printf 'id,y,label\nimg_4,7,b\nimg_1,8,a\nimg_2,9,a\nimg_3,6,b\n' >table.csv
prints "2 labels: a, b" "$tubal" info named --labels table.csv
sed -i s/img_3/img3/ table.csv
one_line "exactly one row for img_3" "$tubal" info named --labels table.csv
sed -i s/label/class/ table.csv
one_line "several columns that could be" "$tubal" info named --labels table.csv
with_small_disk() (ulimit -f 1 && "$@")
one_line "model.npz: cannot be written" with_small_disk "$tubal" fit 'my data' -o model.npz
