/* Files in the working folder of a shell test. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

/* The largest difference between two files' bytes. They must have the same size, and not be empty.
 */
int file_distance(const char *a, const char *b);

/* Writes turn.cube, which maps (r, g, b) to (g, b, r). */
void write_turn_cube(void);

#endif
