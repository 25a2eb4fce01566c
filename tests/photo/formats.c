/* PNG and TIFF, sample for sample. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <tiffio.h>

#include "photo/fixtures.h"
#include "support/half.h"

typedef struct tiff_recipe {
    int width, height, bits; /* 32 is float */
    int colors, compression;
    bool alpha, premultiplied, separate, tiled, big_endian, big_tiff, unspecified;
} tiff_recipe;

enum {
    TILE = 16
};

/* Channel 3 is alpha. */
static double stored(const tiff_recipe *r, int x, int y, int channel)
{
    const double alpha = r->alpha ? 0.25 + scene(y, x, 0) * 0.75 : 1;
    const double value = channel == 3 ? alpha
                                      : scene(3 * x, 5 * y, r->colors == 1 ? 0 : channel) *
                                            (r->premultiplied ? alpha : 1);
    const double top = ldexp(1, r->bits) - 1;
    return r->bits == 32 ? (float)value : round(value * top) / top;
}

static void put_sample(void *samples, int index, int bits, double value)
{
    if (bits == 32)
        ((float *)samples)[index] = (float)value;
    else if (bits == 16)
        ((uint16_t *)samples)[index] = (uint16_t)lround(65535 * value);
    else
        ((uint8_t *)samples)[index] = (uint8_t)lround(255 * value);
}

static double get_sample(const void *samples, int index, int bits)
{
    return bits == 32   ? ((const float *)samples)[index]
           : bits == 16 ? ((const uint16_t *)samples)[index] / 65535.0
                        : ((const uint8_t *)samples)[index] / 255.0;
}

static void write_pieces(TIFF *tiff, const tiff_recipe *r, int first, int count)
{
    const int width = r->tiled ? TILE : r->width, height = r->tiled ? TILE : 1;
    void *piece = must_alloc((size_t)width * height * count, sizeof(float));
    for (int top = 0; top < r->height; top += height) {
        for (int left = 0; left < r->width; left += width) {
            for (int i = 0; i < width * height * count; i++) {
                const int sample = first + i % count;
                put_sample(piece, i, r->bits,
                           stored(r, left + i / count % width, top + i / count / width,
                                  sample == r->colors ? 3 : sample));
            }
            ck_assert_int_gt(r->tiled ? TIFFWriteTile(tiff, piece, left, top, 0, first)
                                      : TIFFWriteScanline(tiff, piece, top, first),
                             0);
        }
    }
    free(piece);
}

static void write_tiff(const char *path, const tiff_recipe *r, int pages)
{
    const int samples = r->colors + r->alpha;
    const uint16_t extra = r->unspecified     ? EXTRASAMPLE_UNSPECIFIED
                           : r->premultiplied ? EXTRASAMPLE_ASSOCALPHA
                                              : EXTRASAMPLE_UNASSALPHA;
    TIFF *tiff = TIFFOpen(path, (char[]){'w', r->big_endian ? 'b' : 'l', r->big_tiff ? '8' : 0, 0});
    for (int page = 0; page < pages; page++) {
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, r->width);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, r->height);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, r->bits);
        TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples);
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                     r->bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                     r->colors == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                     r->separate ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, r->compression);
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, r->alpha, &extra);
        TIFFSetField(tiff, TIFFTAG_ARTIST, "Zo\xc3\xab");
        TIFFSetField(tiff, r->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, TILE);
        if (r->tiled)
            TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
        for (int first = 0; first < (r->separate ? samples : 1); first++)
            write_pieces(tiff, r, first, r->separate ? 1 : samples);
        ck_assert(TIFFWriteDirectory(tiff));
    }
    TIFFClose(tiff);
}

static bool is_tinted(const tiff_recipe *r, const void *row, int x, int y)
{
    const double limit = r->bits == 32 ? 1e-5 : 0.6 / (ldexp(1, r->bits) - 1);
    const int samples = 3 + r->alpha;
    const double alpha = stored(r, x, y, 3), coverage = r->premultiplied ? alpha : 1;
    double before[3], after[3];
    for (int c = 0; c < 3; c++)
        before[c] = stored(r, x, y, c) / coverage;
    tint(before, after);
    for (int c = 0; c < samples; c++) {
        const double miss = fabs(get_sample(row, x * samples + c, r->bits) -
                                 (c == 3 ? alpha : after[c] * coverage));
        if (!(miss <= limit))
            return false;
    }
    return true;
}

static void assert_tinted(const char *path, const tiff_recipe *r)
{
    TIFF *tiff = TIFFOpen(path, "r");
    ck_assert_ptr_nonnull(tiff);
    ck_assert_int_eq(TIFFScanlineSize(tiff), r->width * (3 + r->alpha) * r->bits / 8);
    const char *artist = "";
    TIFFGetField(tiff, TIFFTAG_ARTIST, &artist);
    ck_assert_str_eq(artist, "Zo\xc3\xab");
    void *row = must_alloc(TIFFScanlineSize(tiff), 1);
    int wrong = 0;
    for (int y = 0; y < r->height; y++) {
        wrong += TIFFReadScanline(tiff, row, y, 0) != 1;
        for (int x = 0; x < r->width; x++)
            wrong += !is_tinted(r, row, x, y);
    }
    free(row);
    TIFFClose(tiff);
    ck_assert_msg(!wrong, "%s has %d wrong pixels", path, wrong);
}

static const char *numbered(const char *folder, int number)
{
    static char path[32];
    snprintf(path, sizeof path, "%s/%d.tif", folder, number);
    return path;
}

static tiff_recipe random_recipe(rng *r, int most_bits)
{
    static const int compressions[] = {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE,
                                       COMPRESSION_PACKBITS};
    const uint64_t coins = rng_bits(r);
    return (tiff_recipe){rng_int(r, 1, 50),
                         rng_int(r, 1, 50),
                         8 << rng_int(r, 0, most_bits / 16),
                         coins & 1 ? 1 : 3,
                         compressions[coins >> 1 & 3],
                         .alpha = coins & 8,
                         .premultiplied = most_bits == 32 && (coins & 24) == 24,
                         .separate = coins & 32,
                         .tiled = coins & 64,
                         .big_endian = coins & 128,
                         .big_tiff = coins & 256};
}

START_TEST(tiff_keeps_depth_and_alpha_in_any_layout)
{
    rng r = rng_start(3);
    tiff_recipe recipes[120];
    must("mkdir in");
    for (int i = 0; i < COUNT(recipes); i++) {
        recipes[i] = random_recipe(&r, 32);
        recipes[i].height += i ? 0 : 1100; /* several bands on any device */
        write_tiff(numbered("in", i), &recipes[i], 1);
    }
    lutgrade("in" TINT "-o out");
    for (int i = 0; i < COUNT(recipes); i++)
        assert_tinted(numbered("out", i), &recipes[i]);
}
END_TEST

START_TEST(png_keeps_depth_and_alpha)
{
    rng r = rng_start(4);
    tiff_recipe recipes[40];
    must("mkdir in");
    for (int i = 0; i < COUNT(recipes); i++) {
        recipes[i] = random_recipe(&r, 16);
        write_tiff(numbered("in", i), &recipes[i], 1);
    }
    lutgrade("in --lut same.cube --format png -o png");
    lutgrade("png" TINT "--format tif -o out");
    for (int i = 0; i < COUNT(recipes); i++)
        assert_tinted(numbered("out", i), &recipes[i]);
}
END_TEST

START_TEST(other_programs_pictures_come_through_unchanged)
{
    must("mkdir in; ffmpeg -v error -f lavfi -i testsrc2=s=38x22 -frames:v 1 a.png; set --;"
         "for f in monob pal8 gray ya8 gray16be rgba64be; do for e in png tif; do"
         "  set -- \"$@\" -pix_fmt $f in/$f.$e; done; done;"
         "ffmpeg -v error -i a.png \"$@\" -flags +ildct in/interlaced.png");
    lutgrade("in --lut same.cube -o out");
    must("for d in in out; do set --; n=0; maps=; for f in $d/*; do set -- \"$@\" -i $f;"
         "  maps=\"$maps -map $n\"; n=$((n + 1)); done;"
         "ffmpeg -v error \"$@\" $maps -pix_fmt rgba -f framemd5 - | grep -v '^#' >$d.md5; done;"
         "test $(wc -l <out.md5) = 13 && diff in.md5 out.md5 >&2");
}
END_TEST

START_TEST(what_cannot_be_kept_is_refused_or_named)
{
    const tiff_recipe plain = {40, 40, 16, 3, COMPRESSION_NONE, .alpha = true};
    write_tiff("alpha.tif", &plain, 1);
    write_tiff("pages.tif", &plain, 2);
    assert_contains(lutgrade("alpha.tif" TINT "-o a.jpg"), "laid on white");
    assert_fails(try_lutgrade("pages.tif" TINT "-o b.tif"), 1, "several pages");
    lutgrade("alpha.tif" TINT "-o a.png");
    must("head -c 300 a.png >cut.png; head -c 3000 alpha.tif >cut.tif; : >empty.jpg;"
         "printf GIF89a >a.gif");
    assert_fails(try_lutgrade("cut.png" TINT "-o b.png"), 1, "cut short");
    assert_fails(try_lutgrade("cut.tif" TINT "-o b.tif"), 1, "cut short");
    assert_fails(try_lutgrade("empty.jpg" TINT "-o b.jpg"), 1, "empty");
    assert_fails(try_lutgrade("a.gif" TINT "-o b.jpg"), 1, "GIF");
    assert_fails(try_lutgrade("a.png" TINT "-o b.gif"), 2, ".jpg, .png, .tif");
    assert_fails(try_lutgrade("a.png" TINT "--format jpg -o b.png"), 2, "contradicts");
    assert_fails(try_lutgrade("a.png" TINT "--overwrite -o a.png"), 1, "never replaced");
    assert_fails(sh("ulimit -f 1; lutgrade alpha.tif" TINT "-o b.tif"), 1, "cannot write");
    assert_lacks(must("ls -A"), "\nb.");
}
END_TEST

START_TEST(an_animated_png_is_refused)
{
    must("ffmpeg -v error -f lavfi -i testsrc2=s=16x16 -frames:v 3 -f apng a.png");
    assert_fails(try_lutgrade("a.png" TINT "-o b.png"), 1, "animated");
}
END_TEST

START_TEST(an_extra_channel_does_not_become_transparency)
{
    write_tiff("in.tif",
               &(tiff_recipe){8, 8, 8, 3, COMPRESSION_NONE, .alpha = true, .unspecified = true}, 1);
    assert_contains(lutgrade("in.tif --lut identity -o out.png"), "extra channel");
    ck_assert_str_eq(must("ffprobe -v error -show_entries stream=pix_fmt -of csv=p=0 out.png"),
                     "rgb24");
}
END_TEST

/* One pixel of three samples. */
static void write_dot(const char *path, int photometric, int format, int bits, void *samples)
{
    TIFF *tiff = TIFFOpen(path, "w");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 1);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 3);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, format);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    ck_assert_int_eq(TIFFWriteScanline(tiff, samples, 0, 0), 1);
    TIFFClose(tiff);
}

static void read_dot(const char *path, int format, int bits, void *samples)
{
    TIFF *tiff = TIFFOpen(path, "r");
    uint16_t found = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &found);
    ck_assert_int_eq(found, format);
    ck_assert_int_eq(TIFFScanlineSize(tiff), 3 * bits / 8);
    ck_assert_int_eq(TIFFReadScanline(tiff, samples, 0, 0), 1);
    TIFFClose(tiff);
}

START_TEST(half_floats_are_graded_as_such)
{
    uint16_t halves[] = {0x3400, 0x3800, 0x3a00}; /* 0.25, 0.5 and 0.75 */
    write_dot("in.tif", PHOTOMETRIC_RGB, SAMPLEFORMAT_IEEEFP, 16, halves);
    lutgrade("in.tif" TINT "-o out.tif");
    read_dot("out.tif", SAMPLEFORMAT_IEEEFP, 16, halves);
    double wanted[3];
    tint((double[]){0.25, 0.5, 0.75}, wanted);
    for (int c = 0; c < 3; c++)
        ck_assert_double_eq_tol(decode_half(halves[c]), wanted[c], 5e-4);
}
END_TEST

START_TEST(lab_becomes_srgb)
{
    uint8_t samples[] = {128, 40, (uint8_t)-30};
    write_dot("in.tif", PHOTOMETRIC_CIELAB, SAMPLEFORMAT_UINT, 8, samples);
    assert_contains(lutgrade("in.tif --lut same.cube -o out.tif"), "it is Lab");
    read_dot("out.tif", SAMPLEFORMAT_UINT, 8, samples);
    const double wanted[] = {166, 92, 172}; /* of L 50.2, a 40, b -30 under D50 */
    for (int c = 0; c < 3; c++)
        ck_assert_double_eq_tol(samples[c], wanted[c], 2);
}
END_TEST

enum {
    SIDE = 8
};

/* Starts a square picture of 8 bits. */
static void describe_square(TIFF *tiff, int side, int photometric, int samples)
{
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, side);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, side);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
}

static const struct {
    int photometric, colors;
    bool separate;
} layered[] = {{PHOTOMETRIC_RGB, 3, false},
               {PHOTOMETRIC_RGB, 3, true},
               {PHOTOMETRIC_MINISBLACK, 1, false},
               {PHOTOMETRIC_SEPARATED, 4, false}};

/* The second of three further channels is alpha, which is 0 throughout. */
START_TEST(further_channels_are_kept_and_what_alpha_hides_stays_hidden)
{
    const int colors = layered[_i].colors, samples = colors + 3;
    const int planes = layered[_i].separate ? samples : 1;
    const uint16_t kinds[] = {EXTRASAMPLE_UNSPECIFIED, EXTRASAMPLE_UNASSALPHA,
                              EXTRASAMPLE_UNSPECIFIED};
    uint8_t data[SIDE * SIDE * 7];
    for (int i = 0; i < SIDE * SIDE * samples; i++) {
        const int pixel = planes > 1 ? i % (SIDE * SIDE) : i / samples,
                  sample = planes > 1 ? i / (SIDE * SIDE) : i % samples;
        data[i] = sample == colors + 1 ? 0 : 3 * pixel + sample - colors + 9;
    }
    TIFF *tiff = TIFFOpen("in.tif", "w");
    describe_square(tiff, SIDE, layered[_i].photometric, samples);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                 planes > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 3, kinds);
    for (int i = 0, size = SIDE * SIDE * samples / planes; i < planes; i++)
        ck_assert_int_eq(TIFFWriteEncodedStrip(tiff, i, data + i * size, size), size);
    TIFFClose(tiff);

    assert_lacks(lutgrade("in.tif" TINT "-o out.tif"), "channels");
    tiff = TIFFOpen("out.tif", "r");
    uint16_t count = 0, *found = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &found);
    ck_assert_int_eq(count, 3);
    for (int i = 0; i < COUNT(kinds); i++)
        ck_assert_int_eq(found[i], kinds[i]);
    ck_assert_int_eq(TIFFReadEncodedStrip(tiff, 0, data, sizeof data), SIDE * SIDE * 6);
    TIFFClose(tiff);
    for (int i = 0; i < SIDE * SIDE; i++)
        ck_assert_mem_eq(data + 6 * i + 3, ((uint8_t[]){3 * i + 9, 0, 3 * i + 11}), 3);

    assert_contains(lutgrade("in.tif" TINT "-o out.jpg"), "no place for its extra channels");
    const span rgb = read_jpeg(read_whole("out.jpg")).rgb;
    for (size_t i = 0; i < rgb.size; i++)
        ck_assert_int_eq(rgb.data[i], 255);
}
END_TEST

START_TEST(translucent_pixels_are_graded_and_then_laid_on_white)
{
    uint8_t data[SIDE * SIDE][4];
    for (int i = 0; i < COUNT(data); i++)
        memcpy(data[i], (uint8_t[]){0, 0, 0, 102}, 4);
    TIFF *tiff = TIFFOpen("in.tif", "w");
    describe_square(tiff, SIDE, PHOTOMETRIC_RGB, 4);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA});
    TIFFWriteEncodedStrip(tiff, 0, data, sizeof data);
    TIFFClose(tiff);
    lutgrade("in.tif" TINT "-o out.jpg");
    const span rgb = read_jpeg(read_whole("out.jpg")).rgb;
    for (int c = 0; c < 3; c++) /* 0.4 of the tinted black, and 0.6 of white */
        ck_assert_double_eq_tol(rgb.data[c], ((double[]){173.4, 158.1, 153})[c], 1.5);
    must("lutgrade preview in.tif --lut identity -o split.jpg");
    ck_assert_double_eq_tol(read_jpeg(read_whole("split.jpg")).rgb.data[0], 0.6 * 127.5, 3);
}
END_TEST

START_TEST(pictures_in_sub_directories_count_as_those_in_the_chain_do)
{
    uint8_t data[SIDE * SIDE] = {0};
    TIFF *tiff = TIFFOpen("in.tif", "w");
    for (int i = 0; i < 3; i++) {
        describe_square(tiff, SIDE, PHOTOMETRIC_MINISBLACK, 1);
        if (i == 0)
            TIFFSetField(tiff, TIFFTAG_SUBIFD, 2, (toff_t[2]){0});
        else if (i == 1 || !_i)
            TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
        TIFFWriteEncodedStrip(tiff, 0, data, sizeof data);
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    assert_fails(try_lutgrade("in.tif" TINT "-o out.tif"), _i,
                 _i ? "several pages" : "reduced copies");
}
END_TEST

START_TEST(a_damaged_fax_is_refused)
{
    rng r = rng_start(5);
    uint8_t bits[64 * 8];
    for (int i = 0; i < COUNT(bits); i++)
        bits[i] = rng_int(&r, 0, 255);
    TIFF *tiff = TIFFOpen("in.tif", "w");
    describe_square(tiff, 64, PHOTOMETRIC_MINISWHITE, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, _i ? COMPRESSION_CCITTFAX4 : COMPRESSION_CCITTFAX3);
    TIFFWriteEncodedStrip(tiff, 0, bits, sizeof bits);
    TIFFClose(tiff);
    lutgrade("in.tif" TINT "-o whole.png");
    must("dd if=/dev/zero of=in.tif bs=200 seek=1 count=2 conv=notrunc");
    assert_fails(try_lutgrade("in.tif" TINT "-o out.png"), 1, "damaged");
}
END_TEST

void add_format_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "formats");
    tcase_add_test(tests, tiff_keeps_depth_and_alpha_in_any_layout);
    tcase_add_loop_test(tests, further_channels_are_kept_and_what_alpha_hides_stays_hidden, 0,
                        COUNT(layered));
    tcase_add_test(tests, translucent_pixels_are_graded_and_then_laid_on_white);
    if (test_target.device != LG_DEVICE_CPU)
        return;
    tcase_add_test(tests, png_keeps_depth_and_alpha);
    tcase_add_test(tests, other_programs_pictures_come_through_unchanged);
    tcase_add_test(tests, what_cannot_be_kept_is_refused_or_named);
    tcase_add_test(tests, an_animated_png_is_refused);
    tcase_add_test(tests, an_extra_channel_does_not_become_transparency);
    tcase_add_test(tests, half_floats_are_graded_as_such);
    tcase_add_test(tests, lab_becomes_srgb);
    tcase_add_loop_test(tests, pictures_in_sub_directories_count_as_those_in_the_chain_do, 0, 2);
    tcase_add_loop_test(tests, a_damaged_fax_is_refused, 0, 2);
}
