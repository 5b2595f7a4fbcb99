add_executable(benchmark benchmark.cpp algebra_jobs.cpp learning_jobs.cpp machine_jobs.cpp)
target_link_libraries(benchmark PRIVATE tubal::io)

if(TARGET tubal::mpi)
  add_executable(ranks ranks.cpp)
  target_link_libraries(ranks PRIVATE tubal::zlib tubal::mpi)
endif()
