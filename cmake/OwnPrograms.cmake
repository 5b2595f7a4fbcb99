# Settings for the examples, benchmarks and tests. None of them reaches a user's targets.

set(TUBAL_PARTS "examples;benchmarks;tests" CACHE STRING "The folders of programs to build")
option(TUBAL_NATIVE "Use every instruction of this processor" ON)
option(TUBAL_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

if(TUBAL_PARTS AND tubal_missing_modules)
  message(FATAL_ERROR "The programs need these pkg-config modules: ${tubal_missing_modules}. "
                      "To install only the library, give -DTUBAL_PARTS=")
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# One set of flags for all: Eigen objects must not pass between files built for different processors.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native tubal_has_march_native)
if(TUBAL_NATIVE AND tubal_has_march_native)
  add_compile_options(-march=native)
endif()
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${TUBAL_WARNINGS_AS_ERRORS}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # False alarms inside the AVX-512 headers: GCC bug 105593.
  add_compile_options(-Wno-maybe-uninitialized -Wno-uninitialized)
endif()

# Compiled together, files share the templates that they instantiate, in half the time.
# The last arguments are files to compile alone.
function(tubal_unity_build target batch_size)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${batch_size})
  endif()
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
