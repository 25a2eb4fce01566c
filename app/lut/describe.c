#include "lut/describe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "lut/colors.h"

#define GREY_18 0.409       /* 18% grey, by the BT.709 curve */
#define VISIBLE (0.5 / 255) /* half a code */

enum {
    RAMP_STEPS = 1001,
    CUBE_SAMPLES = 50000
};

static double rounded(double x, int places)
{
    return round(x * pow(10, places)) / pow(10, places) + 0.0; /* the sum turns -0 into 0 */
}

static void add_triple(cJSON *to, const char *key, const float rgb[3])
{
    cJSON *triple = cJSON_CreateDoubleArray(
        (double[]){rounded(rgb[0], 4), rounded(rgb[1], 4), rounded(rgb[2], 4)}, 3);
    if (!cJSON_AddItemToObject(to, key, triple))
        cJSON_Delete(triple);
}

static void add_range(cJSON *to, const char *key, const float min[3], const float max[3])
{
    cJSON *range = cJSON_AddObjectToObject(to, key);
    add_triple(range, "min", min);
    add_triple(range, "max", max);
}

static void add_shape(cJSON *facts, const lg_lut_info *info)
{
    static const char *const formats[] = {"built-in", "cube", "3dl",   "csp",   "spi1d",
                                          "spi3d",    "hald", "tiles", "strip", "vlt"};
    json_add_text(facts, "format", formats[info->format]);
    if (info->bits)
        cJSON_AddNumberToObject(facts, "bits", info->bits);
    if (info->shaper_size)
        cJSON_AddNumberToObject(facts, "shaper_size", info->shaper_size);
    cJSON *size = cJSON_AddArrayToObject(facts, "size");
    for (int axis = 0; size && axis < info->dimensions; axis++)
        cJSON_AddItemToArray(size, cJSON_CreateNumber(info->size[axis]));
    add_range(facts, "domain", info->domain_min, info->domain_max);
    add_range(facts, "values", info->value_min, info->value_max);
}

/* The share of all colours with a channel at or beyond either end, where detail is lost. */
static void add_clipping(cJSON *facts, const color_list *graded)
{
    int low = 0, high = 0;
    for (size_t i = 0; i < graded->count; i++) {
        const float *rgb = graded->rgb[i];
        low += fminf(rgb[0], fminf(rgb[1], rgb[2])) <= 1e-6f;
        high += fmaxf(rgb[0], fmaxf(rgb[1], rgb[2])) >= 1 - 1e-6f;
    }
    cJSON *clipping = cJSON_AddObjectToObject(facts, "percent_clipped");
    cJSON_AddNumberToObject(clipping, "low", rounded(100.0 * low / CUBE_SAMPLES, 1));
    cJSON_AddNumberToObject(clipping, "high", rounded(100.0 * high / CUBE_SAMPLES, 1));
}

static const char *hue_name(const float rgb[3])
{
    static const char *const names[] = {"red",  "orange", "yellow", "green",  "green",   "green",
                                        "cyan", "blue",   "blue",   "violet", "magenta", "pink"};
    const double turns =
        atan2(sqrt(3) * (rgb[1] - rgb[2]), 2.0 * rgb[0] - rgb[1] - rgb[2]) / (2 * M_PI);
    return isfinite(turns) ? names[(lround(12 * turns) + 12) % 12] : "none";
}

/* Its strongest tint, and the stretches where a brighter input comes out darker. */
static void add_ramp(cJSON *facts, const color_list *ramp)
{
    size_t tinted_at = 0;
    double tint = 0, peak = -INFINITY, trough = INFINITY;
    bool falling = false;
    int reversals = 0;
    for (size_t i = 0; i < ramp->count; i++) {
        const float *rgb = ramp->rgb[i];
        const double spread =
            (double)fmaxf(rgb[0], fmaxf(rgb[1], rgb[2])) - fminf(rgb[0], fminf(rgb[1], rgb[2]));
        const double luma = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
        if (spread > tint) {
            tint = spread;
            tinted_at = i;
        }
        if (falling ? luma > trough + VISIBLE : luma < peak - VISIBLE) {
            falling = !falling;
            reversals += falling;
            peak = trough = luma;
        }
        peak = fmax(peak, luma);
        trough = fmin(trough, luma);
    }
    cJSON *cast = cJSON_AddObjectToObject(facts, "grey_tint");
    json_add_text(cast, "hue", tint > VISIBLE ? hue_name(ramp->rgb[tinted_at]) : "none");
    if (tint > VISIBLE) {
        cJSON_AddNumberToObject(cast, "amount", rounded(tint, 3));
        cJSON_AddNumberToObject(cast, "at", (double)tinted_at / (RAMP_STEPS - 1));
    }
    cJSON_AddNumberToObject(facts, "grey_reversals", reversals);
}

/* For sh: in single quotes unless it needs none. */
static void put_quoted(FILE *to, const char *text)
{
    const bool plain =
        text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+-")] ==
        '\0';
    fputs(plain ? "" : "'", to);
    for (; *text; text++)
        *text == '\'' ? fputs("'\\''", to) : fputc(*text, to);
    fputs(plain ? "" : "'", to);
}

static void add_safe_copy(cJSON *facts, const char *name, const lg_lut_info *info)
{
    char *line = NULL;
    size_t length;
    FILE *text = open_memstream(&line, &length);
    if (!text)
        return;
    fputs("lutgrade bake --lut ", text);
    put_quoted(text, name);
    if (info->quirks & LG_LUT_GUESSED_DEPTH)
        fprintf(text, " --lut-bits %d", info->bits);
    fputs(" --size 33 -o safe.cube", text);
    if (fclose(text) == 0)
        json_add_text(facts, "safe_copy", line);
    free(line);
}

static void add_hazards(cJSON *facts, const char *name, const lg_lut_info *info)
{
    bool domain = false;
    for (int c = 0; c < 3; c++)
        domain |= info->domain_min[c] != 0 || info->domain_max[c] != 1;
    const int *size = info->size;
    const bool cube = info->format == LG_LUT_CUBE, video_range = info->quirks & LG_LUT_VIDEO_RANGE;
    const struct {
        bool present;
        const char *text;
    } hazards[] = {
        {cube && info->shaper_size,
         "a shaper before the 3D table: FFmpeg reads its rows as the table's, or refuses the file"},
        {cube && info->dimensions == 1, "only a 1D table: tools that expect a 3D one refuse it"},
        {cube && domain && !video_range, "a domain other than 0 to 1: FFmpeg misreads most"},
        {video_range, "a video-range flag: FFmpeg ignores it or refuses the file"},
        {info->quirks & LG_LUT_RARE_KEYWORD,
         "an input-range or unknown keyword: FFmpeg ignores it or refuses the file"},
        {info->quirks & LG_LUT_LOOSE_TEXT, "loose text, such as a byte order mark, UTF-16, lower "
                                           "case or decimal commas: FFmpeg refuses it"},
        {info->format == LG_LUT_3DL && (size[0] != 17 || info->bits != 12 || info->shaper_size),
         "a .3dl that is not plain, 17 nodes and 12 bits: FFmpeg misreads it"},
        {info->quirks & LG_LUT_GUESSED_DEPTH,
         "no stated depth: each tool guesses it from the largest value"},
        {info->uneven,
         "unevenly spaced curves: some tools join their points with splines, others with lines"},
        {info->format == LG_LUT_TILES,
         "tiles: a reader of Hald images takes them for one, and scrambles the colours"},
        {info->format > LG_LUT_3DL,
         "a format other than .cube: cameras and many editors do not read it"},
        {cube && info->dimensions == 3 && size[0] != 17 && size[0] != 33,
         "a size other than 17 or 33: many cameras refuse it"},
    };
    cJSON *list = cJSON_AddArrayToObject(facts, "hazards");
    for (int i = 0; list && i < COUNT(hazards); i++)
        if (hazards[i].present)
            cJSON_AddItemToArray(list, json_text(hazards[i].text));
    if (cJSON_GetArraySize(list))
        add_safe_copy(facts, name, info);
}

static cJSON *begin_facts(const char *name, const char *type, const lg_look_notes *notes)
{
    const char *const texts[][2] = {{"title", notes->title},
                                    {"input_space", notes->input_space},
                                    {"output_space", notes->output_space}};
    cJSON *facts = cJSON_CreateObject();
    json_add_text(facts, "file", name);
    json_add_text(facts, "type", type);
    for (int i = 0; i < COUNT(texts); i++)
        if (*texts[i][1])
            json_add_text(facts, texts[i][0], texts[i][1]);
    cJSON *comments = *notes->comments ? cJSON_AddArrayToObject(facts, "comments") : NULL;
    char lines[sizeof notes->comments], *rest;
    memcpy(lines, notes->comments, sizeof lines);
    for (char *line = strtok_r(lines, "\n", &rest); comments && line;
         line = strtok_r(NULL, "\n", &rest))
        cJSON_AddItemToArray(comments, json_text(line));
    return facts;
}

cJSON *describe_lut(const lg_look *step, const lg_look_notes *notes, const char *name,
                    const lg_plan_options *how, lg_error *error)
{
    lg_lut_info info = {.struct_size = sizeof info};
    const bool is_table = lg_lut_describe(lg_look_lut(step, 0), &info, NULL) == LG_OK;
    color_list ramp = {0}, cube = {0};
    cJSON *facts = NULL;
    if (colors_ramp(&ramp, RAMP_STEPS, error) && colors_grade(&ramp, step, how, error) &&
        colors_scattered(&cube, CUBE_SAMPLES, error) && colors_grade(&cube, step, how, error)) {
        set_error(error, "out of memory"); /* the only failure from here on */
        facts = begin_facts(name, "lut", notes);
        if (is_table)
            add_shape(facts, &info);
        else
            json_add_text(facts, "format",
                          notes->kind == LG_FILE_CLF   ? "clf"
                          : notes->kind == LG_FILE_CDL ? "cdl"
                                                       : "spimtx");
        add_clipping(facts, &cube);
        add_triple(facts, "black", ramp.rgb[0]);
        add_triple(facts, "grey_18", ramp.rgb[lround(GREY_18 * (RAMP_STEPS - 1))]);
        add_triple(facts, "white", ramp.rgb[RAMP_STEPS - 1]);
        add_ramp(facts, &ramp);
        if (is_table)
            add_hazards(facts, name, &info);
    }
    colors_free(&ramp);
    colors_free(&cube);
    return facts;
}

cJSON *describe_cdl_list(const lg_cdl_list *list, const char *name)
{
    lg_look_notes notes = {.struct_size = sizeof notes};
    lg_cdl_list_get_notes(list, &notes, NULL);
    cJSON *facts = begin_facts(name, "cdl", &notes),
          *rows = cJSON_AddArrayToObject(facts, "corrections");
    lg_cdl_entry entry = {.struct_size = sizeof entry};
    for (int i = 0; lg_cdl_list_get(list, i, &entry, NULL) == LG_OK; i++) {
        cJSON *row = json_append_object(rows);
        if (*entry.name)
            json_add_text(row, "name", entry.name);
        if (*entry.reel)
            json_add_text(row, "reel", entry.reel);
        add_triple(row, "slope", entry.cdl.slope);
        add_triple(row, "offset", entry.cdl.offset);
        add_triple(row, "power", entry.cdl.power);
        cJSON_AddNumberToObject(row, "saturation", rounded(entry.cdl.saturation, 4));
    }
    return facts;
}
