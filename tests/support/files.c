#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/shell.h"

int file_distance(const char *a, const char *b)
{
    FILE *first = fopen(a, "rb"), *second = fopen(b, "rb");
    ck_assert_msg(first && second, "%s or %s is missing", a, b);
    int largest = -1, x, y;
    while (x = getc_unlocked(first), y = getc_unlocked(second), x != EOF && y != EOF)
        largest = abs(x - y) > largest ? abs(x - y) : largest;
    fclose(first);
    fclose(second);
    ck_assert_msg(x == y && largest >= 0, "%s and %s differ in size, or are empty", a, b);
    return largest;
}

void write_turn_cube(void)
{
    must("printf '%%s\\n' 'LUT_3D_SIZE 2' '0 0 0' '0 0 1' '1 0 0' '1 0 1' '0 1 0' '0 1 1' '1 1 0' "
         "'1 1 1' > turn.cube");
}
