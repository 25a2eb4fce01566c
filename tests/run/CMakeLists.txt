# The parts of the command that a black-box test cannot reach.
if(LUTGRADE_APP)
    add_suite(run TARGETS c cuda SOURCES main.c lanes.c threads.c options.c renderer.c)
    target_link_libraries(test-run PRIVATE lutgrade_app)
endif()
