find_package(CLI11 REQUIRED)

foreach(name first deblur cur multiview)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${tubal_library})
endforeach()

foreach(name mnist cbcl clustering complete background brain)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${tubal_with_files} CLI11::CLI11)
endforeach()

if(TARGET tubal::mpi)
  add_executable(sharded sharded.cpp)
  target_link_libraries(sharded PRIVATE ${tubal_with_files} tubal::mpi CLI11::CLI11)
endif()
