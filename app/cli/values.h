/* Parsers for the values of options, each with the type of the field that it fills. */
#ifndef APP_CLI_VALUES_H
#define APP_CLI_VALUES_H

#include "cli/option.h"

option_parser parse_switch; /* bool */
option_parser parse_text;   /* const char * */
option_parser parse_int;    /* int, from low to high */
option_parser parse_real;   /* double, from low to high */
option_parser parse_time;   /* double seconds, from "90", "1:30" or "0:01:30.0"; low to high */
option_parser parse_size;   /* double bytes, from "500M" or "4GiB"; low to high */
option_parser parse_choice; /* int: 1 for the first of the choices */
option_parser parse_flag;   /* unsigned: sets bit 0 for the first of the choices */
option_parser parse_flags;  /* the same for a list with commas */

option_parser parse_strip;          /* unsigned: adds STRIP_ bits */
option_parser parse_device;         /* device_choice */
option_parser parse_shard;          /* shard */
option_parser parse_bitrate;        /* double bits a second */
option_parser parse_encoder_option; /* encoder_option_list */
option_parser parse_formats;        /* output_formats */
option_parser parse_scale;          /* scale_settings */
option_parser parse_rate;           /* frame_rate */

/* Reads a number at the start of `text`, with a decimal point or comma. Returns what follows it,
 * or NULL if there is none. */
const char *scan_number(const char *text, double *number);

const char *format_choices(void);

#endif
