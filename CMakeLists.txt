cmake_minimum_required(VERSION 4.4)
project(tubal VERSION 0.1.0 DESCRIPTION "Tubal tensor algebra" LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  # A target of our own, so that warnings from its headers show.
  add_library(tubal INTERFACE)
  add_library(tubal::tubal ALIAS tubal)
  target_include_directories(tubal INTERFACE ${PROJECT_SOURCE_DIR}/include)
elseif(NOT TARGET tubal::tubal)
  # Imported, as from an installed copy, so that the parent can export targets that link it.
  add_library(tubal::tubal INTERFACE IMPORTED GLOBAL)
  target_include_directories(tubal::tubal INTERFACE ${PROJECT_SOURCE_DIR}/include)
endif()

set(tubal_scope GLOBAL)
set(tubal_sources ${PROJECT_SOURCE_DIR}/src)
include(cmake/Targets.cmake)
tubal_find(core compiled ${TUBAL_COMPONENTS})
if(tubal_missing)
  message(FATAL_ERROR "tubal needs ${tubal_missing}")
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/OwnPrograms.cmake)
  include(cmake/Install.cmake)
endif()
