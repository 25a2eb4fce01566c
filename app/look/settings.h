/* The look as the user states it. Strings are borrowed, and a field that was not given is zero. */
#ifndef APP_LOOK_SETTINGS_H
#define APP_LOOK_SETTINGS_H

#include "color/space.h"

enum {
    MOST_SPACE_RULES = 32
};

typedef enum step_kind {
    STEP_LUT,
    STEP_MODEL,
    STEP_CDL,
    STEP_CONVERT,
    STEP_EXPOSURE,
    STEP_TEMPERATURE,
    STEP_TINT,
    STEP_CONTRAST,
    STEP_SATURATION
} step_kind;

typedef struct step_settings {
    step_kind kind;
    const char *text;     /* as it was typed: a file, a folder, a name or numbers */
    double amount;        /* of a correction */
    color_space from, to; /* of a conversion; `from` is not set for "auto" */
    double strength;
    bool strength_given, invert, clamp;
} step_settings;

typedef struct step_list {
    int count;
    step_settings steps[LG_MAX_STEPS];
    /* A folder of LUTs, each of which a contact sheet shows after the steps. */
    step_settings pack;
    int steps_before_pack; /* on the command line */
} step_list;

/* The space of some or all inputs, in place of what they say. */
typedef struct space_rule {
    char glob[256]; /* empty for all */
    color_space space;
} space_rule;

typedef struct space_rules {
    int count;
    space_rule rules[MOST_SPACE_RULES];
} space_rules;

typedef struct look_settings {
    step_list list;
    enum {
        INTERP_TETRAHEDRAL = 1,
        INTERP_TRILINEAR
    } interpolation;
    bool dither;
    int lut_bits; /* the depth of .3dl files */
    space_rules in_spaces;
    const char *lut_space; /* what LUTs expect: a space's name, an ICC file or "input" */
    enum {
        OUT_COLOR_BT709 = 1,
        OUT_COLOR_HLG,
        OUT_COLOR_PQ
    } out_color;
    bool is_for_any_screen; /* the result is plain SDR, unless out_color says otherwise */
} look_settings;

bool look_has_model(const look_settings *settings);
bool look_names_output_space(const look_settings *settings); /* by --convert or --out-color */

/* `name` is the part of `path` within the folder that was given, or its file name. A rule's glob
 * may match either. Both are NULL where there is no file. */
bool space_rule_matches(const space_rule *rule, const char *path, const char *name);

/* The last rule with a glob that matches, or else the last with none; or NULL. */
const space_rule *space_rule_for(const space_rules *rules, const char *path, const char *name);

#endif
