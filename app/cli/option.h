/* How an option is declared. One row gives its parsing, its scope and its help. */
#ifndef APP_CLI_OPTION_H
#define APP_CLI_OPTION_H

#include <stdbool.h>
#include <stddef.h>

#include <lutgrade/base.h>

/* Bits, so that an option can list the commands that take it. */
typedef enum command_id {
    COMMAND_GRADE = 1 << 0,
    COMMAND_INFO = 1 << 1,
    COMMAND_EVAL = 1 << 2,
    COMMAND_DEVICES = 1 << 3,
    COMMAND_BAKE = 1 << 4,
    COMMAND_PREVIEW = 1 << 5,
    COMMAND_FIT = 1 << 6,
    COMMAND_TRAIN = 1 << 7,
    EVERY_COMMAND = 0xffff
} command_id;

typedef struct option option;

/* Stores `text` in `field`. On failure, says what was expected; the caller names the option. */
typedef bool option_parser(const option *o, const char *text, void *field, lg_error *error);

struct option {
    const char *name;  /* with its dashes */
    const char *value; /* its name in the help, or the choices as "a|b"; NULL for a switch */
    unsigned commands;
    option_parser *parse;
    size_t offset; /* of the field within `options` */
    const char *help;
    double low, high; /* for numbers */
};

typedef struct option_group {
    const char *title;
    const option *options; /* ends with a NULL name */
} option_group;

option_parser parse_switch; /* bool */
option_parser parse_text;   /* const char * */
option_parser parse_int;    /* int, from low to high */
option_parser parse_real;   /* double, from low to high */
option_parser parse_time;   /* double seconds, from "90", "1:30" or "0:01:30.0"; low to high */
option_parser parse_choice; /* int: 1 for the first of the choices */

/* Reads a number at the start of `text`, with a decimal point or comma. Returns what follows it,
 * or NULL if there is none. */
const char *scan_number(const char *text, double *number);

#endif
