find_path(LUTGRADE_FREI0R_INCLUDE_DIR frei0r.h DOC "The folder of frei0r.h")
find_package(PNG QUIET)
if(NOT LUTGRADE_FREI0R_INCLUDE_DIR OR NOT PNG_FOUND)
    message(STATUS "lutgrade: no frei0r.h or no libpng, so the plug-in will not be built")
    return()
endif()

# The library is linked in, so that this one file can be copied to wherever a host looks.
add_library(lutgrade_frei0r MODULE plugin.c filter.c source.c hald.c)
target_include_directories(lutgrade_frei0r SYSTEM PRIVATE ${LUTGRADE_FREI0R_INCLUDE_DIR})
target_compile_definitions(lutgrade_frei0r PRIVATE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
target_link_libraries(lutgrade_frei0r PRIVATE lutgrade::static PNG::PNG Threads::Threads)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(lutgrade_frei0r PROPERTIES PREFIX "" OUTPUT_NAME lutgrade
                      C_VISIBILITY_PRESET default LINK_DEPENDS ${exports})
# melt opens a plug-in more than once, and with nodelete it still knows what it has logged.
target_link_options(lutgrade_frei0r PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed
                    LINKER:-z,nodelete)
