#!/usr/bin/env bash
# Installs the Python package in fresh environments: from the wheel, and with `git` from a URL too.
set -euo pipefail
folder=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=tests/scripts/common.sh
source "$folder/../scripts/common.sh" "$folder/../.." ""
need git dataset-fashion-mnist
developer_python

# installed NAME SOURCE: in an environment that has NumPy and the tools, but no tubal.
installed() {
  "$python" -m venv --system-site-packages --without-pip "$1"
  CXX=${CXX:-g++} "$1/bin/python" -m pip install -q --no-index --no-build-isolation "$2"
  prints '^8484$' "$1/bin/python" "$folder/classify.py" /usr/share/datasets/fashion-mnist
}

"$root/python/package"
installed wheel "$root"/build/python-package/tubal-*manylinux*.whl
! ldd wheel/lib/*/site-packages/tubal/_tubal*.so | grep -E 'fftw|libzip|stdc' | grep -v tubal.libs ||
  fail "the wheel needs libraries from outside"
prints '^8484$' env TUBAL_INSTRUCTIONS=baseline wheel/bin/python "$folder/classify.py" /usr/share/datasets/fashion-mnist
[[ ${1:-} != git ]] || installed url "git+file://$root"
say "The Python package works."
