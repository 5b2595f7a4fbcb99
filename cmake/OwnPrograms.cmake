# The command, examples, benchmarks and tests. None of their settings reaches a user's targets.

set(TUBAL_PARTS command CACHE STRING "Any of command, examples, benchmarks, tests and fuzz")
option(TUBAL_CORE_ONLY "Test without the file formats, MPI, the examples and the command" OFF)
option(TUBAL_NATIVE "Use every instruction of this processor" ON)
option(TUBAL_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

if(TUBAL_PARTS AND NOT TUBAL_CORE_ONLY)
  tubal_find(io)
  if(tubal_missing)
    message(FATAL_ERROR "The programs need ${tubal_missing}. "
                        "To install only the library, give -DTUBAL_PARTS=")
  endif()
  tubal_find(mpi) # which they use where it is found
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

if("tests" IN_LIST TUBAL_PARTS AND NOT TUBAL_CORE_ONLY)
  list(APPEND TUBAL_PARTS examples) # the tests run them
endif()
if("examples" IN_LIST TUBAL_PARTS OR "command" IN_LIST TUBAL_PARTS)
  add_subdirectory(cli)
endif()
enable_testing()
foreach(part examples benchmarks tests tests/fuzz)
  get_filename_component(name ${part} NAME)
  if(name IN_LIST TUBAL_PARTS)
    add_subdirectory(${part})
  endif()
endforeach()
