/* The readers of text formats, and the rows of numbers that they all collect. */
#ifndef LG_LUT_FORMATS_H
#define LG_LUT_FORMATS_H

#include "text/text.h"

/* Reads the whole text, from its first line. Failures go to the text's error, and its notes must be
 * set. */
typedef lg_status lg_reader(lg_text *text, lg_lut **lut);
lg_reader lg_cube_read, lg_3dl_read, lg_csp_read, lg_spi1d_read, lg_spi3d_read;

/* Opens a LUT file, or any other look file that is text. A picture is LG_ERROR_UNAVAILABLE. */
lg_status lg_lut_text_open(lg_text *text, const void *data, size_t size, const char *name,
                           const lg_read_options *options, lg_error *error);

/* Reads a LUT of any format. `others` lists what else the caller takes, for the message. */
lg_status lg_lut_read_text(lg_text *text, const char *others, lg_lut **lut);

bool lg_text_is_spimtx(lg_text text);

/* `matrix` is as lg_look_add_matrix takes it. */
lg_status lg_spimtx_read(lg_text *text, float matrix[12]);

/* Grows as rows are read, so a false size in a file allocates nothing. Zero-initialise it, and free
 * `values`. */
typedef struct lg_rows {
    float *values;
    size_t count, capacity;
} lg_rows;

/* Reads the current line as a row of `width` numbers. Every row has the same width. */
lg_status lg_rows_add(lg_rows *rows, lg_text *text, int width);

/* The same for all the remaining lines, which must be `count` in number. */
lg_status lg_rows_add_rest(lg_rows *rows, lg_text *text, int width, size_t count);

/* Fails, giving both counts, unless there are `count` rows. */
lg_status lg_rows_expect(const lg_rows *rows, const lg_text *text, size_t count);

/* lg_lut_create, reporting any failure as an error in the file. */
lg_status lg_text_make_lut(const lg_text *text, const lg_table *shaper, const lg_table *table,
                           lg_lut **lut);

#endif
