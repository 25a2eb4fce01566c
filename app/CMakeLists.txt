find_package(PkgConfig REQUIRED)
pkg_check_modules(libav REQUIRED IMPORTED_TARGET
                  libavformat>=59.27 libavcodec>=59.37 libavutil libswresample libswscale)
pkg_check_modules(text REQUIRED IMPORTED_TARGET libcjson expat glib-2.0>=2.52)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET pangocairo>=1.44)
pkg_check_modules(pictures REQUIRED IMPORTED_TARGET libjpeg libpng libtiff-4>=4.5 lcms2>=2.10
                  libxxhash>=0.8 zimg>=3 zlib)

# All but main.c, so that the fuzzers can link it too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c *.cu)
list(FILTER sources EXCLUDE REGEX "^manual/|^commands/main.c$")
# A file with gpu, cuda, nvjpeg or nvdec in its path needs CUDA; see gpu/gpu.h.
if(NOT LG_HAVE_CUDA)
    list(FILTER sources EXCLUDE REGEX "gpu|cuda|nvjpeg|nvdec")
endif()
# nvJPEG is loaded at run time, so only its header is needed.
if(LG_HAVE_CUDA)
    find_path(LUTGRADE_NVJPEG_INCLUDE_DIR nvjpeg.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
              DOC "The folder of nvjpeg.h")
endif()
if(LG_HAVE_CUDA AND LUTGRADE_NVJPEG_INCLUDE_DIR)
    set(LG_HAVE_NVJPEG ON)
    set_property(SOURCE photo/jpeg/nvjpeg.c PROPERTY COMPILE_OPTIONS
                 -idirafter ${LUTGRADE_NVJPEG_INCLUDE_DIR})
    set_property(SOURCE photo/jpeg/nvjpeg.c PROPERTY COMPILE_DEFINITIONS
                 LG_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
elseif(LG_HAVE_CUDA)
    message(STATUS "lutgrade: no nvjpeg.h, so JPEGs will not be decoded on the GPU")
    list(FILTER sources EXCLUDE REGEX "nvjpeg")
endif()
set_property(SOURCE photo/jpeg/jpeg.c PROPERTY COMPILE_DEFINITIONS
             LG_HAVE_NVJPEG=$<BOOL:${LG_HAVE_NVJPEG}>)
# Each of these is used if it is found, through the one file that is named after it.
set(optional_libraries)
macro(optional_photo_library name folder)
    string(TOUPPER ${name} upper)
    option(LUTGRADE_${upper} "Use ${name}, if it is found" ON)
    set(LG_HAVE_${upper} OFF)
    if(LUTGRADE_${upper})
        pkg_check_modules(${name} QUIET IMPORTED_TARGET ${ARGN})
        set(LG_HAVE_${upper} ${${name}_FOUND})
    endif()
    if(LG_HAVE_${upper})
        list(APPEND optional_libraries PkgConfig::${name})
    else()
        message(STATUS "lutgrade: no ${name}, so .${folder} photos will not be read or written")
        list(REMOVE_ITEM sources photo/${folder}/${name}.c)
    endif()
    set_property(SOURCE photo/${folder}/${folder}.c PROPERTY COMPILE_DEFINITIONS
                 LG_HAVE_${upper}=$<BOOL:${LG_HAVE_${upper}}>)
endmacro()
optional_photo_library(libheif heic libheif>=1.15)
optional_photo_library(libavif avif libavif>=0.11)
optional_photo_library(libwebp webp libwebp libwebpmux)
optional_photo_library(openexr exr OpenEXR>=3.1.3)
if(LG_HAVE_OPENEXR)
    list(APPEND sources photo/exr/imf.cpp)
    set_property(SOURCE photo/exr/imf.cpp PROPERTY COMPILE_OPTIONS -std=c++17 -Wall -Wextra -Wshadow)
endif()
add_library(lutgrade_app STATIC ${sources})
add_executable(lutgrade_command commands/main.c)
target_link_libraries(lutgrade_command PRIVATE lutgrade_app)
set_target_properties(lutgrade_command PROPERTIES OUTPUT_NAME lutgrade)
target_include_directories(lutgrade_app PUBLIC .)
target_compile_definitions(lutgrade_app PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(lutgrade_app PUBLIC
                      lg_archive prores PkgConfig::libav PkgConfig::text PkgConfig::pictures PkgConfig::cairo
                      ${optional_libraries} Threads::Threads m)
if(LG_HAVE_CUDA)
    pkg_check_modules(ffnvcodec REQUIRED IMPORTED_TARGET ffnvcodec>=9.1) # NVDEC's headers
    target_link_libraries(lutgrade_app PRIVATE CUDA::cudart_static PkgConfig::ffnvcodec
                          ${CMAKE_DL_LIBS})
endif()

if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(manual)
endif()
