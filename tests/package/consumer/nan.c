/* Succeeds if the library refuses a NaN. */
#include <math.h>

#include <lutgrade/lut.h>

int main(void)
{
    const float values[] = {0, 0, 0, 1, NAN, 1};
    const lg_table table = {sizeof table, .dimensions = 1, .size = {2}, .values = values};
    lg_lut *lut;
    return lg_lut_create(NULL, &table, &lut, NULL) == LG_OK;
}
