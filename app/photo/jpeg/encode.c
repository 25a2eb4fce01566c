#include <math.h>
#include <string.h>

#include "photo/jpeg/libjpeg.h"
#include "photo/jpeg/segments.h"

typedef struct jpeg_compress_struct encoder;

enum {
    DEFAULT_QUALITY = 95,
    LEAST_RESERVED = 1 << 16
};

typedef struct buffer_destination {
    struct jpeg_destination_mgr manager; /* first, so that libjpeg's pointer can be cast */
    buffer *out;
} buffer_destination;

static void reserve_output(j_compress_ptr e)
{
    buffer *out = ((buffer_destination *)e->dest)->out;
    e->dest->next_output_byte = buffer_reserve(out, LEAST_RESERVED);
    e->dest->free_in_buffer = out->capacity - out->size;
    if (out->failed)
        ERREXIT1(e, JERR_OUT_OF_MEMORY, 0);
}

static boolean reserve_more_output(j_compress_ptr e)
{
    buffer *out = ((buffer_destination *)e->dest)->out;
    out->size = out->capacity;
    reserve_output(e);
    return TRUE;
}

static void finish_output(j_compress_ptr e)
{
    buffer *out = ((buffer_destination *)e->dest)->out;
    out->size = out->capacity - e->dest->free_in_buffer;
}

static void set_tables(encoder *e, const jpeg_params *params)
{
    if (params->quality || !params->tables[0][0]) {
        jpeg_set_quality(e, jpeg_estimate_quality(params), TRUE);
        return;
    }
    const bool shared = !memcmp(params->tables[1], params->tables[2], sizeof *params->tables);
    for (int c = 0; c < e->num_components; c++) {
        e->comp_info[c].quant_tbl_no = c == 2 && shared ? 1 : c;
        jpeg_add_quant_table(e, c, params->tables[c], 100, TRUE);
    }
}

/* Keeps the source's sampling, unless its MCU is too large for one interleaved scan, as it can be
 * if the source had a scan for each component. */
static void set_sampling(encoder *e, const jpeg_params *params)
{
    const int *across = params->across, *down = params->down;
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
    set_sampling(e, how->params);
    if (e->raw_data_in) {
        e->comp_info[0].h_samp_factor = p->format.chroma == LG_CHROMA_444 ? 1 : 2;
        e->comp_info[0].v_samp_factor = p->format.chroma == LG_CHROMA_420 ? 2 : 1;
    }
    set_tables(e, how->params);
    if (how->progressive)
        jpeg_simple_progression(e);
}

/* Repeats the edge pixels to fill the last blocks. Any other padding would cause ringing. */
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

static bool encode(encoder *e, const picture *p, const storage *how, buffer_destination *to)
{
    if (setjmp(((jpeg_errors *)e->err)->jump))
        return false;
    jpeg_create_compress(e);
    e->dest = &to->manager;
    configure(e, p, how);
    jpeg_start_compress(e, TRUE);
    write_pixels(e, p);
    jpeg_finish_compress(e);
    return true;
}

bool jpeg_compress(const picture *p, const storage *how, buffer *out, lg_error *error)
{
    jpeg_errors errors;
    encoder e = {.err = jpeg_errors_init(&errors, "cannot encode it as a JPEG", error)};
    buffer_destination to = {{.init_destination = reserve_output,
                              .empty_output_buffer = reserve_more_output,
                              .term_destination = finish_output},
                             out};
    const bool ok = encode(&e, p, how, &to);
    jpeg_destroy_compress(&e);
    return ok;
}

bool jpeg_encode(still *s, buffer *file, lg_error *error)
{
    if (s->metadata.icc.size > LARGEST_JPEG_PROFILE)
        return fail(error, "its colour profile is too large for a JPEG; write a PNG or a TIFF");
    buffer encoded = {0};
    buffer_reserve(&encoded, ((const jpeg_params *)s->storage.params)->size);
    const bool ok = jpeg_compress(&s->picture, &s->storage, &encoded, error);
    if (ok)
        segments_write(&s->metadata, span_of(&encoded), file);
    buffer_free(&encoded);
    return ok;
}

int jpeg_estimate_quality(const jpeg_params *params)
{
    enum {
        SUM_AT_QUALITY_50 = 3688
    };
    if (params->quality || !params->tables[0][0])
        return params->quality ? params->quality : DEFAULT_QUALITY;
    double sum = 0;
    for (int i = 0; i < DCTSIZE2; i++)
        sum += params->tables[0][i];
    const double percent = 100 * sum / SUM_AT_QUALITY_50;
    if (sum == DCTSIZE2)
        return 100;
    return (int)fmax(1, round(percent <= 100 ? 100 - percent / 2 : 5000 / percent));
}
