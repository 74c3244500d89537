# Installs the header and the libraries, with a CMake package and a pkg-config file.
# Each tool installs itself.
include(CMakePackageConfigHelpers)

add_library(vicinal::vicinal ALIAS vicinal)
add_library(vicinal::vicinal_static ALIAS vicinal_static)

install(FILES include/vicinal.h TYPE INCLUDE)
install(TARGETS vicinal EXPORT vicinal-shared)
install(TARGETS vicinal_static EXPORT vicinal-static)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vicinal)
install(EXPORT vicinal-shared NAMESPACE vicinal:: DESTINATION ${package_folder})
install(EXPORT vicinal-static NAMESPACE vicinal:: DESTINATION ${package_folder})
write_basic_package_version_file(vicinal-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/vicinal-config.cmake ${PROJECT_BINARY_DIR}/vicinal-config-version.cmake
        DESTINATION ${package_folder})

# Relative paths stay right under `cmake --install --prefix`.
file(RELATIVE_PATH pkgconfig_to_headers
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE pkgconfig_libraries)
list(JOIN pkgconfig_libraries " " pkgconfig_libraries)
configure_file(cmake/vicinal.pc.in vicinal.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/vicinal.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
