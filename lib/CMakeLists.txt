# The sources are compiled once, and linked three ways.
file(GLOB sources CONFIGURE_DEPENDS */*.c ../luts/*.c)
add_library(lg_objects OBJECT ${sources})
target_include_directories(lg_objects PRIVATE include . ../luts)
target_compile_definitions(lg_objects PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(lg_objects PRIVATE lg_kernels)
# Neither flag changes a result. They let the compiler vectorise loops that clamp or take roots.
target_compile_options(lg_objects PRIVATE -fno-math-errno -fno-trapping-math)
set(objects $<TARGET_OBJECTS:lg_objects> $<TARGET_OBJECTS:lg_kernels>)

cmake_path(SET auto_model NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../luts/auto.safetensors)
set_source_files_properties(learn/builtin.c PROPERTIES OBJECT_DEPENDS "${auto_model}"
                            COMPILE_DEFINITIONS "LG_AUTO_MODEL_FILE=\"${auto_model}\"")

# For the command and the tests, which share its CUDA runtime.
add_library(lg_archive STATIC EXCLUDE_FROM_ALL ${objects})

# The interface only grows, so the soname stays whatever the version.
add_library(lutgrade SHARED ${objects})
add_library(lutgrade::lutgrade ALIAS lutgrade)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(lutgrade PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
                      LINK_DEPENDS ${exports})
target_link_options(lutgrade PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)

add_library(lutgrade_static STATIC)
add_library(lutgrade::static ALIAS lutgrade_static)
set_target_properties(lutgrade_static PROPERTIES OUTPUT_NAME lutgrade EXPORT_NAME static
                      LINKER_LANGUAGE C EXCLUDE_FROM_ALL $<NOT:$<BOOL:${LUTGRADE_INSTALL}>>)

foreach(library lg_archive lutgrade lutgrade_static)
    target_include_directories(${library} INTERFACE
                               $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE m)
endforeach()

# An installed static library asks for plain -lexpat, so that finding the package needs no expat.
find_package(EXPAT)
target_compile_definitions(lg_objects PRIVATE LG_HAVE_EXPAT=$<BOOL:${EXPAT_FOUND}>)
if(EXPAT_FOUND)
    foreach(library lg_objects lg_archive lutgrade)
        target_link_libraries(${library} PRIVATE EXPAT::EXPAT)
    endforeach()
    target_link_libraries(lutgrade_static PRIVATE expat)
    cmake_path(GET EXPAT_LIBRARY PARENT_PATH expat_folder)
    target_link_directories(lutgrade_static INTERFACE $<BUILD_INTERFACE:${expat_folder}>)
else()
    message(STATUS "lutgrade: no expat, so CLF and the XML forms of CDL will not be read")
endif()

if(NOT LG_HAVE_CUDA)
    target_sources(lutgrade_static PRIVATE ${objects})
    add_library(lg_cpu_archive ALIAS lg_archive)
    return()
endif()
foreach(library lg_objects lg_archive lutgrade)
    target_link_libraries(${library} PRIVATE CUDA::cudart_static)
endforeach()

# For the plug-ins, which never use CUDA. Only the folders that name its kernels are compiled again.
set(with_cuda "(device|learn|ops|plan)/")
list(FILTER sources INCLUDE REGEX "/lib/${with_cuda}[^/]*$")
add_library(lg_cpu_archive STATIC EXCLUDE_FROM_ALL ${sources}
            "$<FILTER:$<TARGET_OBJECTS:lg_objects>,EXCLUDE,lg_objects\\.dir/+(\\./)?${with_cuda}>"
            "$<FILTER:$<TARGET_OBJECTS:lg_kernels>,EXCLUDE,\\.cu\\.o$>")
target_include_directories(lg_cpu_archive PUBLIC include PRIVATE . ../kernels)
target_compile_options(lg_cpu_archive PRIVATE -D_POSIX_C_SOURCE=200809L -ULG_HAVE_CUDA -DLG_HAVE_CUDA=0)
target_link_libraries(lg_cpu_archive PRIVATE m $<TARGET_NAME_IF_EXISTS:EXPAT::EXPAT>)

# The static library holds its CUDA runtime privately, as the shared one does. A host then needs no
# toolkit to link it, and may have a runtime of any version itself.
add_custom_command(OUTPUT lutgrade.o
                   COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -Wl,--force-group-allocation
                           -o lutgrade.o ${objects} $<TARGET_FILE:CUDA::cudart_static>
                   COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=lg_* lutgrade.o
                   DEPENDS lg_objects lg_kernels ${objects}
                   COMMAND_EXPAND_LISTS VERBATIM)
target_sources(lutgrade_static PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/lutgrade.o)
target_link_libraries(lutgrade_static PRIVATE stdc++ dl pthread rt)
