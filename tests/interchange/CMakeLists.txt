add_suite(interchange TARGETS c SOURCES main.c cdl.c clf_read.c clf_write.c invert.c luts.c)
