add_suite(host TARGETS c avx2 avx512 neon cuda SOURCES main.c alpha.c editing.c frames.c loading.c
          streams.c versions.c)
if(LG_HAVE_CUDA)
    target_sources(test-host PRIVATE cuda.c)
endif()
# Ahead of the archive, so that this suite meets the shared library, with its own CUDA runtime.
set_property(TARGET test-host PROPERTY LINK_LIBRARIES lutgrade::lutgrade test_runner
             ${CMAKE_DL_LIBS})
