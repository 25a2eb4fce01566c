if(LUTGRADE_APP)
    add_suite(samples TARGETS c cuda SOURCES samples.c)
    target_compile_definitions(test-samples PRIVATE SAMPLES="${PROJECT_SOURCE_DIR}/samples")
endif()
