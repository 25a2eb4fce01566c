if(LUTGRADE_APP)
    add_suite(color TARGETS c cuda SOURCES main.c cameras.c clips.c corrections.c photos.c)
    target_link_libraries(test-color PRIVATE lutgrade_app z)
endif()
