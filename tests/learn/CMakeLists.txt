add_suite(learn TARGETS c avx2 avx512 neon cuda
          SOURCES main.c scenes.c gradient.c predict.c file.c first_release.c fit.c train.c
                  views.c align.c match.c guards.c shots.c curriculum.c)
target_include_directories(test-learn PRIVATE ../../lib ../../kernels)
if(LUTGRADE_APP)
    add_suite(learn-commands TARGETS c cuda SOURCES commands.c)
    target_compile_definitions(test-learn-commands PRIVATE SAMPLES="${PROJECT_SOURCE_DIR}/samples")
    add_suite(fit-commands TARGETS c SOURCES fit_commands.c learned_spaces.c)
    target_compile_definitions(test-fit-commands PRIVATE SAMPLES="${PROJECT_SOURCE_DIR}/samples")
    set_tests_properties(fit-commands-c PROPERTIES LABELS cli) # too slow for the sanitizers
endif()
