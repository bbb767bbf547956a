# What other projects see of cellc: the target cellc::cellc, the installed tree, and the Debian package.

if(NOT PROJECT_IS_TOP_LEVEL)
  target_include_directories(cellc INTERFACE "${PROJECT_SOURCE_DIR}/include")
  target_compile_definitions(cellc INTERFACE CELLC_PACKAGE_RULES="${PROJECT_SOURCE_DIR}/rules")
  set_target_properties(cellc_command PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/cellc")
set(header_dir "${CMAKE_INSTALL_INCLUDEDIR}/cellc")

install(TARGETS cellc_command)
install(DIRECTORY rules/ DESTINATION "${CELLC_RULES_DIR}")
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

install(TARGETS cellc EXPORT cellc_targets)
install(DIRECTORY include/ runtime compiler DESTINATION "${header_dir}"
        FILES_MATCHING PATTERN "*.hpp" PATTERN driver EXCLUDE)
install(EXPORT cellc_targets NAMESPACE cellc:: FILE cellc-targets.cmake DESTINATION "${package_dir}")
configure_package_config_file(cmake/cellc-config.cmake.in package/cellc-config.cmake
                              INSTALL_DESTINATION "${package_dir}" PATH_VARS CELLC_RULES_DIR)
write_basic_package_version_file(package/cellc-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/Dependencies.cmake "${PROJECT_BINARY_DIR}/package/cellc-config.cmake"
              "${PROJECT_BINARY_DIR}/package/cellc-config-version.cmake"
        DESTINATION "${package_dir}")

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The cellc project")
set(CPACK_PACKAGE_DESCRIPTION
"cellc compiles rules into Chua and Yang's analog cell arrays, proves, simulates
and exports them, and trains toroidal neural networks exactly. The package holds
the command, the rule library, and the C++ library with its CMake package.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# The command's dependencies are read from its binary. Only users of the C++ library need the others.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
       libantlr4-runtime-dev libcadical-dev libfmt-dev libgif-dev libglpk-dev libgmp-dev libhwy-dev
       libleptonica-dev libpng-dev libtbb-dev zlib1g-dev)
include(CPack)
