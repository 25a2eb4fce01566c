file(GLOB portable CONFIGURE_DEPENDS c/*.c)
add_library(lg_kernels OBJECT ${portable})
target_include_directories(lg_kernels PUBLIC .)
# Neither flag changes a result. They let the compiler inline rounding and vectorise clamps.
target_compile_options(lg_kernels PRIVATE
                       "$<$<COMPILE_LANGUAGE:C>:-fno-math-errno;-fno-trapping-math>")

if(LG_HAVE_X86)
    file(GLOB avx2 CONFIGURE_DEPENDS simd/*_avx2.c)
    file(GLOB avx512 CONFIGURE_DEPENDS simd/*_avx512.c)
    set(avx2_flags -mavx2 -mfma -mf16c)
    set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
    set_source_files_properties(${avx2} PROPERTIES COMPILE_OPTIONS "${avx2_flags}")
    set_source_files_properties(${avx512} PROPERTIES COMPILE_OPTIONS "${avx512_flags}")
    target_sources(lg_kernels PRIVATE ${avx2} ${avx512})
elseif(LG_HAVE_NEON)
    file(GLOB neon CONFIGURE_DEPENDS simd/*_neon.c)
    target_sources(lg_kernels PRIVATE ${neon})
endif()
# The formulas are written with plain operators, so the compiler fuses their products and sums.
set_property(SOURCE simd/formulas_avx2.c simd/formulas_avx512.c simd/formulas_neon.c
             APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=fast)

if(LG_HAVE_CUDA)
    file(GLOB cuda CONFIGURE_DEPENDS cuda/*.cu)
    target_sources(lg_kernels PRIVATE ${cuda})
endif()
