if(LUTGRADE_APP)
    add_suite(cli TARGETS c SOURCES usage.c lut_tools.c report.c resume.c)
endif()
