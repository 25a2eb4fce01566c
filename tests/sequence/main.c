#include <stdio.h>

#include "sequence/cases.h"
#include "support/files.h"

TCase *add_sequence_case(Suite *suite, const char *name)
{
    TCase *tests = add_shell_case(suite, name);
    tcase_add_checked_fixture(tests, write_turn_cube, NULL);
    return tests;
}

const char *numbered(const char *format, int number)
{
    static char name[64];
    snprintf(name, sizeof name, format, number);
    return name;
}

span read_file(const char *path)
{
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "%s is missing", path);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    ck_assert_uint_lt(size, sizeof bytes);
    return (span){bytes, size};
}

void write_file(const char *path, span bytes)
{
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size && fclose(file) == 0);
}

Suite *make_suite(void)
{
    Suite *suite = suite_create("sequence");
    add_dpx_tests(suite);
    add_exr_tests(suite);
    add_frame_tests(suite);
    return suite;
}
