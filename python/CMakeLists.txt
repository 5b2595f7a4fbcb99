# The extension module. pip starts here; in the project's own build this is the part `python`.

if(SKBUILD)
  cmake_minimum_required(VERSION 4.4)
  project(tubal_python VERSION ${SKBUILD_PROJECT_VERSION} LANGUAGES CXX)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(TUBAL_COMPONENTS npz)
  add_subdirectory(.. library)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy
  OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.12 CONFIG REQUIRED)

# Only the project's own code meets its warnings and its linter.
block()
  set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
  set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
  nanobind_add_module(_tubal STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN tubal
    src/module.cpp src/algebra.cpp src/factorisations.cpp src/restoration.cpp src/learning.cpp
    src/files.cpp)
endblock()
set_target_properties(_tubal PROPERTIES EXPORT_COMPILE_COMMANDS ON)
target_compile_options(_tubal PRIVATE ${warnings})
target_compile_definitions(_tubal PRIVATE TUBAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(_tubal PRIVATE tubal::compiled tubal::npz Python::NumPy)
# Python may have loaded an older libstdc++ already, so the module has its own, and hides it.
# libgcc stays shared, since the C library unwinds threads with that one.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(_tubal PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
endif()

if(SKBUILD)
  install(TARGETS _tubal LIBRARY DESTINATION tubal)
else() # a package that the tests and the benchmarks import from the build folder
  set_target_properties(_tubal PROPERTIES LIBRARY_OUTPUT_DIRECTORY tubal)
  file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tubal/*.py)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tubal/estimators)
  foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
  endforeach()
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  set_tests_properties(python PROPERTIES ENVIRONMENT
    "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};TUBAL_COMMAND=${PROJECT_BINARY_DIR}/cli/tubal")
endif()
