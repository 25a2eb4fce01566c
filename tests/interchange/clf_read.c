/* Each of CLF's nodes against values worked out from its formula, and files that break the rules.
 */
#include <stdio.h>
#include <stdlib.h>

#include "interchange/cases.h"

#define LIST(nodes) "<ProcessList id='a' compCLFversion='3.0'>" nodes "</ProcessList>"
#define DEEP(name, in, out, attributes, body) \
    "<" name " inBitDepth='" in "' outBitDepth='" out "' " attributes ">" body "</" name ">"
#define NODE(name, attributes, body) DEEP(name, "32f", "32f", attributes, body)
#define ARRAY(dim, numbers) "<Array dim='" dim "'>" numbers "</Array>"
#define DOUBLE NODE("Matrix", "", ARRAY("3 3", "2 0 0 0 2 0 0 0 2"))
#define CORNER ARRAY("2 2 2 3", "0 0 0  0 0 1  0 0 0  0 0 1  0 0 0  0 0 1  0 0 0  1 0 1")
#define LOG(style, parameters) NODE("Log", "style='" style "'", "<LogParams " parameters "/>")
#define EXPONENT(style, parameters) \
    NODE("Exponent", "style='" style "'", "<ExponentParams " parameters "/>")
#define MIN(in, out) "<minInValue>" in "</minInValue><minOutValue>" out "</minOutValue>"
#define MAX(in, out) "<maxInValue>" in "</maxInValue><maxOutValue>" out "</maxOutValue>"
#define SQUARE "<SOPNode><Slope>2 2 2</Slope><Offset>0 0 0</Offset><Power>2 2 2</Power></SOPNode>"

static const struct {
    const char *text;
    float from[3], to[3];
} nodes[] = {
    {LIST(DOUBLE DOUBLE), {1, -2, 3}, {4, -8, 12}},
    {LIST(DEEP("Matrix", "8i", "16i", "", ARRAY("3 4 3", "0 257 0 0  257 0 0 65535  0 0 0 0"))),
     {0.25f, 0.5f, 1},
     {0.5f, 1.25f, 0}},
    {LIST(DEEP("LUT1D", "8i", "10i", "", ARRAY("3 1", "0 1023 2046"))),
     {-1, 0.25f, 9},
     {0, 0.5f, 2}},
    {LIST(NODE("LUT1D", "rawHalfs='true'", ARRAY("2 3", "0 0 0 15360 16384 48128"))),
     {1, 1, 1},
     {1, 2, -1}},
    {LIST(NODE("LUT3D", "", CORNER)), {0.5f, 0.5f, 0.25f}, {0.0625f, 0, 0.25f}},
    {LIST(NODE("LUT3D", "interpolation='tetrahedral'", CORNER)),
     {0.5f, 0.5f, 0.25f},
     {0.25f, 0, 0.25f}},
    {LIST(DEEP("Range", "8i", "32f", "", MIN("0", "1") MAX("255", "3"))), {-1, 0.5f, 2}, {1, 2, 3}},
    {LIST(NODE("Range", "style='noClamp'", MIN("0", "1") MAX("1", "3"))),
     {-1, 0.5f, 2},
     {-1, 2, 5}},
    {LIST(NODE("Range", "", MAX("2", "2"))), {-9, 1, 9}, {-9, 1, 2}},
    {LIST(NODE("Log", "style='log2'", "")), {8, 0.5f, -1}, {3, -1, -126}},
    {LIST(NODE("Log", "style='antiLog10'", "")), {2, 0, -1}, {100, 1, 0.1f}},
    {LIST(LOG("linToLog",
              "base='10' logSideSlope='2' logSideOffset='1' linSideSlope='9' linSideOffset='1'")),
     {0, 1, 11},
     {1, 3, 5}},
    {LIST(LOG("logToLin", "channel='G' base='10'")), {3, 3, 3}, {8, 1000, 8}},
    {LIST(LOG("cameraLinToLog", "linSideBreak='1'")), {0, 1, 4}, {-1.442695f, 0, 2}},
    {LIST(LOG("cameraLogToLin", "linSideBreak='1' linearSlope='2'")), {-2, 0, 2}, {0, 1, 4}},
    {LIST(EXPONENT("basicFwd", "exponent='2'")), {-3, 0.5f, 3}, {0, 0.25f, 9}},
    {LIST(EXPONENT("basicMirrorRev", "exponent='2'")), {-9, 0.25f, 9}, {-3, 0.5f, 3}},
    {LIST(EXPONENT("basicPassThruFwd", "channel='B' exponent='2'")), {-3, 3, 3}, {-3, 3, 9}},
    {LIST(EXPONENT("monCurveFwd", "exponent='2' offset='0.25'")),
     {-1, 0.125f, 2.25f},
     {-0.64f, 0.08f, 4}},
    {LIST(EXPONENT("monCurveMirrorRev", "exponent='2' offset='0.25'")),
     {-4, 0.08f, 4},
     {-2.25f, 0.125f, 2.25f}},
    {LIST(NODE("ASC_CDL", "", SQUARE)), {-1, 0.25f, 1}, {0, 0.25f, 1}},
    {LIST(NODE("ASC_CDL", "style='RevNoClamp'", SQUARE)), {-2, 1, 16}, {-1, 0.5f, 2}},
    {"<c:ProcessList xmlns:c='http://www.smpte-ra.org/ns/2136-1/2024'><c:Info><Any/></c:Info>" NODE(
         "c:Matrix", "", ARRAY("3 3", "2 0 0 0 <!-- - --> 2 0 0 0 2")) "</c:ProcessList>",
     {1, 2, 3},
     {2, 4, 6}},
};

START_TEST(each_node_follows_its_formula)
{
    lg_look *look;
    assert_ok(load("a.clf", nodes[_i].text, &look));
    ck_assert_str_eq(warning, "");
    assert_maps(look, nodes[_i].from, nodes[_i].to);
    lg_look_destroy(look);
}
END_TEST

START_TEST(a_half_domain_is_indexed_by_bits)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs("<ProcessList id='a' compCLFversion='3'><LUT1D inBitDepth='16f' outBitDepth='32f' "
          "halfDomain='true'><Array dim='65536 1'>",
          stream);
    for (int bits = 0; bits < 65536; bits++)
        (bits & 0x7c00) == 0x7c00 ? fputs("NaN\n", stream) : fprintf(stream, "%d\n", bits);
    fputs("</Array></LUT1D></ProcessList>", stream);
    fclose(stream);
    lg_look *look;
    assert_ok(load("a.clf", text, &look));
    assert_maps(look, RGB(1, -2, 0x1.8p-24f), RGB(0x3c00, 0xc000, 1.5f));
    lg_look_destroy(look);
    free(text);
}
END_TEST

START_TEST(the_file_is_one_step_with_notes)
{
    lg_look *look;
    assert_ok(load("a.clf",
                   "<ProcessList id='a' name='Show' compCLFversion='3'><Description>one\n two"
                   "</Description><InputDescriptor>ACEScct</InputDescriptor><OutputDescriptor>"
                   "a projector</OutputDescriptor>" DOUBLE DOUBLE "</ProcessList>",
                   &look));
    assert_ok(lg_look_set_strength(look, 0, 0.5f, &error));
    assert_maps(look, RGB(1, 2, 3), RGB(2.5f, 5, 7.5f));
    ck_assert_int_eq(notes.kind, LG_FILE_CLF);
    ck_assert_str_eq(notes.title, "Show");
    ck_assert_str_eq(notes.comments, "one\ntwo\nOutput: a projector");
    ck_assert_str_eq(notes.input_space, "acescct");
    ck_assert_str_eq(notes.output_space, "");
    ck_assert_ptr_null(lg_look_lut(look, 0));
    lg_look_destroy(look);
}
END_TEST

static const struct {
    const char *text;
    lg_status status; /* LG_OK for a warning */
    const char *words;
} faults[] = {
    {LIST(""), LG_ERROR_DATA, "no nodes"},
    {"<ProcessList id='a' compCLFversion='3.1'>" DOUBLE "</ProcessList>", LG_ERROR_DATA, "3.1"},
    {"<ProcessList xmlns='http://www.smpte-ra.org/ns/2136-1/2030'/>", LG_ERROR_DATA, "2030"},
    {LIST("<Matrix outBitDepth='32f'/>"), LG_ERROR_DATA, "no inBitDepth"},
    {LIST(DOUBLE DEEP("Log", "10i", "32f", "style='log2'", "")), LG_ERROR_DATA, "takes 10i"},
    {LIST(NODE("FixedFunction", "", "")), LG_ERROR_DATA, "not a node"},
    {LIST(NODE("Matrix", "", "")), LG_ERROR_DATA, "no Array"},
    {LIST(NODE("Matrix", "", ARRAY("4 4", "1"))), LG_ERROR_DATA, "3 3 or 3 4"},
    {LIST(NODE("Matrix", "", ARRAY("3 3", "1 2"))), LG_ERROR_DATA, "has 2 numbers"},
    {LIST(NODE("LUT1D", "", ARRAY("2 1", "0 nan"))), LG_ERROR_DATA, "\"nan\""},
    {LIST(NODE("LUT1D", "", ARRAY("2 1", "0 1") "<IndexMap/>")), LG_ERROR_DATA, "IndexMap"},
    {LIST(NODE("LUT1D", "halfDomain='true'", ARRAY("2 1", "0 1"))), LG_ERROR_DATA, "65536"},
    {LIST(NODE("LUT1D", "", ARRAY("70000 1", "0"))), LG_ERROR_LIMIT, "65536"},
    {LIST(NODE("LUT3D", "", ARRAY("256 256 256 3", "0"))), LG_ERROR_DATA, "far fewer"},
    {LIST(NODE("LUT3D", "", ARRAY("257 257 257 3", "0"))), LG_ERROR_LIMIT, "256"},
    {LIST(NODE("LUT3D", "interpolation='cubic'", CORNER)), LG_ERROR_DATA, "cubic"},
    {LIST(NODE("Range", "", MIN("0", "1"))), LG_ERROR_DATA, "the same"},
    {LIST(NODE("Range", "", MIN("1", "0") MAX("1", "1"))), LG_ERROR_DATA, "below"},
    {LIST(LOG("cameraLinToLog", "base='2'")), LG_ERROR_DATA, "linSideBreak"},
    {LIST(LOG("cameraLinToLog", "linSideBreak='-1'")), LG_ERROR_DATA, "undefined"},
    {LIST(LOG("linToLog", "base='1'")), LG_ERROR_DATA, "base"},
    {LIST(EXPONENT("monCurveFwd", "exponent='2'")), LG_ERROR_DATA, "offset"},
    {LIST(DOUBLE "<Mine/>"), LG_OK, "a.clf: line 1: ignored the unknown element Mine"},
    {LIST(LOG("linToLog", "logSlope='2'")), LG_OK, "attribute logSlope"},
    {LIST("<Id>1</Id>" DOUBLE), LG_OK, "UUID"},
    {"<ProcessList id='a'>" DOUBLE "</ProcessList>", LG_OK, "compCLFversion"},
};

START_TEST(a_fault_is_refused_or_warned_of)
{
    lg_look *look;
    ck_assert_int_eq(load("a.clf", faults[_i].text, &look), faults[_i].status);
    assert_contains(look ? warning : error.message, faults[_i].words);
    lg_look_destroy(look);
}
END_TEST

START_TEST(nodes_are_limited)
{
    static char text[(LG_MAX_CLF_NODES + 2) * sizeof DOUBLE];
    char *end = stpcpy(text, "<ProcessList id='a' compCLFversion='3'>");
    for (int i = 0; i <= LG_MAX_CLF_NODES; i++)
        end = stpcpy(end, DOUBLE);
    stpcpy(end, "</ProcessList>");
    lg_look *look;
    assert_refused(load("a.clf", text, &look), LG_ERROR_LIMIT, "256 nodes");
}
END_TEST

void add_clf_read_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "clf-read");
    tcase_add_loop_test(tests, each_node_follows_its_formula, 0, COUNT(nodes));
    tcase_add_test(tests, a_half_domain_is_indexed_by_bits);
    tcase_add_test(tests, the_file_is_one_step_with_notes);
    tcase_add_loop_test(tests, a_fault_is_refused_or_warned_of, 0, COUNT(faults));
    tcase_add_test(tests, nodes_are_limited);
}
