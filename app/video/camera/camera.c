/* Turns a camera's own words for its curve and gamut into a colour space. */
#include <string.h>

#include "base/camera_name.h"
#include "base/macros.h"
#include "video/camera/statement.h"

/* Words are compared in lower case, by their letters and digits alone. */
static const struct curve {
    const char *words;
    const char *space; /* NULL if the maker has published no formula */
    const char *title;
} curves[] = {
    {"slog3cine", "slog3", "S-Log3"},
    {"slog3", "slog3-sgamut3", "S-Log3"},
    {"slog2", "slog2", "S-Log2"},
    {"slog", NULL, "S-Log"},
    {"acescct", "acescct", "ACEScct"},
    {"vlog,vlogl", "vlog", "V-Log"},
    {"canonlog3", "clog3", "Canon Log 3"},
    {"canonlog2", "clog2", "Canon Log 2"},
    {"canonlog", NULL, "Canon Log"},
    {"logc,logc3", "logc3", "LogC3"},
    {"logc4", "logc4", "LogC4"},
    {"comapplerec2020applelog", "apple-log", "Apple Log"},
    {"comappleapplewidegamutapplelog", "apple-log2", "Apple Log 2"},
    {"blackmagicfilmgen5", "bmd-gen5", "Blackmagic Film Generation 5"},
    {"comblackmagicdesigncamerafilmlog", NULL, "Blackmagic Film before Generation 5"},
    {"dlog", "dlog", "D-Log"},
    {"dlogm", NULL, "D-Log M"},
    {"dlog2", NULL, "D-Log2"},
    {"gplog2", "gp-log2", "GP-Log2"},
    {"gplog", NULL, "GP-Log"},
};

/* A camera may record its curve in another gamut than the usual one. */
static const struct gamut {
    const char *words, *space;
} gamuts[] = {
    {"sgamut3cine", "slog3"},
    {"sgamut3,sgamut", "slog3-sgamut3"},
    {"bt709,rec709,itu709", "bt709"},
    {"bt2020,rec2020,itu2020", "pq"},
};

void set_word(char word[WORD_BYTES], span text)
{
    if (!*word && text.size)
        snprintf(word, WORD_BYTES, "%.*s", (int)FFMIN(text.size, WORD_BYTES),
                 (const char *)text.data);
}

span evidence_tag(const camera_evidence *e, const char *key)
{
    const AVDictionaryEntry *tag = av_dict_get(e->tags, key, NULL, 0);
    if (!tag)
        tag = av_dict_get(e->video_tags, key, NULL, 0);
    return tag ? span_of_text(tag->value) : (span){0};
}

static bool word_is(const char *word, const char *words)
{
    char plain[WORD_BYTES];
    int length = 0;
    for (; *word; word++)
        if (av_isdigit(*word) || (av_tolower(*word) >= 'a' && av_tolower(*word) <= 'z'))
            plain[length++] = *word;
    plain[length] = '\0';
    return length && av_match_name(plain, words);
}

static void take_gamut(lg_color_space *formula, const char *word)
{
    for (const struct gamut *g = gamuts; g < gamuts + COUNT(gamuts); g++) {
        const color_space donor = color_space_named(g->space, SPACE_KNOWN, NULL);
        if (word_is(word, g->words))
            memcpy(formula->primaries, donor.formula.primaries, sizeof formula->primaries);
    }
}

camera_info camera_identify(const camera_evidence *evidence)
{
    camera_statement said = {0};
    camera_info info = {0};
    read_every_maker(evidence, &said);
    join_camera_name(span_of_text(said.make), span_of_text(said.model), info.name,
                     sizeof info.name);

    /* In a clip that lutgrade has converted, the camera's words are of the past. */
    char ours[WORD_BYTES] = "";
    set_word(ours, evidence_tag(evidence, COLOR_SPACE_TAG));
    set_word(ours, evidence_tag(evidence, "comment_" COLOR_SPACE_TAG)); /* MXF */
    const color_space written = color_space_named(ours, SPACE_KNOWN, "lutgrade's tag");
    if (color_space_is_set(&written))
        info.space = written;
    for (const struct curve *c = curves; !*ours && c < curves + COUNT(curves); c++) {
        if (!word_is(said.curve, c->words))
            continue;
        info.space = color_space_named(c->space ? c->space : "", SPACE_KNOWN, "its camera");
        if (color_space_is_set(&info.space))
            take_gamut(&info.space.formula, said.gamut);
        else
            info.unknown_curve = c->title;
    }
    return info;
}
