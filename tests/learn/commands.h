/* What the tests of the learning commands share. */
#ifndef TESTS_LEARN_COMMANDS_H
#define TESTS_LEARN_COMMANDS_H

#include <stdlib.h>
#include <string.h>

#include "support/shell.h"

#define SAMPLE "'" SAMPLES "/astronaut.jpg'"

static inline double number_after(const char *text, const char *key)
{
    assert_contains(text, key);
    return strtod(strstr(text, key) + strlen(key), NULL);
}

static inline double psnr(const char *a, const char *b)
{
    return number_after(must("ffmpeg -i %s -i %s -lavfi psnr -f null - 2>&1", a, b), "average:");
}

void add_learned_space_tests(Suite *suite);

#endif
