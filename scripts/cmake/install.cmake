# What `cmake --install` copies, and the Debian package that `cpack` makes of it.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/aqlers)
install(TARGETS aqlers EXPORT aqlers-targets)
install(DIRECTORY include/aq TYPE INCLUDE)
install(EXPORT aqlers-targets NAMESPACE aqlers:: DESTINATION ${package_folder})
write_basic_package_version_file(aqlers-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/aqlers-config.cmake
              ${PROJECT_BINARY_DIR}/aqlers-config-version.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC RENAME copyright)

if(NOT AQLERS_PROGRAM)
  return()
endif()

set(manual_folder ${PROJECT_BINARY_DIR}/manual)
add_custom_command(OUTPUT ${manual_folder}/man1/aq.1
  COMMAND ${CMAKE_COMMAND} -DAQ=$<TARGET_FILE:aq> -DFOLDER=${manual_folder}
          -P ${CMAKE_CURRENT_LIST_DIR}/manual.cmake
  DEPENDS aq ${CMAKE_CURRENT_LIST_DIR}/manual.cmake
  COMMENT "Writing the man pages and bash completion")
add_custom_target(manual ALL DEPENDS ${manual_folder}/man1/aq.1)

install(TARGETS aq)
list(TRANSFORM AQLERS_ALIASES PREPEND ${PROJECT_BINARY_DIR}/bin/ OUTPUT_VARIABLE alias_links)
install(PROGRAMS ${alias_links} TYPE BIN)
install(DIRECTORY ${manual_folder}/man1 TYPE MAN)
install(DIRECTORY ${manual_folder}/completions
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs data TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The aqlers maintainers")
set(CPACK_PACKAGE_DESCRIPTION
  "Learns rules from CSV, ARFF and LERS tables, classifies new rows with them, and validates
learners. Also does supervised clustering. Includes the C++ library and its CMake package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only programs that link the library need these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcsv-dev, libfmt-dev, libutf8proc-dev, zlib1g-dev")
include(CPack)
