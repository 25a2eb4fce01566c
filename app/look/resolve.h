/* Fits a look to one input: gives each step the colour space that it expects, and works out what
 * the result is. docs/color.md states the rules. */
#ifndef APP_LOOK_RESOLVE_H
#define APP_LOOK_RESOLVE_H

#include "base/reporter.h"
#include "look/look.h"

typedef enum medium {
    MEDIUM_VALUES, /* bare numbers, as `eval` and `bake` take */
    MEDIUM_PHOTO,
    MEDIUM_CLIP
} medium;

/* The name of its usual SDR space. */
static inline const char *plain_space_of(medium kind)
{
    return kind == MEDIUM_CLIP ? "bt709" : "srgb";
}

/* The colour spaces that an output can say it is in. A result in another is converted. */
typedef enum output_spaces {
    OUTPUT_ANY_SPACE,
    OUTPUT_ANY_SDR,   /* it takes an ICC profile, as a JPEG does */
    OUTPUT_PLAIN_SDR, /* it has no tags, as an AVI has none. Log is left as it is */
    OUTPUT_SRGB,      /* it is for looking at, so log is rendered too */
    OUTPUT_LINEAR     /* its readers expect linear light, unless the user has chosen otherwise */
} output_spaces;

typedef struct look_input {
    medium kind;
    const char *path, *name;   /* as for space_rule_matches */
    const char *reel;          /* may be NULL */
    color_space space;         /* what the input says of itself; not set if it says nothing */
    const char *unknown_curve; /* set if its camera names a log curve that has no formula */
    bool is_float;             /* its values can lie beyond 0..1 */
    bool is_plate;             /* an EXR or a DPX */
    bool becomes_photo;        /* a clip whose frames are written as photos */
    output_spaces output;
    /* Linear light would band or clip: the output has 8 bits and the input more, or it has integers
     * and the input is a plate of floats. */
    bool needs_curve;
} look_input;

enum {
    MOST_LOOK_MESSAGES = 8
};

/* A note or a warning about the input, which it does not name. */
typedef struct look_message {
    severity level;
    char text[320];
} look_message;

/* Everything that the pixels of one input go through. It borrows nothing from the input. */
typedef struct resolved_look {
    const look_settings *settings;
    lg_look *steps; /* the user's, with any conversions between and around them */
    color_space input, output;
    buffer profile;             /* the bytes of input.icc, and of output.icc if that is not empty */
    color_space graded_in;      /* set if steps were taken to this space and back */
    bool retagged;              /* the output needs tags of its own; if not, it keeps the input's */
    bool relies_on_input_space; /* the steps are right for no other, even if it is only assumed */

    /* For clips. A camera's curve may span all codes where the codec cannot say so. */
    bool expects_full_range;
    lg_range output_range; /* LG_RANGE_USUAL keeps the input's */

    /* A hash of all that was chosen or added for this input, or 0 if nothing was. It is appended to
     * the recipe, so an output from before a default changed is out of date, and no other. */
    uint64_t additions;
    uint64_t hash; /* within a run, the same only for the same steps */

    int message_count;
    look_message messages[MOST_LOOK_MESSAGES];
} resolved_look;

/* Errors do not name the input. Free the result even after a failure. */
bool look_resolve(const loaded_look *l, const look_input *input, resolved_look *resolved,
                  lg_error *error);
void resolved_look_free(resolved_look *resolved);

/* `name` begins each message, unless it is NULL. */
void resolved_look_report(const resolved_look *resolved, const char *name, const reporter *to);

#endif
