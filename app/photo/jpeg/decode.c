#include "photo/codec/color.h"
#include "photo/jpeg/libjpeg.h"
#include "photo/jpeg/segments.h"

typedef struct jpeg_decompress_struct decoder;

static bool is_cmyk(const decoder *d)
{
    return d->jpeg_color_space == JCS_CMYK || d->jpeg_color_space == JCS_YCCK;
}

/* Equal factors mean no subsampling. FFmpeg writes 4:4:4 and 4:2:2 with factors of 2. */
static void reduce_factors(int factors[3])
{
    if (factors[0] == factors[1] && factors[1] == factors[2])
        factors[0] = factors[1] = factors[2] = 1;
}

static void read_storage(const decoder *d, storage *s)
{
    jpeg_params *params = s->params;
    s->model = is_cmyk(d) ? MODEL_CMYK : d->num_components == 1 ? MODEL_GREY : MODEL_RGB;
    s->depth = 8;
    s->progressive = d->progressive_mode;
    s->coding = d->arith_code ? "arithmetic" : d->progressive_mode ? "progressive" : "baseline";
    params->sequential = !d->arith_code && !d->progressive_mode;
    const bool has_chroma = d->jpeg_color_space == JCS_YCbCr;
    for (int c = 0; c < 3; c++) {
        const jpeg_component_info *component = &d->comp_info[has_chroma ? c : 0];
        const unsigned slot = component->quant_tbl_no;
        const JQUANT_TBL *table = slot < NUM_QUANT_TBLS ? d->quant_tbl_ptrs[slot] : NULL;
        for (int i = 0; i < DCTSIZE2; i++)
            params->tables[c][i] = table && table->quantval[i] ? table->quantval[i] : 1;
        params->across[c] = has_chroma ? component->h_samp_factor : 1;
        params->down[c] = has_chroma ? component->v_samp_factor : 1;
    }
    reduce_factors(params->across);
    reduce_factors(params->down);
}

/* False if no lg_chroma matches the sampling. */
static bool find_chroma(const decoder *d, const jpeg_params *params, lg_chroma *chroma)
{
    const int *across = params->across, *down = params->down;
    *chroma = down[0] == 2 ? LG_CHROMA_420 : across[0] == 2 ? LG_CHROMA_422 : LG_CHROMA_444;
    return d->jpeg_color_space == JCS_YCbCr && across[0] <= 2 && down[0] <= across[0] &&
           across[1] * across[2] * down[1] * down[2] == 1 && d->max_h_samp_factor == across[0] &&
           d->max_v_samp_factor == down[0];
}

static void read_planes(decoder *d, const picture *p)
{
    while (d->output_scanline < d->output_height) {
        block_row b;
        block_row_at(&b, p, (int)d->output_scanline);
        jpeg_read_raw_data(d, b.planes, b.height);
    }
}

static void read_rows(decoder *d, const picture *p)
{
    while (d->output_scanline < d->output_height) {
        JSAMPROW row = image_row(&p->image, 0, (int)d->output_scanline);
        jpeg_read_scanlines(d, &row, 1);
        /* Photoshop stores 255 for no ink, and every other program has followed it. */
        for (size_t i = 0; is_cmyk(d) && i < 4 * (size_t)d->output_width; i++)
            row[i] = 255 - row[i];
    }
}

static bool decode(decoder *d, still *s, span file, decode_options how, lg_error *error)
{
    const jpeg_params *params = s->storage.params;
    if (setjmp(((jpeg_errors *)d->err)->jump))
        return false;
    jpeg_create_decompress(d);
    jpeg_mem_src(d, file.data, params->size);
    jpeg_read_header(d, TRUE);
    if (!check_picture_size(d->image_width, d->image_height, error))
        return false;
    read_storage(d, &s->storage);

    lg_chroma chroma;
    d->raw_data_out = find_chroma(d, params, &chroma) && how.keep_planes;
    if (!d->raw_data_out)
        d->out_color_space = is_cmyk(d) ? JCS_CMYK : JCS_RGB;
    const unsigned side = d->image_width < d->image_height ? d->image_width : d->image_height;
    while (how.least_side > 0 && d->scale_denom < 8 &&
           side / (2 * d->scale_denom) >= (unsigned)how.least_side)
        d->scale_denom *= 2;
    jpeg_calc_output_dimensions(d);
    const lg_format format =
        d->raw_data_out ? jpeg_planes(chroma) : rgb_format(LG_SAMPLE_U8, is_cmyk(d));
    if (!still_create_picture(s, format, d->output_width, d->output_height, how, error))
        return false;
    if (how.header_only)
        return true;

    jpeg_start_decompress(d);
    (d->raw_data_out ? read_planes : read_rows)(d, &s->picture);
    jpeg_finish_decompress(d);
    return !is_cmyk(d) || convert_cmyk(s, error);
}

bool jpeg_decode(still *s, span file, decode_options how, lg_error *error)
{
    jpeg_params *params = s->storage.params;
    if (!segments_read(file, &s->metadata, &s->lost, &params->size, error))
        return false;
    jpeg_errors errors;
    decoder d = {.err = jpeg_errors_init(&errors, "cannot decode it", error)};
    errors.lacks_end_marker = span_number(file, params->size - 2, 2, BIG) != (0xff00 | MARKER_EOI);
    const bool ok = decode(&d, s, file, how, error);
    if (!ok && errors.manager.msg_code == JERR_IMAGE_TOO_BIG)
        set_error(error, "it is %ux%u; the limit for a JPEG is %ld a side", d.image_width,
                  d.image_height, JPEG_MAX_DIMENSION);
    jpeg_destroy_decompress(&d);
    if (errors.skipped_bytes)
        note_loss(&s->lost,
                  "it has stray bytes, which can be a sign of damage; look at the result");
    return ok;
}
