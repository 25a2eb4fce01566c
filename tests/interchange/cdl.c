/* Files of ASC CDLs, as people and programs save them. */
#include <stdio.h>
#include <stdlib.h>
#include <uchar.h>

#include "interchange/cases.h"

#define SOP "(1.5 1 1)(0 0.25 0)(1 1 2)"
#define CC_BODY                                                                             \
    "<SOPNode><Slope>1.5 1 1</Slope><Offset>0 .25 0</Offset><Power>1 1 2</Power></SOPNode>" \
    "<SatNode><Saturation>0.5</Saturation></SatNode></ColorCorrection>"
#define CC(id) "<ColorCorrection id=\"" id "\">" CC_BODY
#define ALE(columns) "Heading\nFIELD_DELIM\tTABS\n\nColumn\n" columns "\n\nData\n"
#define EVENT(number, reel, edit) \
    number "  " reel "  V  " edit "  01:00:00:00 01:00:01:00 00:00:00:00 00:00:01:00\n"
#define EDL_CDL "*ASC_SOP " SOP "\n*ASC_SAT 0.5\n"

static const lg_cdl expected = {{1.5f, 1, 1}, {0, 0.25f, 0}, {1, 1, 2}, 0.5f};

static void assert_is_expected(const lg_cdl *cdl)
{
    ck_assert_mem_eq(cdl, &expected, sizeof expected);
}

/* `entries` is "NAME/REEL" for each, with a space between them. */
static void assert_lists(const void *data, size_t size, const char *entries)
{
    lg_cdl_list *list;
    char found[256] = "";
    assert_ok(lg_cdl_list_read_memory(data, size, "a", &listening, &list, &error));
    for (int i = 0; i < lg_cdl_list_count(list); i++) {
        lg_cdl_entry entry = {.struct_size = sizeof entry};
        assert_ok(lg_cdl_list_get(list, i, &entry, &error));
        assert_is_expected(&entry.cdl);
        snprintf(strchr(found, '\0'), 64, "%s%s/%s", i ? " " : "", entry.name, entry.reel);
    }
    ck_assert_str_eq(found, entries);
    lg_cdl_list_destroy(list);
}

static const struct {
    const char *text, *entries;
} files[] = {
    {CC("a&amp;b"), "a&b/"},
    {"\xef\xbb\xbf\r\n<?xml version='1.0' encoding='UTF-16'?>\r\n" CC("a") "\x1a", "a/"},
    {"<?xml version='1.0' encoding='windows-1252'?>" CC("caf\xe9"), "caf\xc3\xa9/"},
    {"<ColorCorrectionCollection xmlns='urn:ASC:CDL:v1.01'>" CC("a") "<Mine/>" CC(
         "b") "</ColorCorrectionCollection>",
     "a/ b/"},
    {"<ColorDecisionList><ColorDecision><MediaRef ref='D:\\day\\A1.mov'/><ColorCorrection>" CC_BODY
     "</ColorDecision><ColorDecision>" CC("b") "</ColorDecision></ColorDecisionList>",
     "A1.mov/ b/"},
    {"<c:ColorCorrection xmlns:c='c'><c:SATNode><c:Saturation>0,5</c:Saturation></c:SATNode>"
     "<c:ASC_SOP><Power>1,1,2</Power><Slope>1,5 1 1</Slope><Offset>\n0\t0.25 0\n</Offset>"
     "</c:ASC_SOP></c:ColorCorrection>",
     "/"},
    {ALE("Name\tTape\tASC_SOP\tASC_SAT") "Take #1.MOV\tA001\t" SOP "\t0.5", "Take #1.MOV/A001"},
    {"\xef\xbb\xbfheading\t\t\r\n\t\t\r\ncolumn\t\t\r\nasc_sat\tAsc_Sop\tREEL\t\r\n\r\ndata\t\t\r\n"
     "\r\n0.5\t" SOP "\tR1\t\r\n\t\t\r\n",
     "/R1"},
    {ALE("Name\tASC_SOP\tASC_SAT") "none\t\t\nshort\nmarked\tN/A\t-\nb\t" SOP "\t0.5\r", "b/"},
    {ALE("Note\tName\tASC_SOP\tASC_SAT") "\"Go\" is late\t\"a, b\"\t\"" SOP "\"\t0,5\n", "a, b/"},
    {ALE("Note\tName\tASC_SOP\tASC_SAT") "\"open\ta\"\t" SOP "\t0.5\n", "a\"/"},
    {"Heading,,\nColumn,,\nName,ASC_SOP,ASC_SAT\nData,,\n\"a,b\"," SOP ",0.5\n", "a,b/"},
    {ALE("Name\tASC_SOP\tASC_SAT") "a\t" SOP "\t.5\n\xef\xbb\xbf" ALE(
         "ASC_SAT\tASC_SOP\tName") ".5\t" SOP "\tb",
     "a/ b/"},
    {"TITLE: t\n" EVENT("001", "R1", "C") "* FROM CLIP NAME:  My Clip.mov \n" EDL_CDL EVENT(
         "002", "R2", "C") "* FROM CLIP NAME: bare\n",
     "My Clip.mov/R1"},
    {EVENT("000001", "AX", "C") "* asc_sat 0.5\r\n\r\n* asc_sop " SOP "\r\n*SOURCE FILE: a.mxf\r\n",
     "a.mxf/"},
    {EVENT("1", "R1", "C")
         EVENT("1", "R2", "D 024") "*FROM CLIP NAME: a\n*TO CLIP NAME: b\n" EDL_CDL,
     "b/R2"},
    {EVENT("1", "R1", "C") EVENT("1", "R2", "D 024") "*FROM CLIP NAME: a\n" EDL_CDL
                                                     "*TO CLIP NAME: b\n" EDL_CDL,
     "a/R1 b/R2"},
    {EVENT("1", "BL", "C") EVENT("1", "R2", "D 024") "*FROM CLIP NAME: a\n" EDL_CDL, "a/R2"},
    {EVENT("1", "R1", "C") EVENT("1", "BL", "D 024") "*FROM CLIP NAME: a\n" EDL_CDL, "a/R1"},
};

START_TEST(each_file_gives_its_corrections)
{
    assert_lists(files[_i].text, strlen(files[_i].text), files[_i].entries);
}
END_TEST

START_TEST(utf16_keeps_every_character)
{
    static const char16_t ale[] =
        u"\ufeff" ALE("Name\tASC_SOP\tASC_SAT") "\u00e9\u65e5\U0001f3ac\t" SOP "\t0.5";
    static const char16_t xml[] = u"\ufeff<?xml version='1.0' encoding='UTF-8'?>" CC("\u00e9");
    assert_lists(ale, sizeof ale, "\u00e9\u65e5\U0001f3ac/");
    assert_lists(xml, sizeof xml, "\u00e9/");
}
END_TEST

static const struct {
    const char *text, *words;
} bad_files[] = {
    {"", "empty"},
    {"LUT_3D_SIZE 2", "not a .cc"},
    {"<ColorCorrectionCollection/>", "no ColorCorrection"},
    {"<svg/>", "begins with svg"},
    {"\n\n<ColorCorrection>\n<SOPNode>", "line 4: the XML is broken"},
    {"<ColorCorrection><SOPNode><Slope>1 1 1</Slope></SOPNode></ColorCorrection>", "no Offset"},
    {"<ColorCorrection><SatNode><Saturation>-1</Saturation></SatNode></ColorCorrection>",
     "negative"},
    {"<!DOCTYPE a [<!ENTITY b 'c'>]>" CC("&b;"), "DOCTYPE"},
    {"<!DOCTYPE a SYSTEM 'a.dtd'>" CC("a"), "DOCTYPE"},
    {ALE("Name\tTape") "a\tb", "no ASC_SOP"},
    {ALE("Name\tASC_SOP") "a\t", "holds no CDL"},
    {ALE("Name\tASC_SOP") "a\t(1 1 1)(0 0 0)(1 1)", "line 8: ASC_SOP must be nine"},
    {ALE("Name\tASC_SOP") "a\t(1 1 1)(0 0 0)(1 1 0)", "power"},
    {"FCM: DROP FRAME\n" EDL_CDL, "before the first event"},
    {EVENT("1", "R1", "C") EDL_CDL EDL_CDL, "two CDLs"},
};

START_TEST(a_bad_file_is_refused)
{
    lg_cdl_list *list;
    const char *text = bad_files[_i].text;
    assert_refused(lg_cdl_list_read_memory(text, strlen(text), "a", NULL, &list, &error),
                   LG_ERROR_DATA, bad_files[_i].words);
    ck_assert_ptr_null(list);
}
END_TEST

static const struct {
    const char *start, *piece;
    int count;
    const char *words;
} large_files[] = {
    {ALE("ASC_SAT"), "1\n", LG_MAX_CDL_ENTRIES + 1, "100000 corrections"},
    {ALE("ASC_SAT\tName") "1\t", "a", 5000, "4096 bytes"},
    {"", "<a>", 65, "64 deep"},
    {"<a>", "<b/>", 1000000, "1000000 elements"},
};

START_TEST(limits_hold)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs(large_files[_i].start, stream);
    for (int i = 0; i < large_files[_i].count; i++)
        fputs(large_files[_i].piece, stream);
    fclose(stream);
    lg_cdl_list *list;
    assert_refused(lg_cdl_list_read_memory(text, size, "a", NULL, &list, &error), LG_ERROR_LIMIT,
                   large_files[_i].words);
    free(text);
}
END_TEST

START_TEST(ten_numbers_are_a_cdl)
{
    static const char *const good[] = {"1.5 1 1 0 .25 0 1 1 2 .5",
                                       SOP " 0.5",
                                       SOP "0.5",
                                       "1.5,1,1,0,0.25,0,1,1,2,0.5",
                                       "1,5 1 1 0 0,25 0 1 1 2 0,5",
                                       "(1.5, 1, 1) (0, 0.25, 0) (1, 1, 2) 0.5"};
    static const char *const bad[] = {"",    SOP, SOP " 1 1", SOP " nan", "1,5 1 1 0 0 0 1 1 1",
                                      "a.cc"};
    lg_cdl cdl;
    for (int i = 0; i < COUNT(good); i++) {
        assert_ok(lg_cdl_parse(good[i], &cdl, &error));
        assert_is_expected(&cdl);
    }
    for (int i = 0; i < COUNT(bad); i++)
        assert_refused(lg_cdl_parse(bad[i], &cdl, &error), LG_ERROR_DATA, "ten numbers");
}
END_TEST

START_TEST(one_correction_is_a_step)
{
    lg_look *look;
    assert_ok(
        load("a", "<ColorCorrection id='day'><Description>warm</Description>" CC_BODY, &look));
    assert_maps(look, RGB(1.5f, 2, 1.5f), RGB(2.25f, 2.25f, 2.25f));
    ck_assert_int_eq(notes.kind, LG_FILE_CDL);
    ck_assert_str_eq(notes.title, "day");
    ck_assert_str_eq(notes.comments, "warm");
    lg_look_destroy(look);
    assert_refused(load("a", ALE("ASC_SAT") "1\n2\n", &look), LG_ERROR_DATA, "2 corrections");
}
END_TEST

void add_cdl_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "cdl");
    tcase_add_loop_test(tests, each_file_gives_its_corrections, 0, COUNT(files));
    tcase_add_test(tests, utf16_keeps_every_character);
    tcase_add_loop_test(tests, a_bad_file_is_refused, 0, COUNT(bad_files));
    tcase_add_loop_test(tests, limits_hold, 0, COUNT(large_files));
    tcase_add_test(tests, ten_numbers_are_a_cdl);
    tcase_add_test(tests, one_correction_is_a_step);
}
