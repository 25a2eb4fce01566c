#include "cli/options.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "cli/report.h"

static bool parse_shard(const option *o, const char *text, void *field, lg_error *error)
{
    shard *s = field;
    double number;
    const char *rest = scan_number(text, &number);
    if (!rest || *rest != '/' || !parse_int(o, rest + 1, &s->count, error) || number < 1 ||
        number > s->count || number != floor(number))
        return fail(error, "K/N with K from 1 to N and N up to %.0f, such as 2/8", o->high);
    s->number = (int)number;
    return true;
}

static bool parse_size(const option *o, const char *text, void *field, lg_error *error)
{
    static const char units[] = "KMGT";
    double *bytes = field;
    const char *rest = scan_number(text, bytes);
    const char *unit = rest && *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit)
        *bytes = floor(ldexp(*bytes, 10 * (int)(1 + unit - units)));
    if (!unit || (rest[1] && strcasecmp(rest + 1, "B") != 0 && strcasecmp(rest + 1, "iB") != 0) ||
        *bytes < o->low || *bytes > o->high)
        return fail(error, "a size from 1M to 1024T, such as 500M or 4G");
    return true;
}

const option folder_option_table[] = {
    {"--dry-run", NULL, COMMAND_GRADE, parse_switch, FIELD(folder.dry_run),
     .help = "list the work, and write nothing"},
    {"--shard", "K/N", COMMAND_GRADE, parse_shard, FIELD(folder.shard),
     "grade the Kth of N disjoint parts", 1, 100000},
    {"--memory", "SIZE", COMMAND_GRADE, parse_size, FIELD(folder.memory),
     "for the photos in hand, such as 4G; default: half", 0x1p20, 0x1p50},
    {"--sync", NULL, COMMAND_GRADE, parse_switch, FIELD(folder.sync),
     .help = "name each photo only once the disk has it"},
    {0},
};
