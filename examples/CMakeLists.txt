find_package(CLI11 REQUIRED)

# Not a glob, whose check would make examples/run print Ninja's lines before every command.
add_executable(command cli/classify.cpp cli/cluster.cpp cli/compress.cpp cli/files.cpp cli/fit.cpp
  cli/info.cpp cli/main.cpp cli/masks.cpp cli/pictures.cpp cli/process.cpp cli/restore.cpp
  cli/update.cpp cli/video_files.cpp)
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
