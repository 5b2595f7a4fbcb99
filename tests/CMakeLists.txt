find_package(Catch2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/fuzz/[^/]*$")
add_executable(tests ${sources})
target_include_directories(tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tests PRIVATE tubal::io Catch2::Catch2)
target_compile_options(tests PRIVATE $<$<CONFIG:Release>:-O2>)

target_compile_definitions(tests PRIVATE TUBAL_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
tubal_unity_build(tests 10 support/main.cpp)

include(Catch)
catch_discover_tests(tests)

file(GLOB scripts CONFIGURE_DEPENDS scripts/*_test.sh)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name} COMMAND bash ${script} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER} SKIP_RETURN_CODE 77)
endforeach()
