#include <stdlib.h>

#include "base/error.h"
#include "base/file.h"
#include "base/sized.h"
#include "lut/cube.h"

lg_status lg_lut_read_memory(const void *data, size_t size, const char *name,
                             const lg_read_options *options, lg_lut **lut, lg_error *error)
{
    LG_CLEAR_OUTPUT(lut, error);
    LG_REQUIRE(data, error);
    name = name ? name : "the LUT";
    if (size > LG_MAX_LUT_BYTES)
        return lg_fail(error, LG_ERROR_LIMIT, "%s: larger than the limit of %d MiB", name,
                       LG_MAX_LUT_BYTES >> 20);
    lg_read_options how;
    LG_TRY(lg_sized_read(&how, sizeof how, options, "lg_read_options", error));

    lg_text text;
    LG_TRY(lg_text_open(&text, data, size, name, &how, error));
    const lg_status status = lg_cube_read(&text, lut);
    lg_text_close(&text);
    return status;
}

lg_status lg_lut_read_file(const char *path, const lg_read_options *options, lg_lut **lut,
                           lg_error *error)
{
    LG_CLEAR_OUTPUT(lut, error);
    LG_REQUIRE(path, error);
    void *data;
    size_t size;
    LG_TRY(lg_file_read(path, LG_MAX_LUT_BYTES, &data, &size, error));
    const lg_status status = lg_lut_read_memory(data, size, path, options, lut, error);
    free(data);
    return status;
}
