#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

#include "cli/report.h"
#include "commands/commands.h"
#include "system/machine.h"

static bool parse_lut(const option *o, const char *text, void *field, lg_error *error)
{
    step_list *look = field;
    if (look->count == LG_MAX_STEPS)
        return fail(error, "at most %d steps", LG_MAX_STEPS);
    step_option *step = &look->steps[look->count++];
    step->strength = 1;
    return parse_text(o, text, &step->name, error);
}

static bool parse_model(const option *o, const char *text, void *field, lg_error *error)
{
    step_list *look = field;
    if (!parse_lut(o, text, look, error))
        return false;
    look->steps[look->count - 1].is_model = true;
    return true;
}

static bool parse_strength(const option *o, const char *text, void *field, lg_error *error)
{
    (void)o;
    step_list *look = field;
    if (look->count == 0 || look->steps[look->count - 1].strength_given)
        return fail(error, "a step of its own before it, as in --lut look.cube --strength 60%%");
    step_option *step = &look->steps[look->count - 1];
    const char *rest = scan_number(text, &step->strength);
    if (rest && *rest == '%') {
        step->strength /= 100;
        rest++;
    }
    step->strength_given = true;
    if (!rest || *rest || step->strength < 0 || step->strength > 1)
        return fail(error, "a number from 0 to 1, or a percentage such as 60%%");
    return true;
}

static bool parse_device(const option *o, const char *text, void *field, lg_error *error)
{
    device_option *device = field;
    *device = (device_option){.kind = DEVICE_CUDA};
    if (strcasecmp(text, "auto") == 0)
        device->kind = DEVICE_AUTO;
    else if (strcasecmp(text, "cpu") == 0)
        device->kind = DEVICE_CPU;
    else if (strcasecmp(text, "cuda") != 0 &&
             !(strncasecmp(text, "cuda:", 5) == 0 && parse_int(o, text + 5, &device->index, error)))
        return fail(error, "auto, cpu, cuda or cuda:N");
    return true;
}

enum {
    TAKES_MODELS = COMMAND_GRADE | COMMAND_BAKE | COMMAND_PREVIEW,
    TAKES_STEPS = TAKES_MODELS | COMMAND_EVAL | COMMAND_TRAIN,
    WRITES = EVERY_COMMAND & ~(COMMAND_EVAL | COMMAND_DEVICES)
};

static const option look_options[] = {
    {"--lut", "FILE|NAME", TAKES_STEPS, parse_lut, FIELD(look),
     .help = "add a step; steps apply left to right"},
    {"--model", "FILE|auto", TAKES_MODELS, parse_model, FIELD(look),
     .help = "add a step that adapts to each picture"},
    {"--strength", "S", TAKES_STEPS, parse_strength, FIELD(look),
     .help = "0 to 1, or 60%, for the step before it"},
    {"--interp", "tetrahedral|trilinear", TAKES_STEPS & ~COMMAND_TRAIN, parse_choice,
     FIELD(interpolation), .help = "default: tetrahedral"},
    {"--dither", NULL, COMMAND_GRADE, parse_switch, FIELD(dither),
     .help = "hide banding with an ordered dither"},
    {0},
};

static const option general_options[] = {
    {"--output", "FILE", WRITES, parse_text, FIELD(output),
     .help = "also -o; the extension picks the format"},
    {"--overwrite", NULL, WRITES, parse_switch, FIELD(overwrite),
     .help = "replace an existing output, but never an input"},
    {"--device", "auto|cpu|cuda[:N]", COMMAND_GRADE | COMMAND_FIT | COMMAND_TRAIN, parse_device,
     FIELD(device), "default: whichever should finish first", 0, 1023},
    {"--cpu-level", "c|avx2|avx512", EVERY_COMMAND, parse_choice, FIELD(cpu_level),
     .help = "default: $LUTGRADE_CPU_LEVEL, or the best"},
    {"--threads", "N", EVERY_COMMAND, parse_int, FIELD(threads),
     "default: the cores this process may use", 1, 1024},
    {"--json", NULL, EVERY_COMMAND & ~COMMAND_EVAL, parse_switch, FIELD(json),
     .help = "print results as JSON"},
    {"--quiet", NULL, EVERY_COMMAND, parse_switch, FIELD(quiet),
     .help = "print only warnings and errors"},
    {"--verbose", NULL, EVERY_COMMAND, parse_switch, FIELD(verbose), .help = "explain each choice"},
    {"--help", NULL, EVERY_COMMAND, parse_switch, FIELD(help), .help = "also -h"},
    {"--version", NULL, EVERY_COMMAND, parse_switch, FIELD(version), .help = "print the version"},
    {0},
};

const option_group option_groups[] = {
    {"The look", look_options},       {"LUT files", lut_option_table},
    {"Learning", learn_option_table}, {"Video", video_option_table},
    {"Photos", photo_option_table},   {"Folders", folder_option_table},
    {"General", general_options},     {NULL, NULL},
};

static const option *find_option(const char *name, size_t length)
{
    for (const option_group *group = option_groups; group->title; group++)
        for (const option *o = group->options; o->name; o++)
            if (strlen(o->name) == length && strncmp(o->name, name, length) == 0)
                return o;
    return NULL;
}

static bool set_option(options *parsed, const option *o, const char *name, const char *value,
                       lg_error *error)
{
    lg_error expected;
    if (!o->parse(o, value, (char *)parsed + o->offset, &expected))
        return fail(error, "%s %s: expected %s", name, value, expected.message);
    return true;
}

/* Takes the option at argv[*index], and its value. */
static const option *take_option(options *parsed, char **argv, int *index, lg_error *error)
{
    const char *word = argv[*index];
    const char *name = strcmp(word, "-o") == 0   ? "--output"
                       : strcmp(word, "-h") == 0 ? "--help"
                                                 : word;
    const size_t length = strcspn(name, "=");
    const option *o = find_option(name, length);
    const char *value = name[length] ? name + length + 1 : o && o->value ? argv[++*index] : NULL;
    if (!o)
        set_error(error, "unknown option %.*s", (int)length, name);
    else if (o->value && (!value || (!name[length] && find_option(value, strlen(value)))))
        set_error(error, "%s needs a value: %s", word, o->value);
    else if (!o->value && value)
        set_error(error, "%s takes no value", o->name);
    else if (set_option(parsed, o, o->name, value, error))
        return o;
    return NULL;
}

static bool apply_defaults(options *o, lg_error *error)
{
    static const char variable[] = "LUTGRADE_CPU_LEVEL";
    const char *level = getenv(variable);
    if (!o->threads)
        o->threads = usable_cores();
    if (o->cpu_level || !level || !*level)
        return true;
    return set_option(o, find_option("--cpu-level", strlen("--cpu-level")), variable, level, error);
}

bool options_parse(options *parsed, int argc, char **argv, lg_error *error)
{
    *parsed = (options){.inputs = argv + 1, .video = VIDEO_OPTIONS_DEFAULT};
    /* The command may come after its options, so each remembers one that it does not take. */
    const option *foreign[32] = {NULL};
    bool only_names = false;
    for (int i = 1; i < argc; i++) {
        const command *named =
            only_names || parsed->command || parsed->input_count ? NULL : command_named(argv[i]);
        if (named) {
            parsed->command = named->id;
        } else if (only_names || argv[i][0] != '-' || !argv[i][1]) {
            parsed->inputs[parsed->input_count++] = argv[i];
        } else if (strcmp(argv[i], "--") == 0) {
            only_names = true;
        } else {
            const option *o = take_option(parsed, argv, &i, error);
            if (!o)
                return false;
            for (int bit = 0; bit < COUNT(foreign); bit++)
                foreign[bit] = o->commands >> bit & 1 ? foreign[bit] : o;
        }
    }
    if (!parsed->command)
        parsed->command = COMMAND_GRADE;
    const option *misplaced = foreign[__builtin_ctz(parsed->command)];
    if (misplaced)
        return fail(error, "%s does not apply to %s", misplaced->name,
                    command_with_id(parsed->command)->name);
    return apply_defaults(parsed, error);
}

lg_plan_options options_for_plan(const options *o, lg_device device)
{
    return (lg_plan_options){
        .struct_size = sizeof(lg_plan_options),
        .device = device,
        .cpu_level = o->cpu_level,
        .interpolation = o->interpolation == INTERP_TRILINEAR ? LG_INTERPOLATION_TRILINEAR
                                                              : LG_INTERPOLATION_TETRAHEDRAL,
        .dither = o->dither,
    };
}
