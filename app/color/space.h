/* What a picture's RGB values mean, and who says so. Clips and photos share it. */
#ifndef APP_COLOR_SPACE_H
#define APP_COLOR_SPACE_H

#include <lutgrade/color.h>

#include "base/bytes.h"

/* Code points of ITU-T H.273, which video streams and PNG's cICP chunk share. */
enum {
    PRIMARIES_BT709 = 1,
    PRIMARIES_BT2020 = 9
};
enum {
    TRANSFER_PQ = 16,
    TRANSFER_HLG = 18
};
enum {
    CODE_UNSPECIFIED = 2
};

typedef enum space_origin {
    SPACE_ASSUMED, /* nothing says */
    SPACE_TAGGED,  /* tags or a profile. Cameras leave those at BT.709 or sRGB on log pictures */
    SPACE_KNOWN,   /* the camera's own metadata, or the user */
    SPACE_OF_STEP  /* a step ends in it */
} space_origin;

typedef enum icc_fit {
    ICC_AS_FORMULA,
    ICC_IRREGULAR, /* its tables have no formula; values must be converted to `formula` first */
    ICC_UNUSABLE
} icc_fit;

/* All zeros stands for no space at all, as where a LUT states none. */
typedef struct color_space {
    lg_color_space formula;
    space_origin origin;
    const char *stated_by; /* static, such as "its tags"; NULL if it is assumed */
    span icc;              /* a photo's own RGB profile, borrowed; or empty */
    icc_fit fit;
} color_space;

/* `name` is a built-in space's, in any letter case. Any other gives all zeros. */
color_space color_space_named(const char *name, space_origin origin, const char *stated_by);

/* A code point that says nothing is taken from `fallback`, the name of a space. If neither says
 * anything, the result is assumed. */
color_space color_space_of_tags(int primaries, int transfer, const char *fallback);

/* An SDR space with its curve replaced by a pure power. */
color_space color_space_with_gamma(color_space s, double gamma);

static inline bool color_space_is_set(const color_space *s)
{
    return s->formula.kind != 0;
}

static inline bool color_space_is_hdr(const color_space *s)
{
    return s->formula.kind == LG_COLOR_HDR;
}

static inline bool color_space_is_scene(const color_space *s)
{
    return s->formula.kind == LG_COLOR_SCENE;
}

static inline bool color_space_is_linear(const color_space *s)
{
    return s->formula.transfer == LG_TRANSFER_LINEAR;
}

/* Its name, code points and gamut. */
lg_color_space_info color_space_info(const color_space *s);

/* sRGB, BT.709, BT.601 and their near copies. A look made for one is applied to any as it is. */
bool color_space_is_plain_sdr(const color_space *s);

/* The same values mean the same colours, whatever the peak. */
bool color_spaces_equal(const color_space *a, const color_space *b);

/* Equal, or both plain SDR, so that nothing is converted between them. */
static inline bool color_spaces_count_as_one(const color_space *a, const color_space *b)
{
    return color_spaces_equal(a, b) || (color_space_is_plain_sdr(a) && color_space_is_plain_sdr(b));
}

/* For the notes in a file: its name, or "" if it has none. */
void color_space_note(const color_space *s, char name[LG_SPACE_NAME_BYTES]);

/* For messages: its name, or else a description. */
typedef struct space_label {
    char text[80];
} space_label;
space_label color_space_label(const color_space *s);

#endif
