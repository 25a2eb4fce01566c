/* Comparing files of raw pixels, in the working folder of a shell test. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

/* The largest difference between their bytes. They must have the same size, and not be empty. */
int file_distance(const char *a, const char *b);

#endif
