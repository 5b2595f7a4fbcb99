#!/usr/bin/env bash
# The README's program, built by an outside project, prints what the README says.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

block cpp 1 "$root/README.md" >main.cpp
cmp main.cpp "$root/examples/first.cpp"
ln -s "$root" tubal
{
  echo 'cmake_minimum_required(VERSION 4.4)'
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

grep -A6 'build .*library.cpp.o:' out/build.ninja | grep -q -- -O2 || fail "the library is not optimised"

# A library that links the headers can be exported.
echo 'add_library(mine INTERFACE)
target_link_libraries(mine INTERFACE tubal::tubal)
install(TARGETS mine EXPORT mine)
install(EXPORT mine DESTINATION cmake)' >>CMakeLists.txt
cmake -S . -B out >/dev/null
cmake --install out --prefix installed >/dev/null
grep -q 'tubal::tubal' installed/cmake/mine.cmake || fail "the export does not name tubal::tubal"

# An installed copy can be found in a project, and again in its folders.
cmake -S "$root" -B plain -G Ninja -DTUBAL_PARTS= >/dev/null
cmake --install plain --prefix installed >/dev/null
mkdir -p twice/inner twice/earlier
echo 'find_package(tubal REQUIRED)' >twice/earlier/CMakeLists.txt
echo 'find_package(tubal REQUIRED COMPONENTS png)
add_executable(tubal ../../main.cpp)
target_link_libraries(tubal PRIVATE tubal::png)
find_package(tubal REQUIRED)' >twice/inner/CMakeLists.txt
echo 'cmake_minimum_required(VERSION 4.4)
project(twice CXX)
add_subdirectory(earlier)
find_package(tubal REQUIRED)
add_subdirectory(inner)' >twice/CMakeLists.txt
cmake -S twice -B twice/out -G Ninja -DCMAKE_PREFIX_PATH="$PWD/installed" >/dev/null
grep -q 'eigen3' twice/out/build.ninja || fail "the inner target lacks Eigen"
