/* Buffered text for an lg_write_function, the same in every locale. */
#ifndef LG_TEXT_WRITER_H
#define LG_TEXT_WRITER_H

#include <stdbool.h>

#include <lutgrade/lut.h>

typedef struct lg_writer {
    lg_write_function *write;
    void *opaque;
    bool failed;
    size_t used;
    char buffer[8192];
} lg_writer;

/* At most 2 KiB at a time. Use only conversions that do not depend on the locale. */
__attribute__((format(printf, 2, 3))) void lg_put(lg_writer *w, const char *format, ...);

/* With six decimal places. */
void lg_put_fixed(lg_writer *w, float x);

/* In the fewest digits that read back as `x`, which is finite. */
void lg_put_exact(lg_writer *w, float x);

/* Writes what is left, and reports any failure so far. */
lg_status lg_writer_finish(lg_writer *w, lg_error *error);

#endif
