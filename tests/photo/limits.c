/* Just past each limit of docs/limits.md, a command must refuse quickly and in little memory. */
#include <stdio.h>
#include <stdlib.h>

#include <lutgrade/lutgrade.h>
#include <zlib.h>

#include "photo/fixtures.h"

/* The sanitizers reserve terabytes of addresses. */
#ifdef CAN_INJECT_FAULTS
#define CAPS "ulimit -t 5; ulimit -v 1000000; "
#else
#define CAPS "ulimit -t 30; "
#endif

#define GRADE "lutgrade in --device cpu --threads 1 --lut identity -o "
#define EVAL "lutgrade eval --lut "
#define CLF(nodes)                                                 \
    "{ echo '<ProcessList id=\"a\" compCLFversion=\"3\">'; " nodes \
    "; echo '</ProcessList>'; } >a.clf;" EVAL "a.clf"
#define CLIP(options)                                  \
    FFMPEG "-f lavfi -i color=s=16x16:d=0.08 " options \
           " -c:v rawvideo -threads 1 -f matroska in;" GRADE "a.mkv"
#define DEPTHS " inBitDepth=\"32f\" outBitDepth=\"32f\""

static const char *const commands[][2] = {
    {"lutgrade eval $(yes -- '--lut mono' | head -n 17)", "16"},
    {"lutgrade in --lut mono -o out $(yes -- '--in-space *=srgb' | head -n 33)", "32"},
    {EVAL "mono --threads 1025", "1024"},
    {GRADE "out --shard 1/100001", "100000"},
    {"printf %04097d 0 | " EVAL "mono", "line 1: it is over 4096 bytes long"},
    {"echo LUT_3D_SIZE 257 >a.cube;" EVAL "a.cube", "from 2 to 256"},
    {"echo LUT_1D_SIZE 65537 >a.cube;" EVAL "a.cube", "from 2 to 65536"},
    {"seq -s ' ' 0 1025 >a.3dl;" EVAL "a.3dl", "1026 points; the limit is 1025"},
    {"truncate -s 1073741825 a.cube;" EVAL "a.cube", "limit of 1024 MiB"},
    {CLF("yes '<ASC_CDL" DEPTHS " style=\"Fwd\"/>' | head -n 257"), "256"},
    {CLF("yes '<Info>' | head -n 64"), "64 deep"},
    {CLF("yes '<Info/>' | head -n 1000000"), "1000000 elements"},
    {"truncate -s 67108865 a.cdl; lutgrade eval --cdl a.cdl", "limit of 64 MiB"},
    {"{ printf 'Heading\\nColumn\\nName\\tASC_SAT\\nData\\n'; seq -f '%.0f\t1' 100001; } >a.ale;"
     "lutgrade info a.ale",
     "100000"},
    {"truncate -s 67108865 a.icc;" EVAL "mono --lut-space a.icc", "limit of 64 MiB"},
    {"truncate -s 16777217 a.safetensors; lutgrade info a.safetensors", "limit of 16 MiB"},
    {"lutgrade fit a.png b.png --size 66 -o a.cube", "at most 65"},
    {"mkdir d; touch $(seq -f d/%.0f.png 10001); lutgrade train d -o a.safetensors",
     "the limit is 10000"},
    {"mkdir d; touch $(seq -f d/%.0f.cube 4001); lutgrade preview in --lut-dir d -o a.png",
     "more than 4000"},
    {"mkdir -p in/$(yes a/ | head -n 257 | tr -d '\\n');" GRADE "out", "over 256 folders deep"},
    {"printf '\\377\\330\\377' >in; truncate -s 17179869185 in;" GRADE "a.jpg", "over 16 GiB"},
    {"printf 'YUV4MPEG2 W16385 H16 F25:1\\nFRAME\\n' >in;" GRADE "a.mp4", "16384 a side"},
    {"printf 'YUV4MPEG2 W16000 H8126 F25:1\\nFRAME\\n' >in;" GRADE "a.mp4", "130 megapixels"},
    {CLIP("$(yes -- '-map 0' | head -n 501)"), "over 500 tracks"},
    {CLIP("$(seq -f '-metadata k%.0f=v' 2001)"), "over 2000 tags"},
    {"{ echo ';FFMETADATA1'; seq 2001 | sed 's/.*/[CHAPTER]\\nSTART=&000000\\nEND=&900000/'; } "
     ">c;" CLIP("-i c"),
     "over 2000 chapters"},
    {GRADE "a.mp4 $(yes -- '--encoder-opt a=1' | head -n 65)", "64"},
    {CLIP("-vf setpts=N*3602/TB -frames:v 2 -vsync passthrough") " && " GRADE "a.y4m",
     "over 3600 s"},
};

START_TEST(a_command_past_a_limit_is_refused)
{
    const outcome run = sh(CAPS "%s", commands[_i][0]);
    assert_contains(run.err, commands[_i][1]);
    ck_assert(run.status == 1 || run.status == 2);
}
END_TEST

/* Through the library, since a command would spend seconds on reading the file. */
START_TEST(xml_past_its_limit_is_refused)
{
    char *xml = must_alloc(LG_MAX_XML_BYTES + 1, 1);
    xml[0] = '<';
    lg_look *look;
    lg_error error;
    assert_ok(lg_look_create(&look, &error));
    assert_refused(
        lg_look_add_memory(look, xml, LG_MAX_XML_BYTES + 1, "a.clf", NULL, 1, NULL, &error),
        LG_ERROR_LIMIT, "512 MiB");
    lg_look_destroy(look);
    free(xml);
}
END_TEST

static void add_repeated(buffer *to, span bytes, int count)
{
    while (count--)
        buffer_add(to, bytes);
}

static span png_of(uint32_t width, uint32_t height, span chunk, int count)
{
    buffer header = {0}, file = {0};
    buffer_add(&header, LITERAL("IHDR"));
    buffer_add_number(&header, (uint64_t)width << 32 | height, 8, BIG);
    buffer_add(&header, LITERAL("\10\0\0\0\0"));
    buffer_add(&file, LITERAL("\x89PNG\r\n\x1a\n"));
    buffer_add(&file, make_chunk(keep(header)));
    add_repeated(&file, chunk, count);
    buffer_add(&file,
               make_chunk(LITERAL("IDAT\x78\x9c\x63\x60\0\0\0\2\0\1"))); /* one black pixel */
    buffer_add(&file, make_chunk(LITERAL("IEND")));
    return keep(file);
}

/* It unpacks to a little over 1 MiB. */
static span packed_text(void)
{
    enum {
        SIZE = 1 << 20
    };
    buffer chunk = {0};
    uint8_t *words = must_alloc(SIZE, 1);
    uLongf size = SIZE;
    memset(words, 'a', SIZE);
    buffer_add(&chunk, LITERAL("zTXtTitle\0\0"));
    ck_assert_int_eq(compress(buffer_reserve(&chunk, size), &size, words, SIZE), Z_OK);
    chunk.size += size;
    free(words);
    return make_chunk(keep(chunk));
}

static span jpeg_of(span segment, int count)
{
    buffer segments = {0};
    add_repeated(&segments, segment, count);
    return make_jpeg((jpeg_recipe){8, 8, .segments = keep(segments)});
}

/* One grey pixel of `channels` samples, with `tags` tags in all. Each reduced copy has just one. */
static span tiff_of(int tags, int channels, int copies)
{
    const unsigned known[][2] = {{256, 1}, {257, 1},        {258, 8},       {262, 1},
                                 {273, 8}, {277, channels}, {279, channels}};
    buffer file = {0};
    buffer_add(&file, LITERAL("II*\0\x80\0\0\0"));
    add_repeated(&file, LITERAL("\0"), 0x80 - 8);
    buffer_add_number(&file, tags, 2, !BIG);
    for (int i = 0; i < tags; i++) {
        buffer_add_number(&file, i < COUNT(known) ? known[i][0] : 60000U + i, 2, !BIG);
        buffer_add(&file, LITERAL("\3\0\1\0\0\0"));
        buffer_add_number(&file, i < COUNT(known) ? known[i][1] : 1, 4, !BIG);
    }
    while (copies--) {
        buffer_add_number(&file, file.size + 4, 4, !BIG);
        buffer_add(&file, LITERAL("\1\0\xfe\0\4\0\1\0\0\0\1\0\0\0"));
    }
    buffer_add_number(&file, 0, 4, !BIG);
    return keep(file);
}

static span segment_of(int marker, span signature, span body)
{
    buffer segment = {0};
    add_segment(&segment, marker, signature, body);
    return keep(segment);
}

static void assert_photo_refused(span file, const char *words)
{
    write_whole("in", file);
    assert_fails(sh(CAPS GRADE "out.tif"), 1, words);
}

static void assert_photo_graded(span file)
{
    write_whole("in", file);
    must(CAPS GRADE "out.tif; rm out.tif");
}

START_TEST(a_photo_past_a_limit_is_refused)
{
    static const uint8_t zeros[65533];
    const span none = {0}, text = make_chunk(LITERAL("tEXtTitle\0a"));
    assert_photo_refused(png_of(131073, 1, none, 0), "131073x1; the limit");
    assert_photo_refused(png_of(40000, 25001, none, 0), "1000 megapixels");
    assert_photo_refused(png_of(1, 1, text, 1001), "over 1000 chunks");
    assert_photo_graded(png_of(1, 1, text, 1000));
    assert_photo_refused(png_of(1, 1, packed_text(), 64), "over 64 MiB of metadata");
    assert_photo_refused(jpeg_of(segment_of(0xe5, none, (span){zeros, sizeof zeros}), 1024),
                         "over 64 MiB of metadata");
    assert_photo_refused(jpeg_of(segment_of(0xda, none, none), 500), "over 500 scans");
    assert_photo_refused(jpeg_of(segment_of(0xe1, LITERAL("Exif\0\0"), tiff_of(4097, 1, 0)), 1),
                         "over 4096 tags");
    assert_photo_refused(tiff_of(4097, 1, 0), "over 4096 tags");
    assert_photo_graded(tiff_of(4000, 62, 64));
    assert_photo_refused(tiff_of(7, 65, 0), "65 channels; the limit is 64");
    assert_photo_refused(tiff_of(7, 1, 65), "over 64 reduced copies");
    write_whole("in", jpeg_of(segment_of(0xfe, none, LITERAL("a")), 1001));
    assert_fails(sh(CAPS GRADE "out.png"), 1, "would have over 1000 chunks");

    buffer wide = {0};
    buffer_add(&wide, jpeg_of(none, 0));
    store_number(wide.data + span_find(span_of(&wide), LITERAL("\xff\xc0")) + 7, 65501, 2, BIG);
    assert_photo_refused(keep(wide), "the limit for a JPEG is 65500");
}
END_TEST

#ifdef CAN_INJECT_FAULTS
/* Each large allocation fails in turn. */
START_TEST(running_out_of_memory_is_not_called_damage)
{
    const char *extension = _i ? "png" : "tif";
    write_whole("a.jpg", make_jpeg((jpeg_recipe){200, 100, .across = 1}));
    lutgrade("a.jpg" TINT "-o in.%s", extension);
    int failures = 0;
    for (int nth = 1;; nth++) {
        const outcome run =
            sh("LD_PRELOAD=$BUILD/inject-faults.so FAIL_ALLOCATION=%d lutgrade in.%s" TINT
               "--device cpu --threads 1 --overwrite -o out.%s",
               nth, extension, extension);
        if (!strstr(run.err, "injected"))
            break;
        assert_lacks(run.err, "warning");
        if (run.status)
            assert_fails(run, 1, "out of memory");
        failures += run.status;
    }
    ck_assert_int_gt(failures, 2);
}
END_TEST
#endif

void add_limit_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "limits");
    tcase_add_loop_test(tests, a_command_past_a_limit_is_refused, 0, COUNT(commands));
    tcase_add_test(tests, xml_past_its_limit_is_refused);
    tcase_add_test(tests, a_photo_past_a_limit_is_refused);
#ifdef CAN_INJECT_FAULTS
    tcase_add_loop_test(tests, running_out_of_memory_is_not_called_damage, 0, 2);
#endif
}
