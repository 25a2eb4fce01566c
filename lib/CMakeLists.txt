file(GLOB sources CONFIGURE_DEPENDS */*.c ../luts/*.c)
add_library(lutgrade ${sources})
add_library(lutgrade::lutgrade ALIAS lutgrade)
target_include_directories(lutgrade PUBLIC include PRIVATE . ../luts)
target_compile_definitions(lutgrade PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(lutgrade PRIVATE lg_kernels m)
if(LG_HAVE_CUDA)
    target_link_libraries(lutgrade PRIVATE CUDA::cudart_static)
endif()

cmake_path(SET auto_model NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../luts/auto.safetensors)
set_source_files_properties(learn/builtin.c PROPERTIES OBJECT_DEPENDS "${auto_model}"
                            COMPILE_DEFINITIONS "LG_AUTO_MODEL_FILE=\"${auto_model}\"")
