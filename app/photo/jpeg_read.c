#include "base/error.h"
#include "photo/libjpeg.h"
#include "photo/profile.h"
#include "photo/segments.h"

typedef struct jpeg_decompress_struct decoder;

static bool has_inks(const decoder *d)
{
    return d->jpeg_color_space == JCS_CMYK || d->jpeg_color_space == JCS_YCCK;
}

static void note_storage(const decoder *d, storage *s)
{
    s->model = has_inks(d) ? MODEL_CMYK : d->num_components == 1 ? MODEL_GREY : MODEL_RGB;
    s->depth = 8;
    s->progressive = d->progressive_mode;
    s->coding = d->arith_code ? "arithmetic" : d->progressive_mode ? "progressive" : "baseline";
    s->jpeg.sequential = !d->arith_code && !d->progressive_mode;
    const bool has_chroma = d->jpeg_color_space == JCS_YCbCr;
    for (int c = 0; c < 3; c++) {
        const jpeg_component_info *component = &d->comp_info[has_chroma ? c : 0];
        const unsigned slot = component->quant_tbl_no;
        const JQUANT_TBL *table = slot < NUM_QUANT_TBLS ? d->quant_tbl_ptrs[slot] : NULL;
        for (int i = 0; i < DCTSIZE2; i++)
            s->jpeg.tables[c][i] = table && table->quantval[i] ? table->quantval[i] : 1;
        s->jpeg.across[c] = has_chroma ? component->h_samp_factor : 1;
        s->jpeg.down[c] = has_chroma ? component->v_samp_factor : 1;
    }
    /* The same ratios can be written in larger factors, as FFmpeg writes 4:4:4 and 4:2:2. */
    for (int *f = s->jpeg.across; f; f = f == s->jpeg.across ? s->jpeg.down : NULL)
        if (f[0] == f[1] && f[1] == f[2])
            f[0] = f[1] = f[2] = 1;
}

/* False if the library has no layout for this sampling. */
static bool find_chroma(const decoder *d, const storage *s, lg_chroma *chroma)
{
    const int *across = s->jpeg.across, *down = s->jpeg.down;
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
        for (size_t i = 0; has_inks(d) && i < 4 * (size_t)d->output_width; i++)
            row[i] = 255 - row[i];
    }
}

static bool decode(decoder *d, still *s, span file, reading how, lg_error *error)
{
    if (setjmp(((jpeg_trap *)d->err)->jump))
        return false;
    jpeg_create_decompress(d);
    jpeg_mem_src(d, file.data, s->storage.jpeg.size);
    jpeg_read_header(d, TRUE);
    if (!check_picture_size(d->image_width, d->image_height, error))
        return false;
    note_storage(d, &s->storage);

    lg_chroma chroma;
    d->raw_data_out = find_chroma(d, &s->storage, &chroma) && how.keeps_planes;
    if (!d->raw_data_out)
        d->out_color_space = has_inks(d) ? JCS_CMYK : JCS_RGB;
    const unsigned side = d->image_width < d->image_height ? d->image_width : d->image_height;
    while (how.least_side > 0 && d->scale_denom < 8 &&
           side / (2 * d->scale_denom) >= (unsigned)how.least_side)
        d->scale_denom *= 2;
    jpeg_calc_output_dimensions(d);
    const lg_format format =
        d->raw_data_out ? jpeg_planes_format(chroma) : rgb_format(LG_SAMPLE_U8, has_inks(d));
    if (!still_begin_pixels(s, format, d->output_width, d->output_height, how, error))
        return false;
    if (how.header_only)
        return true;

    jpeg_start_decompress(d);
    (d->raw_data_out ? read_planes : read_rows)(d, &s->picture);
    jpeg_finish_decompress(d);
    return !has_inks(d) || convert_inks(s, error);
}

bool decode_jpeg(still *s, span file, reading how, lg_error *error)
{
    if (!segments_read(file, &s->metadata, &s->lost, &s->storage.jpeg.size, error))
        return false;
    jpeg_trap trap;
    decoder d = {.err = jpeg_trap_set(&trap, "cannot decode it", error)};
    const bool ok = decode(&d, s, file, how, error);
    if (!ok && trap.manager.msg_code == JERR_IMAGE_TOO_BIG)
        set_error(error, "it is %ux%u; the limit for a JPEG is %ld a side", d.image_width,
                  d.image_height, JPEG_MAX_DIMENSION);
    jpeg_destroy_decompress(&d);
    if (trap.skipped_bytes)
        note_loss(&s->lost,
                  "it has stray bytes, which can be a sign of damage; look at the result");
    return ok;
}
