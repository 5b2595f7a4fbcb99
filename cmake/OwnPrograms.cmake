# The command, examples, benchmarks and tests. None of their settings reaches a user's targets.

set(TUBAL_PARTS command CACHE STRING "Any of command, examples, benchmarks, python, tests and fuzz")
option(TUBAL_CORE_ONLY "Test without the file formats, MPI, the examples and the command" OFF)
option(TUBAL_HEADER_ONLY "Build the programs without tubal::compiled" OFF)
option(TUBAL_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

if(TUBAL_PARTS AND NOT TUBAL_CORE_ONLY)
  tubal_find(compiled_io)
  if(tubal_missing)
    message(FATAL_ERROR "The programs need ${tubal_missing}. "
                        "To install only the library, give -DTUBAL_PARTS=")
  endif()
  tubal_find(mpi) # which they use where it is found
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG") # the loops that matter are vectorised by hand
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(warnings -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${TUBAL_WARNINGS_AS_ERRORS}>:-Werror>)
add_compile_options(${warnings})
foreach(target tubal_compiled tubal_compiled_io)
  if(TARGET ${target})
    target_compile_options(${target} PRIVATE ${warnings})
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF EXPORT_COMPILE_COMMANDS ON)
  endif()
endforeach()

# What every program links, and what those that read files do.
if(TUBAL_HEADER_ONLY)
  set(tubal_library tubal::tubal)
  set(tubal_with_files tubal::io)
else()
  set(tubal_library tubal::compiled)
  set(tubal_with_files tubal::compiled_io)
endif()

# Compiled together, files share the templates that they instantiate, in half the time.
# The last arguments are files to compile alone.
function(tubal_unity_build target batch_size)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${batch_size})
  endif()
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

if(("tests" IN_LIST TUBAL_PARTS AND NOT TUBAL_CORE_ONLY) OR "benchmarks" IN_LIST TUBAL_PARTS)
  list(APPEND TUBAL_PARTS examples) # both run them
endif()
if("examples" IN_LIST TUBAL_PARTS OR "command" IN_LIST TUBAL_PARTS)
  add_subdirectory(cli)
endif()
enable_testing()
foreach(part examples benchmarks python tests tests/fuzz)
  cmake_path(GET part FILENAME name)
  if(name IN_LIST TUBAL_PARTS)
    add_subdirectory(${part})
  endif()
endforeach()
