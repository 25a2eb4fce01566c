# Enables CUDA if it is wanted and nvcc is found, and sets LG_HAVE_CUDA.

set(LG_HAVE_CUDA OFF)
if(LUTGRADE_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
endif()
if(NOT LUTGRADE_CUDA OR NOT CMAKE_CUDA_COMPILER)
    message(STATUS "lutgrade: building for the CPU only")
    return()
endif()

find_package(CUDAToolkit 11.8 REQUIRED)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code runs on its whole major version; the last entry adds PTX for later GPUs.
    if(CUDAToolkit_VERSION VERSION_LESS 12.8)
        set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
    elseif(CUDAToolkit_VERSION VERSION_LESS 13.0)
        set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 100-real 120)
    else()
        set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 100-real 110-real 120)
    endif()
    if(PROJECT_IS_TOP_LEVEL) # a parent project's cache is its own
        set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES} CACHE STRING "CUDA architectures")
    endif()
endif()
enable_language(CUDA)

set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
# The static runtime opens the driver on first use, so the build runs where there is none.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-fno-exceptions>)
set(LG_HAVE_CUDA ON)
