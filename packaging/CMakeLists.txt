# What `cmake --install` and `cpack` deliver. No installed file names its prefix, so it can move.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS lutgrade lutgrade_static EXPORT lutgrade
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../lib/include/lutgrade TYPE INCLUDE)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
install(FILES ../luts/auto-credits.csv ../README.md TYPE DOC)
install(DIRECTORY ../docs TYPE DOC PATTERN *.sh EXCLUDE)
install(DIRECTORY ../luts ../samples TYPE DOC FILES_MATCHING PATTERN README.md
        REGEX "/samples/[^/]*\\.(c|py|sbatch)$")

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lutgrade)
write_basic_package_version_file(lutgrade-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT lutgrade NAMESPACE lutgrade:: FILE lutgrade-targets.cmake
        DESTINATION ${package_folder})
install(FILES lutgrade-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/lutgrade-config-version.cmake
        DESTINATION ${package_folder})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE include_from_lib)
get_target_property(private_libraries lutgrade_static LINK_LIBRARIES)
list(JOIN private_libraries " -l" private_libraries)
configure_file(lutgrade.pc.in lutgrade.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lutgrade.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET lutgrade_command)
    install(TARGETS lutgrade_command)
endif()
if(TARGET lutgrade_manual)
    install(FILES ${PROJECT_BINARY_DIR}/app/manual/lutgrade.1
            DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${PROJECT_BINARY_DIR}/app/manual/lutgrade.bash RENAME lutgrade
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
if(TARGET lutgrade_frei0r)
    # Hosts search lib/frei0r-1, whatever the system's own folder for libraries.
    install(TARGETS lutgrade_frei0r LIBRARY DESTINATION lib/frei0r-1)
endif()
if(TARGET gstlutgrade)
    # GStreamer's own folder, under this prefix.
    pkg_get_variable(gstreamer_prefix gstreamer-1.0 prefix)
    pkg_get_variable(gstreamer_plugins gstreamer-1.0 pluginsdir)
    cmake_path(RELATIVE_PATH gstreamer_plugins BASE_DIRECTORY ${gstreamer_prefix})
    install(TARGETS gstlutgrade LIBRARY DESTINATION ${gstreamer_plugins})
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(debian.cmake)
endif()
