#!/usr/bin/env bash
# Every C++ snippet and command line of the manual runs, and prints what the manual says.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

ln -s /usr/share/datasets/fashion-mnist .
[[ -d fashion-mnist ]] || exit 77
python3 "$root/tests/docs/snippets.py" "$root/README.md" "$root"/docs/*.md
read -ra flags < <(pkg-config --cflags --libs eigen3 fftw3 fftw3f zlib libzip matio libpng libjpeg libexif libutf8proc libtiff-4)
flags+=(-isystem /usr/include/nifti -lgif -lnifti2 -std=c++23 -DTUBAL_COMPILED -pthread "-I$root/include" "-I$root/tests/docs")
"$CXX" -c "$root/tests/docs/given.cpp" "${flags[@]}" -w &
"$CXX" -c snippets.cpp "${flags[@]}" -w
wait $!
"$CXX" given.o snippets.o "$build/libtubal.a" -o snippets "${flags[@]}"
./snippets | diff expected.txt -
PATH=$build/cli:$PATH bash -ex commands.sh >/dev/null
