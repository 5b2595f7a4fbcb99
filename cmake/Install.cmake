# What `cmake --install` copies, and the packages. An installed copy may be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_DATADIR}/cmake/tubal)
configure_package_config_file(cmake/tubalConfig.cmake.in tubalConfig.cmake
  INSTALL_DESTINATION ${config_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_DATADIR
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(tubalConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
file(RELATIVE_PATH include_from_pc ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig
                                   ${CMAKE_INSTALL_FULL_INCLUDEDIR})
find_path(tubal_nifti_include nifti2_io.h PATH_SUFFIXES nifti)
if(NOT tubal_nifti_include) # where Debian's package would put it
  set(tubal_nifti_folder /usr/include/nifti)
else()
  set(tubal_nifti_folder ${tubal_nifti_include})
endif()
configure_file(cmake/tubal.pc.in tubal.pc @ONLY)
configure_file(cmake/tubal-io.pc.in tubal-io.pc @ONLY)

install(DIRECTORY include/tubal TYPE INCLUDE)
install(DIRECTORY src DESTINATION ${CMAKE_INSTALL_DATADIR}/tubal)
install(FILES cmake/Targets.cmake ${PROJECT_BINARY_DIR}/tubalConfig.cmake
              ${PROJECT_BINARY_DIR}/tubalConfigVersion.cmake DESTINATION ${config_folder})
install(FILES ${PROJECT_BINARY_DIR}/tubal.pc ${PROJECT_BINARY_DIR}/tubal-io.pc
        DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
install(FILES README.md CHANGELOG.md CITATION.cff LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
if(TARGET command)
  install(TARGETS command)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The tubal authors")
set(CPACK_PACKAGE_DESCRIPTION "Headers for C++23, and the tubal command. The command links FFTW,
and so is under the GPL, version 2 or later. The headers are under the MIT licence.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libeigen3-dev (>= 3.4), libfftw3-dev, pkg-config")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "zlib1g-dev, libzip-dev, libmatio-dev, libpng-dev, libjpeg-dev, libexif-dev, libutf8proc-dev, libtiff-dev, libgif-dev, libnifti2-dev")
include(CPack)
