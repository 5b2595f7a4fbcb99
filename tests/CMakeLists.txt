find_package(Catch2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(docs|fuzz|host|matrix|mpi|packaging|support)/[^/]*$")
if(TUBAL_CORE_ONLY)
  list(FILTER sources EXCLUDE REGEX "/tests/io/[^/]*$")
endif()

add_library(test_support STATIC support/inputs.cpp support/oracles.cpp support/pictures.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC ${tubal_library} Catch2::Catch2)
# For the __COUNTER__ in Catch2's macros.
target_compile_options(test_support PUBLIC $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>)
tubal_unity_build(test_support 3)

add_executable(tests ${sources} support/main.cpp)
target_link_libraries(tests PRIVATE test_support $<TARGET_NAME_IF_EXISTS:${tubal_with_files}>)
target_compile_definitions(tests PRIVATE TUBAL_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
tubal_unity_build(tests 10 support/main.cpp)

if(TARGET tubal::mpi)
  add_executable(mpi_tests mpi/ranks_test.cpp)
  target_link_libraries(mpi_tests PRIVATE test_support tubal::mpi)
  target_compile_options(mpi_tests PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

# The threads and the kernels, for a short run under a sanitizer.
file(GLOB kernel_sources CONFIGURE_DEPENDS core/*.cpp kernel/*.cpp)
add_executable(kernel_tests EXCLUDE_FROM_ALL ${kernel_sources} support/main.cpp)
target_link_libraries(kernel_tests PRIVATE test_support)
tubal_unity_build(kernel_tests 0 support/main.cpp)

include(Catch)
catch_discover_tests(tests)
if(TUBAL_CORE_ONLY)
  return()
endif()

# This one is always header-only.
add_executable(host host/host.cpp)
find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(host PRIVATE tubal::zlib OpenMP::OpenMP_CXX)
target_compile_definitions(host PRIVATE EIGEN_DEFAULT_TO_ROW_MAJOR)
add_executable(command_inputs host/command_inputs.cpp)
target_link_libraries(command_inputs PRIVATE ${tubal_with_files})
set_property(TARGET host command_inputs APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

# The examples of the HTML reference. That of MPI runs as a single rank, with no launcher.
add_executable(reference_examples docs/examples.cpp)
target_link_libraries(reference_examples PRIVATE ${tubal_with_files} $<TARGET_NAME_IF_EXISTS:tubal::mpi>)
target_compile_definitions(reference_examples PRIVATE $<$<TARGET_EXISTS:tubal::mpi>:WITH_MPI>)
target_compile_options(reference_examples PRIVATE $<$<CONFIG:Release>:-O0>)
add_test(NAME reference_examples COMMAND reference_examples)
set_tests_properties(reference_examples PROPERTIES
                     ENVIRONMENT "OMPI_MCA_ess_singleton_isolated=1;OMPI_MCA_btl=^tcp,openib")

add_executable(large EXCLUDE_FROM_ALL matrix/large.cpp)
target_link_libraries(large PRIVATE ${tubal_library})

# Other scripts build these. Here they are only for the linter to see.
add_library(outside OBJECT EXCLUDE_FROM_ALL docs/given.cpp host/two_builds.cpp packaging/classify.cpp)
target_link_libraries(outside PRIVATE ${tubal_with_files})

file(GLOB scripts CONFIGURE_DEPENDS scripts/*_test.sh)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name} COMMAND bash ${script} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER} SKIP_RETURN_CODE 77)
endforeach()
