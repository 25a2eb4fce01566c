/* The parsed command line. Strings point into argv. A field that was not given is zero. */
#ifndef APP_CLI_OPTIONS_H
#define APP_CLI_OPTIONS_H

#include <lutgrade/lutgrade.h>

#include "cli/option.h"
#include "folder/options.h"
#include "learn/options.h"
#include "lut/options.h"
#include "photo/options.h"
#include "video/options.h"

typedef struct step_option {
    const char *name; /* a file or a built-in look */
    double strength;
    bool strength_given, is_model;
} step_option;

typedef struct step_list {
    int count;
    step_option steps[LG_MAX_STEPS];
} step_list;

typedef struct device_option {
    enum {
        DEVICE_AUTO,
        DEVICE_CPU,
        DEVICE_CUDA
    } kind;
    int index;
} device_option;

typedef struct options {
    command_id command;
    char **inputs;
    int input_count;
    const char *output;
    step_list look;
    enum {
        INTERP_TETRAHEDRAL = 1,
        INTERP_TRILINEAR
    } interpolation;
    device_option device;
    lg_cpu_level cpu_level;
    int threads; /* the usable cores, if not given */
    bool dither, overwrite, json, quiet, verbose, help, version;
    learn_options learn;
    lut_options lut;
    video_options video;
    photo_options photo;
    folder_options folder;
} options;

#define FIELD(name) offsetof(options, name)

/* Ends with a NULL title. */
extern const option_group option_groups[];

/* Reorders argv, whose first element is skipped. False means wrong usage. */
bool options_parse(options *o, int argc, char **argv, lg_error *error);

/* The plan options that the command line asks for, on `device`. */
lg_plan_options options_for_plan(const options *o, lg_device device);

#endif
