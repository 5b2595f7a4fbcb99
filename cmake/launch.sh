# shellcheck shell=bash
# What the run scripts share: installing packages, and building one target in build/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_packages=(ninja-build pkg-config libeigen3-dev libfftw3-dev zlib1g-dev
  libpng-dev libjpeg-dev libexif-dev libutf8proc-dev libzip-dev libmatio-dev libcli11-dev
  libtiff-dev libgif-dev libnifti2-dev)

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

# need PACKAGE...: installs those of these Debian packages that are missing.
need() {
  local package missing=() as_root=()
  needed+=("$@")
  command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || return 0
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "Please have root run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 || say "Going on with the package lists as they are."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null </dev/null ||
    fail "Could not install: ${missing[*]}"
}

# Sets $clang to CMake's options for Clang, on the standard library of g++.
# shellcheck disable=SC2034
need_clang() {
  need clang-22 libomp-22-dev libclang-rt-22-dev
  clang=("-DCMAKE_CXX_COMPILER=clang++-22;--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")")
}

need_mpi() { need libopenmpi-dev openmpi-bin; }

# configure PART[-VARIANT] [OPTION...]: sets $build to a build folder of examples, tests or benchmarks.
configure() {
  local log
  build=$root/build/$1
  need "${build_packages[@]}"
  mkdir -p "$build"
  # A build folder that came along with a moved clone still points to the old place.
  grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$build/CMakeCache.txt" ||
    rm -rf "$build/CMakeCache.txt" "$build/build.ninja"
  # It is also out of date if a package has come since.
  [[ ! -e $build/build.ninja || /var/lib/dpkg/status -nt $build/build.ninja ]] || return 0
  # shellcheck disable=SC2086 # several options in one variable
  log=$(cmake -S "$root" -B "$build" -G Ninja -DTUBAL_PARTS="${1%%-*}" "${@:2}" ${TUBAL_CMAKE_OPTIONS:-} 2>&1) ||
    fail "$log
Install GCC 16, CMake 4.4, and your system's equivalents of these Debian packages: ${needed[*]}"
}

# build PART TARGET [OPTION...]: silent if there is nothing to do.
build() {
  configure "$1" "${@:3}"
  ninja -C "$build" -n "$2" 2>&1 | grep -q '^ninja: no work' ||
    ninja -C "$build" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}" "$2" >&2
}

# on_ranks N COMMAND...: runs N single-threaded copies on this machine, however many cores it has.
on_ranks() {
  OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
    OMPI_MCA_btl=^tcp,openib mpirun -n "$@"
}

# python_with PACKAGE...: sets $python to an interpreter in build/ that has current releases of
# these. Debian's are too old to be a fair baseline.
python_with() {
  local conda folder
  folder=$root/build/python-$(cksum <<<"$*" | cut -d' ' -f1)
  python=$folder/bin/python
  [[ ! -e $folder/.complete ]] || return 0
  say "Installing $* in $folder"
  rm -rf "$folder"
  if conda=$(type -P micromamba || type -P mamba || type -P conda); then
    "$conda" create -y -q -p "$folder" --override-channels -c conda-forge python "$@" >&2 || return
  else
    need python3-venv python3-dev
    python3 -m venv "$folder" && "$python" -m pip install -q "$@" >&2 || return
  fi
  touch "$folder/.complete"
}

scientific_packages=(numpy scipy scikit-learn scikit-image threadpoolctl pillow tifffile imagecodecs nibabel)

# Sets $python to the user's $PYTHON, or else to one with what the comparisons need.
scientific_python() {
  python=${PYTHON:-}
  [[ -n $python ]] || python_with "${scientific_packages[@]}"
}

# The same, with the tools that build, test, lint and package the Python module too.
developer_python() {
  python=${PYTHON:-}
  [[ -n $python ]] || python_with "${scientific_packages[@]}" nanobind scikit-build-core pytest \
    pip wheel auditwheel patchelf ruff mypy
}
