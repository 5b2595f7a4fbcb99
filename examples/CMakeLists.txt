find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(command ${sources})
target_link_libraries(command PRIVATE tubal::io CLI11::CLI11)
target_compile_definitions(command PRIVATE TUBAL_VERSION="${PROJECT_VERSION}")
set_target_properties(command PROPERTIES OUTPUT_NAME tubal)
tubal_unity_build(command 16 cli/main.cpp cli/files.cpp)

if(NOT "examples" IN_LIST TUBAL_PARTS)
  return()
endif()

add_executable(first first.cpp)
target_link_libraries(first PRIVATE tubal::tubal)

foreach(name mnist cbcl clustering complete background)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE tubal::io CLI11::CLI11)
endforeach()

if(TARGET tubal::mpi)
  add_executable(sharded sharded.cpp)
  target_link_libraries(sharded PRIVATE tubal::io tubal::mpi CLI11::CLI11)
endif()
