find_package(CLI11 REQUIRED)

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
