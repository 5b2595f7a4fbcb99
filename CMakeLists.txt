cmake_minimum_required(VERSION 3.21)
project(tubal VERSION 0.1.0 DESCRIPTION "Tubal tensor algebra" LANGUAGES CXX)

# No version request accepts both Eigen 3.4 and Eigen 5.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "tubal needs Eigen 3.4 or later, but found ${Eigen3_VERSION}")
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(tubal_fftw REQUIRED IMPORTED_TARGET GLOBAL fftw3 fftw3f)
find_package(OpenMP QUIET COMPONENTS CXX)

add_library(tubal INTERFACE)
add_library(tubal::tubal ALIAS tubal)
target_include_directories(tubal INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(tubal INTERFACE cxx_std_20)
target_link_libraries(tubal INTERFACE Eigen3::Eigen PkgConfig::tubal_fftw
                                      $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)

include(cmake/Formats.cmake)

set(MPI_CXX_SKIP_MPICXX ON) # the C++ bindings, which MPI 3 removed
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND)
  add_library(tubal::mpi INTERFACE IMPORTED GLOBAL)
  target_link_libraries(tubal::mpi INTERFACE tubal::tubal MPI::MPI_CXX)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/OwnPrograms.cmake)
  enable_testing()
  if("tests" IN_LIST TUBAL_PARTS)
    list(APPEND TUBAL_PARTS examples) # the tests run them
  endif()
  foreach(part examples benchmarks tests)
    if(part IN_LIST TUBAL_PARTS)
      add_subdirectory(${part})
    endif()
  endforeach()
  if("fuzz" IN_LIST TUBAL_PARTS)
    add_subdirectory(tests/fuzz)
  endif()
endif()
