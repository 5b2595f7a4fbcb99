add_library(jobs OBJECT case.cpp algebra_jobs.cpp learning_jobs.cpp machine_jobs.cpp
            toolkit_jobs.cpp)
target_link_libraries(jobs PUBLIC ${tubal_with_files})
target_include_directories(jobs PRIVATE .)

add_executable(benchmark benchmark.cpp)
target_link_libraries(benchmark PRIVATE jobs)

if(NOT TUBAL_HEADER_ONLY)
  add_executable(cores cores.cpp)
  target_link_libraries(cores PRIVATE jobs)
endif()

add_library(small_program OBJECT EXCLUDE_FROM_ALL small_program.cpp) # for the linter to see
target_link_libraries(small_program PRIVATE ${tubal_library})

find_package(OpenMP QUIET COMPONENTS CXX)
add_executable(eigen_kernels EXCLUDE_FROM_ALL eigen_kernels.cpp)
target_link_libraries(eigen_kernels PRIVATE tubal::tubal $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
target_compile_options(eigen_kernels PRIVATE -march=native)

if(TARGET tubal::mpi)
  add_executable(ranks ranks.cpp)
  target_link_libraries(ranks PRIVATE ${tubal_library} tubal::zlib tubal::mpi)
endif()
