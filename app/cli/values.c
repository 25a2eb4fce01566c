#include "cli/values.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <glib.h>

#include "cli/options.h"
#include "run/strip.h"

const char *scan_number(const char *text, double *number)
{
    char copy[64], *end;
    const size_t length = strspn(text, "+-0123456789.,eE");
    if (length >= sizeof copy)
        return NULL;
    *(char *)mempcpy(copy, text, length) = '\0';
    char *comma = strchr(copy, ',');
    /* "8,000" could be eight or eight thousand. */
    if (comma && (strspn(comma + 1, "0123456789") != 3 || copy[0] == '0'))
        *comma = '.';
    *number = strtod(copy, &end);
    return end > copy && isfinite(*number) ? text + (end - copy) : NULL;
}

bool parse_switch(const option *o, const char *text, void *field, lg_error *error)
{
    (void)o, (void)text, (void)error;
    *(bool *)field = true;
    return true;
}

bool parse_text(const option *o, const char *text, void *field, lg_error *error)
{
    (void)o;
    *(const char **)field = text;
    return *text || fail(error, "a name");
}

bool parse_real(const option *o, const char *text, void *field, lg_error *error)
{
    double *number = field;
    const char *rest = scan_number(text, number);
    if (!rest || *rest || *number < o->low || *number > o->high)
        return fail(error, "a number from %.10g to %.10g", o->low, o->high);
    return true;
}

bool parse_int(const option *o, const char *text, void *field, lg_error *error)
{
    double number;
    if (!parse_real(o, text, &number, error) || number != floor(number))
        return fail(error, "a whole number from %.10g to %.10g", o->low, o->high);
    *(int *)field = (int)number;
    return true;
}

bool parse_time(const option *o, const char *text, void *field, lg_error *error)
{
    double seconds = 0, part;
    for (int parts = 1; parts <= 3 && *text != '-'; parts++, text++) {
        text = scan_number(text, &part);
        if (!text || (parts > 1 && part >= 60))
            break;
        seconds = 60 * seconds + part;
        if (!*text && seconds >= o->low && seconds <= o->high) {
            *(double *)field = seconds;
            return true;
        }
        if (*text != ':')
            break;
    }
    return fail(error, "a time%s, such as 12.5, 1:30 or 1:02:03.5", o->low > 0 ? " above 0" : "");
}

bool parse_choice(const option *o, const char *text, void *field, lg_error *error)
{
    const char *choice = o->value;
    for (int number = 1; *choice; number++) {
        const size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncasecmp(text, choice, length) == 0) {
            *(int *)field = number;
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return fail(error, "one of %s", o->value);
}

bool parse_flag(const option *o, const char *text, void *field, lg_error *error)
{
    int choice;
    if (!parse_choice(o, text, &choice, error))
        return false;
    *(unsigned *)field |= 1U << (choice - 1);
    return true;
}

/* Gives each item of a list with commas to `parse`. */
static bool parse_each(option_parser *parse, const option *o, const char *text, void *field,
                       lg_error *error)
{
    char **items = g_strsplit(text, ",", -1);
    bool ok = *items || parse(o, "", field, error);
    for (char **item = items; ok && *item; item++)
        ok = parse(o, *item, field, error);
    g_strfreev(items);
    return ok;
}

bool parse_flags(const option *o, const char *text, void *field, lg_error *error)
{
    return parse_each(parse_flag, o, text, field, error);
}

bool parse_strip(const option *o, const char *text, void *field, lg_error *error)
{

    int choice;
    if (!parse_choice(o, text, &choice, error))
        return false;
    *(unsigned *)field |= choice == 1 ? STRIP_LOCATION : choice == 2 ? STRIP_GAIN_MAP : STRIP_ALL;
    return true;
}

bool parse_size(const option *o, const char *text, void *field, lg_error *error)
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

bool parse_device(const option *o, const char *text, void *field, lg_error *error)
{
    device_choice *device = field;
    *device = (device_choice){.kind = DEVICE_CUDA};
    if (strcasecmp(text, "auto") == 0)
        device->kind = DEVICE_AUTO;
    else if (strcasecmp(text, "cpu") == 0)
        device->kind = DEVICE_CPU;
    else if (strcasecmp(text, "cuda") != 0 &&
             !(strncasecmp(text, "cuda:", 5) == 0 && parse_int(o, text + 5, &device->index, error)))
        return fail(error, "auto, cpu, cuda or cuda:N");
    return true;
}

bool parse_shard(const option *o, const char *text, void *field, lg_error *error)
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

bool parse_bitrate(const option *o, const char *text, void *field, lg_error *error)
{
    double *rate = field;
    const char *unit = scan_number(text, rate);
    if (unit && *unit && strchr("kKmMgG", *unit)) {
        *rate *= strchr("kK", *unit) ? 1e3 : strchr("mM", *unit) ? 1e6 : 1e9;
        unit++;
    }
    if (!unit || *unit || *rate < o->low || *rate > o->high)
        return fail(error, "bits a second from 1k to 100G, such as 800k or 25M");
    return true;
}

bool parse_encoder_option(const option *o, const char *text, void *field, lg_error *error)
{
    (void)o;
    encoder_option_list *list = field;
    if (list->count == MOST_ENCODER_OPTIONS)
        return fail(error, "at most %d of these", MOST_ENCODER_OPTIONS);
    list->pairs[list->count++] = text;
    return (text[0] != '=' && strchr(text, '=')) || fail(error, "KEY=VALUE, such as tune=film");
}

static bool parse_format(const option *o, const char *text, void *field, lg_error *error)
{
    static const char *const containers[] = {"mov", "mp4", "mxf", "mkv"};
    output_formats *formats = field;
    char extension[8];
    snprintf(extension, sizeof extension, ".%s", text + (*text == '.'));
    for (int i = 0; i < COUNT(containers); i++) {
        if (strcasecmp(extension + 1, containers[i]) == 0) {
            formats->clips = containers[i];
            return true;
        }
    }
    formats->photos = photo_format_of_name(extension);
    lg_error missing;
    if (!format_is_built(formats->photos, &missing))
        return fail(error, "one of %s; %s", option_value(o), missing.message);
    return formats->photos ||
           fail(error, "one of %s, or one of each kind, as in mov,jpg", option_value(o));
}

bool parse_formats(const option *o, const char *text, void *field, lg_error *error)
{
    return parse_each(parse_format, o, text, field, error);
}

static bool is_side(double number, const option *o)
{
    return number >= 1 && number <= o->high && number == floor(number);
}

bool parse_scale(const option *o, const char *text, void *field, lg_error *error)
{
    double first, second;
    const char *rest = scan_number(text, &first);
    if (rest && strcmp(rest, "%") == 0 && first >= 1 && first <= 1600) {
        *(scale_settings *)field = (scale_settings){.fraction = first / 100};
        return true;
    }
    second = rest ? first : 0;
    if (rest && tolower((unsigned char)*rest) == 'x')
        rest = scan_number(rest + 1, &second);
    if (!rest || *rest || !is_side(first, o) || !is_side(second, o))
        return fail(error, "1%% to 1600%%, a longest side such as 1920, or a box such as 1280x720");
    *(scale_settings *)field = (scale_settings){.width = (int)first, .height = (int)second};
    return true;
}

bool parse_rate(const option *o, const char *text, void *field, lg_error *error)
{
    double frames, seconds = 1;
    const char *rest = scan_number(text, &frames);
    if (rest && *rest == '/')
        rest = scan_number(rest + 1, &seconds);
    const double rate = rest && !*rest && seconds > 0 ? frames / seconds : 0,
                 nominal = round(rate * 1.001);
    if (rate < o->low || rate > o->high)
        return fail(error, "frames a second from %g to %g, such as 25, 23.976 or 30000/1001",
                    o->low, o->high);
    /* 23.976, 23.98 and 29.97 are short for television's rates. */
    *(frame_rate *)field = nominal >= 12 && fabs(rate - nominal / 1.001) < 0.005
                               ? (frame_rate){(int)nominal * 1000, 1001}
                               : (frame_rate){(int)lround(rate * 1000), 1000};
    return true;
}

const char *format_choices(void)
{
    static char list[sizeof(format_list) + 20];
    snprintf(list, sizeof list, "%s|mov|mp4|mxf|mkv", list_photo_formats(LIST_CHOICES, 0).text);
    return list;
}
