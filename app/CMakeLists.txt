find_package(PkgConfig REQUIRED)
pkg_check_modules(libav REQUIRED IMPORTED_TARGET
                  libavformat>=59.27 libavcodec>=59.37 libavutil libswresample libswscale)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)
pkg_check_modules(pictures REQUIRED IMPORTED_TARGET libjpeg libpng libtiff-4>=4.5 lcms2>=2.10
                  libxxhash>=0.8)

# All but main.c, so that the fuzzers can link it too.
file(GLOB sources CONFIGURE_DEPENDS task.c */*.c)
list(FILTER sources EXCLUDE REGEX "/manual/[^/]*$")
add_library(lutgrade_app STATIC ${sources})
add_executable(lutgrade_command main.c)
target_link_libraries(lutgrade_command PRIVATE lutgrade_app)
set_target_properties(lutgrade_command PROPERTIES OUTPUT_NAME lutgrade)
target_include_directories(lutgrade_app PUBLIC .)
target_compile_definitions(lutgrade_app PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(lutgrade_app PUBLIC
                      lg_archive PkgConfig::libav PkgConfig::cjson PkgConfig::pictures PkgConfig::cairo
                      Threads::Threads m)
if(LG_HAVE_CUDA)
    target_link_libraries(lutgrade_app PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
    # Only the header is needed: the library is loaded at run time, where it is there.
    find_path(LUTGRADE_NVJPEG_INCLUDE_DIR nvjpeg.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
              DOC "The folder of nvjpeg.h")
    if(LUTGRADE_NVJPEG_INCLUDE_DIR)
        set_property(SOURCE photo/hardware.c PROPERTY COMPILE_DEFINITIONS HAVE_NVJPEG=1)
        set_property(SOURCE photo/hardware.c PROPERTY COMPILE_OPTIONS
                     -idirafter ${LUTGRADE_NVJPEG_INCLUDE_DIR})
    else()
        message(STATUS "lutgrade: no nvjpeg.h, so JPEGs will not be decoded on the card")
    endif()
endif()

if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(manual)
endif()
