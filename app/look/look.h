/* The user's look once its files have been read. look/resolve.h fits it to each input. */
#ifndef APP_LOOK_LOOK_H
#define APP_LOOK_LOOK_H

#include <lutgrade/learn.h>

#include "base/error.h"
#include "look/settings.h"

/* A hash of the bytes that a look was loaded from, and of its settings. */
typedef struct look_digest {
    uint64_t chain;
    bool partial; /* a step was built in or came through a pipe, and is not in the chain */
} look_digest;

/* What a LUT, a model or a CDL does, with its strength and any inversion. */
typedef struct step_content {
    lg_look *look;
    enum {
        CONTENT_FILE, /* a LUT or a model */
        CONTENT_BUILTIN,
        CONTENT_IDENTITY,
        CONTENT_CDL
    } source;
    color_space takes, gives; /* each is set only if it is stated */
} step_content;

/* A step that differs from input to input, such as an ALE's corrections. */
typedef struct step_chooser {
    /* Loads the content for the file at `path`, whose reel may be NULL, and adds it to `hash`. Any
     * thread may call it. The caller destroys content->look, even after a failure. */
    bool (*choose)(const struct step_chooser *self, const char *path, const char *reel,
                   step_content *content, uint64_t *hash, lg_error *error);
    void (*destroy)(struct step_chooser *self);
} step_chooser;

/* Conversions and corrections have settings alone: what they do depends on the input's space. */
typedef struct loaded_step {
    const step_settings *settings;
    step_content content;
    step_chooser *chooser; /* in place of the content */
} loaded_step;

/* Immutable once loaded; see lut/load_look.h. */
typedef struct loaded_look {
    const look_settings *settings;
    int count;
    loaded_step steps[LG_MAX_STEPS + 1]; /* a contact sheet adds each of its LUTs to a copy */
    lg_look *contents;                   /* the steps' contents joined, with nothing between them */
    look_digest digest;
    color_space lut_space;    /* set if settings->lut_space names one */
    buffer lut_profile;       /* the bytes of lut_space.icc */
    bool takes_stored_values; /* settings->lut_space is "input" */
    bool is_for_photo;        /* even on a clip, which is then a Live Photo's */
} loaded_look;

void look_free(loaded_look *l);

/* A look of that one step. Destroy it even after a failure. */
bool look_of_lut(const lg_lut *lut, lg_look **look, lg_error *error);

/* Adds the steps of `more` to the end of *look, which may be NULL. */
bool append_steps(lg_look **look, const lg_look *more, lg_error *error);

#endif
