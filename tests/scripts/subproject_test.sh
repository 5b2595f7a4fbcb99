#!/usr/bin/env bash
# The README's program, built by an outside project, prints what the README says.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

block cpp 1 "$root/README.md" >main.cpp
cmp main.cpp "$root/examples/first.cpp"
ln -s "$root" tubal
{
  echo 'cmake_minimum_required(VERSION 3.21)'
  echo 'project(app CXX)'
  echo 'add_executable(app main.cpp)'
  block cmake 1 "$root/README.md"
} >CMakeLists.txt
cmake -S . -B out -G Ninja >/dev/null
cmake --build out
diff <(block text 1 "$root/README.md") <(out/app)
! grep -E -- '-march|-Wall|-DEIGEN' out/build.ninja || fail "our own flags reached the user"
! grep -iE '^(mpi_|tubal_(zlib|npz|mat|png|jpeg|parts)|catch2)' out/CMakeCache.txt ||
  fail "the subproject looked for more than the core needs"
