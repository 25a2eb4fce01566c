#include "base/camera_name.h"

#include <stdio.h>
#include <strings.h>

static span trimmed(span text)
{
    text.size = span_find(text, LITERAL("\0"));
    while (text.size && text.data[text.size - 1] == ' ')
        text.size--;
    return text.size ? text : LITERAL("");
}

void join_camera_name(span make, span model, char *name, size_t size)
{
    make = trimmed(make);
    model = trimmed(model);
    const size_t word = span_find(make, LITERAL(" "));
    if (model.size >= word &&
        strncasecmp((const char *)model.data, (const char *)make.data, word) == 0)
        make.size = 0;
    snprintf(name, size, "%.*s%s%.*s", (int)make.size, (const char *)make.data,
             make.size && model.size ? " " : "", (int)model.size, (const char *)model.data);
}
