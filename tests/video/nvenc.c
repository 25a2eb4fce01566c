/* Hardware encoders, against stand_in_nvenc.c. On CUDA the rest of the driver is the real one. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "video/clips.h"

#undef fail /* Check has one too */
#include "video/codec/hardware_tuning.h"
#include "video/encode/encoder.h"

enum {
    FRAMES = 9
};

#define X264 "-c:v libx264 -preset ultrafast "
#define X265 "-c:v libx265 -preset ultrafast "
#define TURNED "-vf colorchannelmixer=0:1:0:0:0:0:1:0:1:0:0:0,format=yuv444p -f image2 "
#define GROUPS "bframes=3:b-adapt=0:b-pyramid=0:scenecut=0"
#define HDR10                                                                                 \
    "max-cll=1000,2:master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(" \
    "10000000,1)"

/* The packets that the stand-in replays, and the clips. */
static const char *const outputs[] = {
    (TURNED X264 "-x264-params " GROUPS " h264-%d"),
    (TURNED X265 "-x265-params log-level=error:info=0:" GROUPS " hevc-%d"),
    (X264 "in.mp4"),
    (X264 "-pix_fmt yuv420p10le deep.mp4"),
    (X265 "-pix_fmt yuv420p10le -color_trc smpte2084 -x265-params 'log-level=error:" HDR10
          "' hdr.mp4"),
    "-vf 'setpts=PTS+3*gt(N\\,4)' -fps_mode vfr -c:v ffv1 uneven.mkv",
    "-c:v png -pix_fmt rgba alpha.mov",
    "-vf setfield=tff -field_order tt fields.y4m",
    "-strict -1 -pix_fmt yuv422p10le 422.y4m",
    "-strict -1 -pix_fmt yuv444p12le 444.y4m",
};

static char fixtures[PATH_MAX];

/* Once for all tests. The width is such that rows are padded. */
static void make_fixtures(void)
{
    char options[2048] = "";
    for (int i = 0; i < COUNT(outputs); i++)
        av_strlcatf(options, sizeof options, " -frames:v %d %s", FRAMES, outputs[i]);
    av_strlcpy(fixtures, must("mktemp -d"), sizeof fixtures);
    must("cd %s; " FFMPEG "-f lavfi -i testsrc2=s=136x72:r=30000/1001 %s", fixtures, options);
    must("ln -s \"$(realpath -e \"$BUILD/stand-in-nvenc.so\")\" %s/libnvidia-encode.so.1",
         fixtures);
    if (test_target.device != LG_DEVICE_CUDA)
        must("ln -s \"$(realpath -e \"$BUILD/stand-in-cuda.so\")\" %s/libcuda.so.1", fixtures);
}

static void remove_fixtures(void)
{
    must("rm -r %s", fixtures);
}

static void link_fixtures(void)
{
    must("ln -s %s/* .", fixtures);
}

/* `hardware` is the stand-in's $NVENC. */
static outcome try_on(const char *device, const char *hardware, const char *arguments)
{
    return sh("NVENC='%s' LD_LIBRARY_PATH=\"$PWD${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\" "
              "lutgrade --device %s --lut turn.cube %s",
              hardware, device, arguments);
}

static const char *target_device(void)
{
    return test_target.device == LG_DEVICE_CUDA ? "cuda" : "cpu";
}

/* Returns the messages. */
static const char *encode(const char *hardware, const char *arguments)
{
    const outcome result = try_on(target_device(), hardware, arguments);
    ck_assert_msg(result.status == 0, "exit %d: %.2000s", result.status, result.err);
    return result.err;
}

/* Every context and every frame was of these kinds. */
static void assert_memory(bool on_gpu)
{
    ck_assert_str_eq(must("grep -oE '^(context|memory)=[a-z]*' nvenc.log | sort -u | xargs"),
                     on_gpu ? "context=primary memory=device" : "context=other memory=host");
}

/* NVENC was given what the same grade writes to y4m. CUDA has a kernel for each layout, and they
 * may round differently. */
static void assert_pixels(const char *device, const char *input, const char *format)
{
    must("lutgrade --device %s --lut turn.cube %s --pix-fmt %s -o expected.y4m", device, input,
         format);
    const enum AVPixelFormat id = av_get_pix_fmt(format);
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(id);
    const int samples = 136 * 72 + (2 * 136 * 72 >> (d->log2_chroma_w + d->log2_chroma_h));
    FILE *expected = fopen("expected.y4m", "r"), *given = fopen("nvenc.yuv", "r");
    char line[256];
    ck_assert(expected && given && fgets(line, sizeof line, expected));
    int worst = 0, count = 0;
    for (int frame = 0; frame < FRAMES && fgets(line, sizeof line, expected); frame++) {
        for (int i = 0; i < samples; i++) {
            uint16_t a = 0, b = 0;
            count += fread(&a, pixels_depth(id) > 8 ? 2 : 1, 1, expected) && fread(&b, 2, 1, given);
            worst = FFMAX(worst, abs(a - b));
        }
    }
    ck_assert_int_eq(count, FRAMES * samples);
    ck_assert_int_eq(fgetc(given), EOF);
    ck_assert_int_le(worst, test_target.device == LG_DEVICE_CUDA);
    fclose(expected);
    fclose(given);
}

START_TEST(b_frames_keep_their_times)
{
    encode("", "uneven.mkv --codec h264_nvenc -o out.mp4");
    assert_same_times("uneven.mkv", "out.mp4", 0, 0);
    assert_contains(must("cat nvenc.log"), "rate=30000/1001 high=1 fields=0 cq=18 b=0");
}
END_TEST

static const struct {
    const char *hardware, *input, *options, *format, *warning;
} formats[] = {
    {"", "in.mp4", "--codec h264_nvenc", "yuv420p", NULL},
    {"444 10bit", "422.y4m", "--codec hevc_nvenc", "yuv420p10le", "writing yuv420p10le"},
    {"444 10bit", "444.y4m", "--codec hevc_nvenc", "yuv444p10le", "writing yuv444p10le"},
    {"444", "deep.mp4", "--codec h264_nvenc", "yuv420p", "writing yuv420p"},
    {"444", "alpha.mov", "--codec hevc_nvenc", "yuv444p", "writing yuv444p, on black"},
    {"10bit", "in.mp4", "--codec hevc_nvenc --pix-fmt yuv420p10", "yuv420p10le", NULL},
};

START_TEST(graded_frames_arrive_in_the_best_format_where_they_lie)
{
    char arguments[128];
    snprintf(arguments, sizeof arguments, "%s %s -o out.mp4", formats[_i].input,
             formats[_i].options);
    const char *messages = encode(formats[_i].hardware, arguments);
    if (formats[_i].warning)
        assert_contains(messages, formats[_i].warning);
    else
        assert_lacks(messages, "warning");
    assert_memory(test_target.device == LG_DEVICE_CUDA);
    assert_pixels(target_device(), formats[_i].input, formats[_i].format);
}
END_TEST

/* So short a clip is not worth grading on the GPU, but `auto` lends NVENC the context. */
START_TEST(frames_from_the_cpu_arrive_too)
{
    const char *device = _i ? "auto" : "cpu";
    const outcome result = try_on(device, "", "in.mp4 --codec h264_nvenc -o out.mp4");
    assert_fails(result, 0, "cpu (");
    assert_memory(_i);
    assert_pixels("cpu", "in.mp4", "yuv420p");
}
END_TEST

START_TEST(fields_are_coded_or_else_deinterlaced)
{
    const char *messages = encode(_i ? "fields" : "", "fields.y4m --codec h264_nvenc -o out.mp4");
    ck_assert_int_eq(strstr(messages, "was deinterlaced") == NULL, _i);
    ck_assert_str_eq(must("grep -oE 'fields=.|top-first' nvenc.log | uniq | xargs"),
                     _i ? "fields=1 top-first" : "fields=0");
    assert_memory(test_target.device == LG_DEVICE_CUDA);
}
END_TEST

static const struct {
    const char *hardware, *arguments, *words;
} refusals[] = {
    {"narrow", "422.y4m --codec hevc_nvenc -o out.mp4", "Width 136 exceeds 64"},
    {"", "in.mp4 --codec hevc_nvenc --pix-fmt p010le -o out.mp4", "10 bit encode not supported"},
    {"busy", "hdr.mp4 --codec hevc_nvenc -o out.mp4", "OpenEncodeSessionEx failed"},
    {"backwards", "in.mp4 --codec h264_nvenc -o out.mp4", "gave its frames impossible times"},
    {"", "in.mp4 --codec h264_nvenc --crf 20 --encoder-opt b=20M -o out.mp4", "cannot follow both"},
};

START_TEST(a_refusal_gives_its_reason)
{
    assert_fails(try_on(target_device(), refusals[_i].hardware, refusals[_i].arguments), 1,
                 refusals[_i].words);
    must("test ! -e out.mp4");
    if (strcmp(refusals[_i].hardware, "busy") == 0) /* is no reason to try with 8 bits */
        ck_assert_str_eq(must("grep -c context nvenc.log"), "1");
}
END_TEST

static const char *const rates[][2] = {
    {"in.mp4 --codec h264_nvenc --crf 0 -o out.mkv", " qp=0\n"},
    {"in.mp4 --codec hevc_nvenc --bitrate 5M -o out.mkv", " cq=0 b=5000000\n"},
    {"in.mp4 --codec h264_nvenc --encoder-opt b=20M -o out.mkv", " cq=0 b=20000000\n"},
};

START_TEST(quality_and_bit_rate_reach_the_hardware)
{
    encode("lossless", rates[_i][0]);
    assert_contains(must("cat nvenc.log"), rates[_i][1]);
}
END_TEST

/* MPEG-TS has no place of its own for it. The smallest values need escaping. */
START_TEST(hdr10_is_in_the_bitstream)
{
    assert_lacks(encode("10bit", _i ? "hdr.mp4 --codec hevc_nvenc -o out.ts"
                                    : "hdr.mp4 --codec h264_nvenc -o out.ts"),
                 "dropped HDR");
    ck_assert_str_eq(
        must("ffmpeg -nostdin -i out.ts -c copy -bsf:v trace_headers -f null - 2>&1 | grep -E "
             "'display_primaries|white_point|mastering_lum|light_level' | sed 's/.*= //' | xargs"),
        "13250 34500 7500 3000 34000 16000 15635 16450 10000000 1 1000 2");
}
END_TEST

/* VAAPI has no stand-in, so this stops short of opening the encoder. */
static const struct {
    const char *name;
    double crf;
    const char *quality;
} scales[] = {{"h264_vaapi", -1, "18"}, {"h264_vaapi", 0, "1"},   {"mjpeg_vaapi", -1, "94"},
              {"mjpeg_vaapi", 31, "7"}, {"mpeg2_vaapi", -1, "2"}, {"vp9_vaapi", 30, "120"}};

START_TEST(vaapi_gets_its_own_scales_and_whole_frames)
{
    const video_settings settings = {.crf = scales[_i].crf};
    const encoder_list found = find_encoders(scales[_i].name, &settings);
    ck_assert_int_eq(found.count, 1);
    AVCodecParameters source = {0};
    const clip_info clip = {.video = &(AVStream){.codecpar = &source},
                            .first = &(AVFrame){.width = 136, .height = 72},
                            .fields = AV_FIELD_TT};
    const output_plan plan = {.settings = &settings, &clip, &mp4_with_pcm};
    ck_assert_int_eq(reshaping_for(found.encoders, &plan).deinterlaces, AV_FIELD_TT);

    AVCodecContext *codec = avcodec_alloc_context3(found.encoders->variant);
    AVDictionary *options = NULL;
    ck_assert(tune_hardware(codec, &plan, &options, &(lg_error){0}));
    ck_assert_str_eq(av_dict_get(options, "global_quality", NULL, 0)->value, scales[_i].quality);
    av_dict_free(&options);
    avcodec_free_context(&codec);
}
END_TEST

void add_nvenc_tests(Suite *suite)
{
    TCase *tests = add_clip_case(suite, "nvenc");
    tcase_add_unchecked_fixture(tests, make_fixtures, remove_fixtures);
    tcase_add_checked_fixture(tests, link_fixtures, NULL);
    tcase_add_test(tests, b_frames_keep_their_times);
    tcase_add_loop_test(tests, graded_frames_arrive_in_the_best_format_where_they_lie, 0,
                        COUNT(formats));
    if (test_target.device == LG_DEVICE_CUDA)
        tcase_add_loop_test(tests, frames_from_the_cpu_arrive_too, 0, 2);
    tcase_add_loop_test(tests, fields_are_coded_or_else_deinterlaced, 0, 2);
    tcase_add_loop_test(tests, a_refusal_gives_its_reason, 0, COUNT(refusals));
    tcase_add_loop_test(tests, quality_and_bit_rate_reach_the_hardware, 0, COUNT(rates));
    tcase_add_loop_test(tests, hdr10_is_in_the_bitstream, 0, 2);
    tcase_add_loop_test(tests, vaapi_gets_its_own_scales_and_whole_frames, 0, COUNT(scales));
}
