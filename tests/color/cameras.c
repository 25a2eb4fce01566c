/* No camera's own clip is at hand, so these are built as the public parsers read them. */
#include <stdlib.h>

#include "base/macros.h"
#include "color/cases.h"
#include "video/camera/camera.h"

#define SONY_XML(curve, gamut)                                                              \
    "<NonRealTimeMeta><Device manufacturer=\"Sony\" modelName=\"ILME-FX3\"/><Group>"        \
    "<Item name=\"CaptureGammaEquation\" value=\"" curve "\"/><Item name=\"CaptureColorPri" \
    "maries\" value=\"" gamut "\"/></Group></NonRealTimeMeta>"
#define LABEL "\0\x10\x06\x0e\x2b\x34\x04\x01\x01\x06"

/* `content` within the boxes of `path`, which is a run of four-letter types. */
static buffer nest(const char *path, span content)
{
    buffer boxes = {0};
    for (size_t left = strlen(path) / 4; left; left--, path += 4) {
        buffer_add_number(&boxes, 8 * left + content.size, 4, BIG);
        buffer_add(&boxes, (span){(const uint8_t *)path, 4});
    }
    buffer_add(&boxes, content);
    return boxes;
}

static void assert_reads(camera_evidence evidence, const char *name, const char *space)
{
    const camera_info info = camera_identify(&evidence);
    const space_label label = color_space_label(&info.space);
    ck_assert_str_eq(info.name, name);
    ck_assert_str_eq(info.unknown_curve                ? info.unknown_curve
                     : color_space_is_set(&info.space) ? label.text
                                                       : "",
                     space);
}

static void assert_boxes_read(const char *path, span content, const char *name, const char *space)
{
    buffer boxes = nest(path, content);
    assert_reads((camera_evidence){.movie_header = span_of(&boxes)}, name, space);
    buffer_free(&boxes);
}

static const struct {
    const char *tags, *name, *space;
} tagged[] = {
    {"com.arri.camera.ColorGammaSxS=LOG-C|com.arri.camera.CameraModel=AMIRA", "AMIRA", "logc3"},
    {"com.arri.camera.ColorGammaSxS=REC-709", "", ""},
    {"com.dji.camera.ColorGammaSxS=D-Log", "", "dlog"},
    {"com.dji.camera.ColorGammaSxS=D-Log2", "", "D-Log2"},
    {"com.apple.proapps.customgamma=com.blackmagic-design.camera.filmlog|"
     "com.blackmagic-design.camera.colorScience=URSA, Color Science Gen 5",
     "", "bmd-gen5"},
    {"com.apple.proapps.customgamma=com.blackmagic-design.camera.filmlog", "",
     "Blackmagic Film before Generation 5"},
    {"com.panasonic.Semi-Pro.metadata.xml=<ClipMain><Manufacturer>Panasonic</Manufacturer>"
     "<ModelName>DC-GH5</ModelName><CaptureGamma>V-LogL</CaptureGamma></ClipMain>",
     "Panasonic DC-GH5", "vlog"},
    {"com.arri.camera.ColorGammaSxS=LOG-C|" COLOR_SPACE_TAG "=as-tagged", "", ""},
    {"com.apple.quicktime.make=Apple|com.apple.quicktime.model=iPhone 16", "Apple iPhone 16", ""},
};

START_TEST(tags_name_the_curve)
{
    AVDictionary *tags = NULL;
    ck_assert_int_ge(av_dict_parse_string(&tags, tagged[_i].tags, "=", "|", 0), 0);
    assert_reads((camera_evidence){.tags = tags}, tagged[_i].name, tagged[_i].space);
    av_dict_free(&tags);
}
END_TEST

START_TEST(sony_says_it_in_xml_or_in_a_label)
{
    assert_boxes_read("metaxml ", LITERAL("\0\0\0\0" SONY_XML("s-log3-cine", "s-gamut3-cine") "\0"),
                      "Sony ILME-FX3", "slog3");
    assert_reads((camera_evidence){.mxf_header = LITERAL("\1\2" SONY_XML("s-log3", "s-gamut3"))},
                 "Sony ILME-FX3", "slog3-sgamut3");
    assert_reads((camera_evidence){.sidecar = LITERAL(SONY_XML("rec709", "rec709"))},
                 "Sony ILME-FX3", "");
    assert_reads((camera_evidence){.sidecar = LITERAL("<!DOCTYPE a [<!ENTITY e SYSTEM 'same.cube'>"
                                                      "]>" SONY_XML("s-log3", "&e;"))},
                 "", "");
    assert_reads(
        (camera_evidence){.timed_metadata = LITERAL("\0\x1c\x32\x10" LABEL "\x0e\6\4\1\1\1\5\x08")},
        "", "slog2");
}
END_TEST

START_TEST(canon_says_it_in_a_maker_note_or_in_labels)
{
    /* Three directories of one entry each, and then twelve numbers. */
    buffer exif = {0};
    buffer_add(&exif, LITERAL("\xff\xd8\xff\xe1\0\0Exif\0\0II*\0\x08\0\0\0"
                              "\1\0\x69\x87\4\0\1\0\0\0\x1a\0\0\0\0\0\0\0"
                              "\1\0\x7c\x92\7\0\x42\0\0\0\x2c\0\0\0\0\0\0\0"
                              "\1\0\x26\x40\4\0\x0c\0\0\0\x3e\0\0\0\0\0\0\0"));
    for (int entry = 0; entry < 12; entry++)
        buffer_add_number(&exif, entry == 9 ? 2 : entry == 11 ? 3 : 0, 4, !BIG);
    assert_boxes_read("moovudtaCNTHCNDA", span_of(&exif), "", "clog3");
    buffer_free(&exif);
    assert_reads((camera_evidence){.timed_metadata = LITERAL("\xe2\x11" LABEL "\x0e\x15\0\1\2\0\0\0"
                                                             "\xe2\x12" LABEL "\4\1\1\1\3\4\0\0")},
                 "", "clog2 with BT.2020 primaries");
}
END_TEST

START_TEST(apple_gopro_and_dji_have_places_of_their_own)
{
    buffer description = {0}, logs = nest("logs", LITERAL("com.apple.rec2020.apple-log"));
    buffer_add_number(&description, 1, 8, BIG);
    buffer_add_number(&description, 8 + 78 + logs.size, 4, BIG);
    buffer_add(&description, LITERAL("apch"));
    buffer_add(&description, (span){(const uint8_t[78]){0}, 78});
    buffer_add(&description, span_of(&logs));
    assert_boxes_read("moovtrakmdiaminfstblstsd", span_of(&description), "", "apple-log");
    buffer_free(&description);
    buffer_free(&logs);

    assert_boxes_read("moovudtaGPMF", LITERAL("MINFc\4\0\1HEROPTCLc\6\0\1GPLOG2\0\0"), "GoPro HERO",
                      "gp-log2");
    assert_boxes_read("moovudtaGPMF", LITERAL("PTCLc\5\0\1GOPRO\0\0\0"), "GoPro", "");
    assert_reads(
        (camera_evidence){.dji_metadata = LITERAL("\n\16\n\f\n\ndvtm_oq101\22\4\42\2\10\23")}, "",
        "D-Log M");
}
END_TEST

START_TEST(a_sidecar_describes_the_clip_and_not_its_graded_copy)
{
    must("mkdir out; printf '%%s' '" SONY_XML(
        "s-log3-cine", "s-gamut3-cine") "' |"
                                        "iconv -t UTF-16 | tee out/C1M01.XML > C1M01.XML");
    make_grey_clip(420, BT709 "-c:v libx264 -qp 0 -color_range pc C1.MP4");
    assert_contains(lutgrade("C1.MP4 --convert auto:bt709 -o out/C1.MP4"), "slog3 by its camera");
    assert_near(luma_of("out/C1.MP4"), 422, 2);
    ck_assert_str_eq(space_of("out/C1.MP4"), "bt709");
}
END_TEST

START_TEST(a_curve_with_no_formula_is_never_guessed)
{
    make_grey_clip(420, BT709 "-c:v v210 -movflags use_metadata_tags "
                              "-metadata com.dji.camera.ColorGammaSxS=D-Log2 in.mov");
    assert_fails(try_lutgrade("in.mov --convert auto:bt709 -o out.mov"), 1, "D-Log2");
    lutgrade("in.mov --in-space dlog --convert auto:bt709 -o out.mov");
    must("! grep -q ColorGammaSxS out.mov");
}
END_TEST

void add_camera_tests(Suite *suite)
{
    TCase *tests = add_color_case(suite, "cameras");
    tcase_add_loop_test(tests, tags_name_the_curve, 0, COUNT(tagged));
    tcase_add_test(tests, sony_says_it_in_xml_or_in_a_label);
    tcase_add_test(tests, canon_says_it_in_a_maker_note_or_in_labels);
    tcase_add_test(tests, apple_gopro_and_dji_have_places_of_their_own);
    tcase_add_test(tests, a_sidecar_describes_the_clip_and_not_its_graded_copy);
    tcase_add_test(tests, a_curve_with_no_formula_is_never_guessed);
}
