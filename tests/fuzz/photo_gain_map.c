/* A gain map's formula in each of its forms. Whatever is read must be written so that it reads
 * back. */
#include <math.h>
#include <stdlib.h>

#include "photo/metadata/apple.h"
#include "photo/metadata/gain_map.h"

static void rewrite(const gain_map_formula *f)
{
    buffer record = {0}, own = {0}, main = {0};
    gain_map_write_iso(f, &record);
    gain_map_write_xmp(f, &own, &main);
    gain_map_formula from_record, from_xmp;
    gain_map_read_iso(span_of(&record), &from_record);
    gain_map_read_xmp(span_of(&own), &from_xmp);
    for (int t = 0; t < GAIN_TERMS; t++)
        for (int c = 0; c < 3; c++)
            if (!(fabs(from_record.terms[t][c] - f->terms[t][c]) < 1e-5) ||
                (own.size && !(fabs(from_xmp.terms[t][c] - f->terms[t][c]) < 1e-5)))
                abort();
    buffer_free(&record);
    buffer_free(&own);
    buffer_free(&main);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const span bytes = {data, size};
    gain_map_formula f;
    if (gain_map_read_iso(bytes, &f) || gain_map_read_xmp(bytes, &f))
        rewrite(&f);
    apple_content_identifier(bytes);
    apple_headroom(bytes, bytes);
    return 0;
}
