#!/usr/bin/env bash
# The README's program, built by an outside project, prints what the README says.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

first_block() { awk -v fence="\`\`\`$1" '$0 == fence { on = 1; next } on && /^```/ { exit } on' "$root/README.md"; }

first_block cpp >main.cpp
cmp main.cpp "$root/examples/first.cpp"
ln -s "$root" tubal
{
  echo 'cmake_minimum_required(VERSION 3.21)'
  echo 'project(app CXX)'
  echo 'add_executable(app main.cpp)'
  first_block cmake
} >CMakeLists.txt
cmake -S . -B out -G Ninja >/dev/null
cmake --build out
diff <(first_block text) <(out/app)
! grep -E -- '-march|-Wall|-DEIGEN' out/build.ninja || fail "our own flags reached the user"
