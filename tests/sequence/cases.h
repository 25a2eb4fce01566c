#ifndef TESTS_SEQUENCE_CASES_H
#define TESTS_SEQUENCE_CASES_H

#include "support/shell.h"

#undef fail /* Check's, which clashes with the command's */

#include "base/bytes.h"

void add_dpx_tests(Suite *suite);
void add_exr_tests(Suite *suite);
void add_frame_tests(Suite *suite);

/* add_shell_case, with turn.cube in the working folder. */
TCase *add_sequence_case(Suite *suite, const char *name);
#define TURN " --lut turn.cube "

/* Each result is valid until the next call. */
__attribute__((format(printf, 1, 0))) const char *numbered(const char *format, int number);
span read_file(const char *path);
void write_file(const char *path, span bytes);

#endif
