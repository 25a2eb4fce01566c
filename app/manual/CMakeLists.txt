# The man page and the completion are written from the command's own tables.
add_executable(lutgrade_fill_in main.c man.c completion.c)
target_link_libraries(lutgrade_fill_in PRIVATE lutgrade_app)
set_target_properties(lutgrade_fill_in PROPERTIES OUTPUT_NAME fill-in
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(files lutgrade.1 lutgrade.bash)
foreach(file ${files})
    set(template ${CMAKE_CURRENT_SOURCE_DIR}/${file}.in)
    add_custom_command(OUTPUT ${file} COMMAND lutgrade_fill_in ${template} ${file}
                       DEPENDS lutgrade_fill_in ${template} VERBATIM)
endforeach()
add_custom_target(lutgrade_manual ALL DEPENDS ${files})
