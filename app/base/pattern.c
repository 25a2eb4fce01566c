#include "base/pattern.h"

#include <stdio.h>
#include <string.h>

#include "base/path.h"

enum {
    MOST_DIGITS = 12
};

/* The length of the place that begins here, or 0. */
static int measure_place(const char *at, int *digits)
{
    if (*at == '#')
        return *digits = (int)strspn(at, "#");
    *digits = 0;
    if (*at != '%' || (at[1] != '0' && at[1] != 'd'))
        return 0;
    int length = 1;
    for (; at[length] >= '0' && at[length] <= '9' && *digits <= MOST_DIGITS; length++)
        *digits = 10 * *digits + at[length] - '0';
    return at[length] == 'd' ? length + 1 : 0;
}

bool pattern_parse(const char *path, name_pattern *p)
{
    *p = (name_pattern){.text = path};
    for (int at = (int)folder_length(path); path[at];) {
        int digits;
        const int length = measure_place(path + at, &digits);
        if (length && digits <= MOST_DIGITS)
            *p = (name_pattern){path, at, at + length, digits};
        at += length ? length : 1;
    }
    return p->end > 0 && strlen(path) < PATH_MAX;
}

frame_path pattern_path(const name_pattern *p, int number)
{
    frame_path path;
    snprintf(path.text, sizeof path.text, "%.*s%0*d%s", p->start, p->text, p->digits, number,
             p->text + p->end);
    return path;
}

frame_path pattern_folder(const name_pattern *p)
{
    frame_path folder = {"."};
    if (folder_length(p->text))
        snprintf(folder.text, sizeof folder.text, "%.*s", (int)folder_length(p->text), p->text);
    return folder;
}

int pattern_number(const name_pattern *p, const char *name)
{
    const size_t folder = folder_length(p->text), before = p->start - folder,
                 after = strlen(p->text + p->end), length = strlen(name);
    long long number = 0;
    for (size_t at = before; at + after < length && number <= HIGHEST_FRAME_NUMBER; at++) {
        if (name[at] < '0' || name[at] > '9')
            return -1;
        number = 10 * number + name[at] - '0';
    }
    return number <= HIGHEST_FRAME_NUMBER &&
                   strcmp(pattern_path(p, (int)number).text + folder, name) == 0
               ? (int)number
               : -1;
}
