# Takes only types from liblutgrade's headers, and links nothing of it.
add_library(prores STATIC EXCLUDE_FROM_ALL backend.c decoder.c encoder.c format.c profile.c
            cpu/backend.c cpu/decode.c cpu/encode.c cpu/kernels_c.c cpu/short_codes.c)
target_include_directories(prores PUBLIC include ../lib/include PRIVATE .)
target_link_libraries(prores PRIVATE m)
# Every device must round alike, so none may fuse a multiply with an add.
target_compile_options(prores PRIVATE
                       "$<$<COMPILE_LANGUAGE:C>:-ffp-contract=off;-fno-trapping-math>"
                       $<$<COMPILE_LANGUAGE:CUDA>:-fmad=false>)

if(LG_HAVE_X86)
    target_sources(prores PRIVATE cpu/kernels_avx2.c)
    set_source_files_properties(cpu/kernels_avx2.c PROPERTIES COMPILE_OPTIONS
                                "-mavx2;-mbmi;-mbmi2;-mlzcnt")
endif()

if(LG_HAVE_CUDA)
    target_sources(prores PRIVATE cuda/backend.c cuda/decode.cu cuda/encode.cu)
    target_link_libraries(prores PRIVATE CUDA::cudart_static)
endif()
