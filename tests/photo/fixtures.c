#include "photo/fixtures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>
#include <lcms2.h>
#include <zlib.h>

/* TIFF's field types. */
enum {
    TYPE_ASCII = 2,
    TYPE_SHORT = 3,
    TYPE_LONG = 4,
    TYPE_UNDEFINED = 7
};

static buffer kept;

span keep(buffer file)
{
    ck_assert(!file.failed);
    buffer_add(&kept, (span){(const uint8_t *)&file.data, sizeof file.data});
    return span_of(&file);
}

static void free_kept(void)
{
    for (size_t i = 0; i < kept.size / sizeof(void *); i++)
        free(((void **)kept.data)[i]);
    buffer_free(&kept);
}

span read_whole(const char *path)
{
    FILE *file = fopen(path, "rbe");
    ck_assert_msg(file, "there is no %s", path);
    buffer content = {0};
    while (!feof(file) && !ferror(file))
        content.size += fread(buffer_reserve(&content, BUFSIZ), 1, BUFSIZ, file);
    fclose(file);
    return keep(content);
}

void write_whole(const char *path, span bytes)
{
    FILE *file = fopen(path, "wbe");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes.data, 1, bytes.size, file), bytes.size);
    ck_assert_int_eq(fclose(file), 0);
}

bool holds(span bytes, span part)
{
    return span_find(bytes, part) < bytes.size;
}

void tint(const double in[3], double out[3])
{
    out[0] = 0.2 + 0.6 * in[0] + 0.1 * in[1];
    out[1] = 0.05 + 0.7 * in[1] + 0.1 * in[2];
    out[2] = 0.6 * in[2] + 0.1 * in[0];
}

static void grey(const double in[3], double out[3])
{
    out[0] = out[1] = out[2] = 0.1 + 0.8 * in[1];
}

static void same(const double in[3], double out[3])
{
    memcpy(out, in, 3 * sizeof *in);
}

static void write_cube(const char *path, void (*look)(const double[3], double[3]))
{
    FILE *file = fopen(path, "we");
    ck_assert_ptr_nonnull(file);
    fputs("LUT_3D_SIZE 2\n", file);
    for (int i = 0; i < 8; i++) {
        double out[3];
        look((double[]){i & 1, i >> 1 & 1, i >> 2}, out);
        fprintf(file, "%f %f %f\n", out[0], out[1], out[2]);
    }
    ck_assert_int_eq(fclose(file), 0);
}

static void write_cubes(void)
{
    write_cube("tint.cube", tint);
    write_cube("grey.cube", grey);
    write_cube("same.cube", same);
}

TCase *add_photo_case(Suite *suite, const char *name)
{
    TCase *tests = add_shell_case(suite, name);
    tcase_add_checked_fixture(tests, write_cubes, free_kept);
    return tests;
}

double scene(int x, int y, int channel)
{
    return 0.5 + 0.35 * sin(x / (41.0 + 9 * channel) + y / (53.0 - 7 * channel) + 2 * channel);
}

void add_segment(buffer *segments, int marker, span signature, span body)
{
    buffer_add_number(segments, 0xff00 | marker, 2, BIG);
    buffer_add_number(segments, 2 + signature.size + body.size, 2, BIG);
    buffer_add(segments, signature);
    buffer_add(segments, body);
}

static void write_scene(struct jpeg_compress_struct *e, int grain)
{
    rng r = rng_start(grain);
    JSAMPROW row = must_alloc(e->image_width, e->input_components);
    while (e->next_scanline < e->image_height) {
        /* As inverted CMYK, R, G, B and 255 are that very colour. */
        for (int i = 0; i < (int)e->image_width * e->input_components; i++) {
            const int x = i / e->input_components, c = i % e->input_components;
            row[i] = c == 3 ? 255 : (JSAMPLE)lround(255 * scene(x, (int)e->next_scanline, c));
            row[i] += rng_int(&r, 0, grain);
        }
        jpeg_write_scanlines(e, &row, 1);
    }
    free(row);
}

span make_jpeg(jpeg_recipe r)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct e = {.err = jpeg_std_error(&errors)};
    unsigned char *data = NULL;
    unsigned long size = 0;
    const bool cmyk = r.space == JCS_CMYK || r.space == JCS_YCCK, mono = r.space == JCS_GRAYSCALE;
    jpeg_create_compress(&e);
    jpeg_mem_dest(&e, &data, &size);
    e.image_width = r.width;
    e.image_height = r.height;
    e.input_components = cmyk ? 4 : mono ? 1 : 3;
    e.in_color_space = cmyk ? JCS_CMYK : mono ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&e);
    jpeg_set_colorspace(&e, r.space ? (J_COLOR_SPACE)r.space : JCS_YCbCr);
    jpeg_set_quality(&e, r.quality ? r.quality : 97, TRUE);
    e.comp_info[0].h_samp_factor = r.across ? r.across : 1;
    e.comp_info[0].v_samp_factor = r.down ? r.down : 1;
    e.restart_interval = r.restart_interval;
    e.optimize_coding = r.optimized;
    e.arith_code = r.arithmetic;
    if (r.progressive)
        jpeg_simple_progression(&e);
    static const jpeg_scan_info scans[] = {
        {1, {0}, .Se = 63}, {1, {1}, .Se = 63}, {1, {2}, .Se = 63}};
    if (r.separate_scans) {
        e.scan_info = scans;
        e.num_scans = COUNT(scans);
    }
    jpeg_start_compress(&e, TRUE);
    write_scene(&e, r.grain);
    jpeg_finish_compress(&e);
    jpeg_destroy_compress(&e);

    buffer file = {0};
    buffer_add(&file, (span){data, 2});
    buffer_add(&file, r.segments);
    buffer_add(&file, (span){data + 2, size - 2});
    free(data);
    return keep(file);
}

void write_with(buffer segments, span appended)
{
    buffer file = {0};
    buffer_add(&file, make_jpeg((jpeg_recipe){48, 32, .segments = keep(segments)}));
    buffer_add(&file, appended);
    write_whole("in.jpg", keep(file));
}

span make_chunk(span type_and_data)
{
    buffer chunk = {0};
    buffer_add_number(&chunk, type_and_data.size - 4, 4, BIG);
    buffer_add(&chunk, type_and_data);
    buffer_add_number(&chunk, crc32(0, type_and_data.data, type_and_data.size), 4, BIG);
    return keep(chunk);
}

jpeg_facts read_jpeg(span file)
{
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct d = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&d);
    jpeg_mem_src(&d, file.data, file.size);
    jpeg_read_header(&d, TRUE);
    jpeg_facts f = {.recipe = {(int)d.image_width, (int)d.image_height, d.jpeg_color_space,
                               d.comp_info[0].h_samp_factor, d.comp_info[0].v_samp_factor,
                               .progressive = d.progressive_mode}};
    for (int c = 0; c < 2 && c < d.num_components; c++)
        for (int i = 0; i < 64; i++)
            f.tables[c][i] = d.quant_tbl_ptrs[d.comp_info[c].quant_tbl_no]->quantval[i];
    d.out_color_space = JCS_RGB;
    jpeg_start_decompress(&d);
    buffer rgb = {0};
    for (const size_t size = 3 * (size_t)d.output_width; d.output_scanline < d.output_height;
         rgb.size += size)
        jpeg_read_scanlines(&d, &(JSAMPROW){buffer_reserve(&rgb, size)}, 1);
    jpeg_finish_decompress(&d);
    jpeg_destroy_decompress(&d);
    ck_assert_int_eq(errors.num_warnings, 0);
    f.rgb = keep(rgb);
    return f;
}

double tint_error(const jpeg_facts *f, bool was_grey)
{
    double sum = 0;
    for (int i = 0; i < f->recipe.width * f->recipe.height; i++) {
        double before[3], after[3];
        for (int c = 0; c < 3; c++)
            before[c] = scene(i % f->recipe.width, i / f->recipe.width, was_grey ? 0 : c);
        tint(before, after);
        for (int c = 0; c < 3; c++)
            sum += pow(f->rgb.data[3 * i + c] - 255 * after[c], 2);
    }
    return sqrt(sum / (double)f->rgb.size);
}

static void add_entry(buffer *b, bool order, unsigned tag, unsigned type, size_t count,
                      size_t value)
{
    const int size = type == TYPE_SHORT ? 2 : 4;
    buffer_add_number(b, tag, 2, order);
    buffer_add_number(b, type, 2, order);
    buffer_add_number(b, count, 4, order);
    buffer_add_number(b, value, size, order);
    buffer_add_number(b, 0, 4 - size, order);
}

span make_exif(bool big_endian, span thumbnail)
{
    enum {
        MAKE = 50,
        PHOTO = 58,
        NOTE = 76,
        LENS = 94,
        SECOND = 104,
        THUMBNAIL = 134
    };
    const bool order = big_endian;
    buffer b = {0};
    buffer_add(&b, order ? LITERAL("MM\0*\0\0\0\10\0\3") : LITERAL("II*\0\10\0\0\0\3\0"));
    add_entry(&b, order, 271, TYPE_ASCII, 8, MAKE);
    add_entry(&b, order, 274, TYPE_SHORT, 1, 6);
    add_entry(&b, order, 34665, TYPE_LONG, 1, PHOTO);
    buffer_add_number(&b, thumbnail.size ? SECOND : 0, 4, order);
    buffer_add(&b, LITERAL("Canon\0\0\0"));
    buffer_add_number(&b, 1, 2, order);
    add_entry(&b, order, 37500, TYPE_UNDEFINED, SECOND - NOTE, NOTE);
    buffer_add_number(&b, 0, 4, order);
    buffer_add_number(&b, 1, 2, order);
    add_entry(&b, order, 149, TYPE_ASCII, 10, LENS);
    buffer_add_number(&b, 0, 4, order);
    buffer_add(&b, LITERAL("50mm lens\0"));
    buffer_add_number(&b, 2, 2, order);
    add_entry(&b, order, 513, TYPE_LONG, 1, THUMBNAIL);
    add_entry(&b, order, 514, TYPE_LONG, 1, thumbnail.size);
    buffer_add_number(&b, 0, 4, order);
    ck_assert_uint_eq(b.size, THUMBNAIL);
    buffer_add(&b, thumbnail);
    return keep(b);
}

span with_splice(span file, size_t at, size_t resume)
{
    buffer spliced = {0};
    buffer_add(&spliced, span_part(file, 0, at));
    buffer_add(&spliced, span_from(file, resume));
    return keep(spliced);
}

span save_profile(void *profile)
{
    buffer icc = {0};
    cmsUInt32Number size = 0;
    ck_assert(cmsSaveProfileToMem(profile, NULL, &size));
    ck_assert(cmsSaveProfileToMem(profile, buffer_reserve(&icc, size), &size));
    icc.size = size;
    cmsCloseProfile(profile);
    return keep(icc);
}

span make_icc(bool is_grey)
{
    const cmsCIExyY white = {0.3127, 0.3290, 1};
    const cmsCIExyYTRIPLE p3 = {{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
    cmsToneCurve *curve = cmsBuildGamma(NULL, 2.2);
    cmsHPROFILE profile =
        is_grey ? cmsCreateGrayProfile(cmsD50_xyY(), curve)
                : cmsCreateRGBProfile(&white, &p3, (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return save_profile(profile);
}
