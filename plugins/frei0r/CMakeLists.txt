find_path(LUTGRADE_FREI0R_INCLUDE_DIR frei0r.h DOC "The folder of frei0r.h")
if(NOT LUTGRADE_FREI0R_INCLUDE_DIR)
    message(STATUS "lutgrade: no frei0r.h, so the frei0r plug-in will not be built")
    return()
endif()

add_plugin(lutgrade_frei0r plugin.c filter.c source.c)
target_include_directories(lutgrade_frei0r SYSTEM PRIVATE ${LUTGRADE_FREI0R_INCLUDE_DIR})
target_link_libraries(lutgrade_frei0r PRIVATE Threads::Threads)
set_target_properties(lutgrade_frei0r PROPERTIES PREFIX "" OUTPUT_NAME lutgrade)
# melt opens a plug-in more than once, and with nodelete it still knows what it has logged.
target_link_options(lutgrade_frei0r PRIVATE LINKER:-z,nodelete)
