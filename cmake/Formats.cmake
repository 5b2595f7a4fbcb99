# A target for each file format whose library is found, and tubal::io if all are.

set(tubal_missing_modules "")
function(tubal_format name)
  pkg_check_modules(tubal_${name} QUIET IMPORTED_TARGET GLOBAL ${ARGN})
  if(tubal_${name}_FOUND)
    add_library(tubal::${name} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(tubal::${name} INTERFACE tubal::tubal PkgConfig::tubal_${name})
  else()
    set(tubal_missing_modules ${tubal_missing_modules} ${ARGN} PARENT_SCOPE)
  endif()
endfunction()

tubal_format(zlib zlib) # IDX and .npy
tubal_format(npz libzip zlib)
tubal_format(mat matio zlib)
tubal_format(png libpng)
tubal_format(jpeg libjpeg)

if(NOT tubal_missing_modules)
  find_package(Threads REQUIRED)
  add_library(tubal::io INTERFACE IMPORTED GLOBAL)
  target_link_libraries(tubal::io INTERFACE tubal::npz tubal::mat tubal::png tubal::jpeg Threads::Threads)
endif()
