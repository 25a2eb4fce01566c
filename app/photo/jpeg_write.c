#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "photo/libjpeg.h"
#include "photo/segments.h"

typedef struct jpeg_compress_struct encoder;

enum {
    DEFAULT_QUALITY = 95,
    LEAST_ROOM = 1 << 16
};

typedef struct jpeg_sink {
    struct jpeg_destination_mgr manager; /* first, so that libjpeg's pointer leads here */
    buffer *out;
} jpeg_sink;

static void offer_room(j_compress_ptr e)
{
    buffer *out = ((jpeg_sink *)e->dest)->out;
    e->dest->next_output_byte = buffer_reserve(out, LEAST_ROOM);
    e->dest->free_in_buffer = out->capacity - out->size;
    if (out->failed)
        ERREXIT1(e, JERR_OUT_OF_MEMORY, 0);
}

static boolean offer_more_room(j_compress_ptr e)
{
    buffer *out = ((jpeg_sink *)e->dest)->out;
    out->size = out->capacity;
    offer_room(e);
    return TRUE;
}

static void keep_written(j_compress_ptr e)
{
    buffer *out = ((jpeg_sink *)e->dest)->out;
    out->size = out->capacity - e->dest->free_in_buffer;
}

static void set_tables(encoder *e, const storage *how)
{
    if (how->jpeg.quality || !how->jpeg.tables[0][0]) {
        jpeg_set_quality(e, estimate_jpeg_quality(how), TRUE);
        return;
    }
    const bool shared = !memcmp(how->jpeg.tables[1], how->jpeg.tables[2], sizeof *how->jpeg.tables);
    for (int c = 0; c < e->num_components; c++) {
        e->comp_info[c].quant_tbl_no = c == 2 && shared ? 1 : c;
        jpeg_add_quant_table(e, c, how->jpeg.tables[c], 100, TRUE);
    }
}

/* A source with a scan for each component can have more blocks to a unit than one scan takes. */
static void set_sampling(encoder *e, const storage *how)
{
    const int *across = how->jpeg.across, *down = how->jpeg.down;
    const int blocks = across[0] * down[0] + across[1] * down[1] + across[2] * down[2];
    const bool kept = blocks > 0 && blocks <= C_MAX_BLOCKS_IN_MCU;
    for (int c = 0; c < e->num_components; c++) {
        e->comp_info[c].h_samp_factor = kept ? across[c] : 1;
        e->comp_info[c].v_samp_factor = kept ? down[c] : 1;
    }
}

static void configure(encoder *e, const picture *p, const storage *how)
{
    e->image_width = p->image.width;
    e->image_height = p->image.height;
    e->input_components = 3;
    e->in_color_space = is_planar(&p->format) ? JCS_YCbCr : JCS_RGB;
    jpeg_set_defaults(e);
    if (how->model == MODEL_GREY)
        jpeg_set_colorspace(e, JCS_GRAYSCALE);
    e->raw_data_in = is_planar(&p->format);
    set_sampling(e, how);
    set_tables(e, how);
    if (how->progressive)
        jpeg_simple_progression(e);
}

/* Blocks reach past the edge. Whatever differs from the edge there would ring into the picture. */
static void extend_edges(const picture *p)
{
    for (int plane = 0; plane < 3; plane++) {
        const int width = plane_width(&p->format, p->image.width, plane),
                  height = plane_height(&p->format, p->image.height, plane);
        const int padding = (DCTSIZE - width % DCTSIZE) % DCTSIZE;
        for (int y = 0; padding && y < height; y++) {
            uint8_t *end = image_row(&p->image, plane, y) + width;
            memset(end, end[-1], padding);
        }
        for (int y = height; y % DCTSIZE; y++)
            memcpy(image_row(&p->image, plane, y), image_row(&p->image, plane, height - 1),
                   width + padding);
    }
}

static void write_pixels(encoder *e, const picture *p)
{
    if (e->raw_data_in)
        extend_edges(p);
    while (e->next_scanline < e->image_height) {
        if (e->raw_data_in) {
            block_row b;
            block_row_at(&b, p, (int)e->next_scanline);
            jpeg_write_raw_data(e, b.planes, b.height);
        } else {
            jpeg_write_scanlines(e, &(JSAMPROW){image_row(&p->image, 0, (int)e->next_scanline)}, 1);
        }
    }
}

static bool encode(encoder *e, const picture *p, const storage *how, jpeg_sink *to)
{
    if (setjmp(((jpeg_trap *)e->err)->jump))
        return false;
    jpeg_create_compress(e);
    e->dest = &to->manager;
    configure(e, p, how);
    jpeg_start_compress(e, TRUE);
    write_pixels(e, p);
    jpeg_finish_compress(e);
    return true;
}

bool compress_jpeg(const picture *p, const storage *how, buffer *out, lg_error *error)
{
    jpeg_trap trap;
    encoder e = {.err = jpeg_trap_set(&trap, "cannot encode it as a JPEG", error)};
    jpeg_sink to = {{.init_destination = offer_room,
                     .empty_output_buffer = offer_more_room,
                     .term_destination = keep_written},
                    out};
    const bool ok = encode(&e, p, how, &to);
    jpeg_destroy_compress(&e);
    return ok;
}

bool encode_jpeg(still *s, buffer *file, lg_error *error)
{
    buffer encoded = {0};
    buffer_reserve(&encoded, s->storage.jpeg.size);
    const bool ok = compress_jpeg(&s->picture, &s->storage, &encoded, error);
    if (ok)
        segments_write(&s->metadata, span_of(&encoded), file, &s->lost);
    buffer_free(&encoded);
    return ok;
}

int estimate_jpeg_quality(const storage *how)
{
    enum {
        SUM_AT_QUALITY_50 = 3688
    };
    if (how->jpeg.quality || !how->jpeg.tables[0][0])
        return how->jpeg.quality ? how->jpeg.quality : DEFAULT_QUALITY;
    double sum = 0;
    for (int i = 0; i < DCTSIZE2; i++)
        sum += how->jpeg.tables[0][i];
    const double percent = 100 * sum / SUM_AT_QUALITY_50;
    if (sum == DCTSIZE2)
        return 100;
    return (int)fmax(1, round(percent <= 100 ? 100 - percent / 2 : 5000 / percent));
}
