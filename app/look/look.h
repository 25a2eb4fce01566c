/* The user's look: its steps as loaded, and what they become for one input. */
#ifndef APP_LOOK_LOOK_H
#define APP_LOOK_LOOK_H

#include <lutgrade/learn.h>

#include "color/space.h"

typedef struct step_settings {
    const char *name; /* of a file or a built-in look */
    double strength;
    bool strength_given, is_model;
} step_settings;

typedef struct step_list {
    int count;
    step_settings steps[LG_MAX_STEPS];
} step_list;

/* A field that was not given is zero. */
typedef struct look_settings {
    step_list list;
    enum {
        INTERP_TETRAHEDRAL = 1,
        INTERP_TRILINEAR
    } interpolation;
    bool dither;
    int lut_bits;          /* the depth of .3dl files */
    const char *lut_space; /* what the steps expect of a photo: "srgb" or an ICC file */
    enum {
        OUT_COLOR_BT709 = 1,
        OUT_COLOR_HLG,
        OUT_COLOR_PQ
    } out_color; /* what the steps make of a clip */
} look_settings;

/* A hash of the bytes that a look was loaded from, and of its settings. */
typedef struct look_digest {
    uint64_t chain;
    bool partial; /* a step was built in or came through a pipe, and is not in the chain */
} look_digest;

/* Immutable once loaded; see lut/load_look.h. */
typedef struct loaded_look {
    const look_settings *settings;
    lg_look *steps;
    look_digest digest;
    buffer lut_profile;     /* the file that settings->lut_space names; empty for sRGB */
    lg_lut_info first_lut;  /* zeros unless the first step is a LUT */
    const char *bt709_step; /* the name of a step that is known to end in BT.709, or NULL */
} loaded_look;

void look_free(loaded_look *l);

bool look_has_model(const look_settings *settings);

typedef enum medium {
    MEDIUM_PHOTO,
    MEDIUM_CLIP
} medium;

/* Everything that the pixels of one input go through. */
typedef struct resolved_look {
    const look_settings *settings;
    lg_look *steps; /* the user's, with any conversions around them */
    color_space output;
    buffer profile; /* the bytes of output.icc, so that the look can outlast its input */
    bool converts;  /* the user's steps run in another space than the input's */
    bool retagged;  /* `output` is not taken from the input */
    uint64_t hash;  /* within a run, the same only for the same steps */
} resolved_look;

/* Messages do not name the input. Free the result even after a failure. */
bool look_resolve(const loaded_look *l, medium kind, const color_space *input,
                  resolved_look *resolved, lg_error *error);
void resolved_look_free(resolved_look *resolved);

#endif
