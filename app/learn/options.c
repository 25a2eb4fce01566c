#include "cli/options.h"

/* The choices are in the order of lg_model_part's bits. */
static bool parse_part(const option *o, const char *text, void *field, lg_error *error)
{
    int choice;
    if (!parse_choice(o, text, &choice, error))
        return false;
    *(unsigned *)field |= 1U << (choice - 1);
    return true;
}

const option learn_option_table[] = {
    {"--from", "FILE", COMMAND_BAKE, parse_text, FIELD(learn.from),
     .help = "the photo or clip to freeze a model for"},
    {"--time", "SECONDS", COMMAND_TRAIN, parse_time, FIELD(learn.seconds),
     "train for this long, or stop --steps early", 1e-3, 1e7},
    {"--steps", "N", COMMAND_TRAIN, parse_int, FIELD(learn.steps),
     "batches of 32; default without --time: 10000", 1, 1e8},
    {"--seed", "N", COMMAND_TRAIN, parse_int, FIELD(learn.seed),
     "on the CPU, one seed and --steps give one file", 0, 2147483647},
    {"--resume", NULL, COMMAND_TRAIN, parse_switch, FIELD(learn.resume),
     .help = "go on from the output, and replace it if it improves"},
    {"--without", "attention|local|taps", COMMAND_TRAIN, parse_part, FIELD(learn.without),
     .help = "leave a part out, to measure its worth"},
    {0},
};
