#include "batch/record.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define FIELD_FORMAT " %016" PRIx64

void record_format(const record *r, char line[RECORD_BYTES + 1])
{
    snprintf(line, RECORD_BYTES + 1, "v1" FIELD_FORMAT FIELD_FORMAT FIELD_FORMAT FIELD_FORMAT "\n",
             r->name, r->source, r->recipe, r->output);
}

static bool take_field(span *line, uint64_t *field)
{
    static const char digits[] = "0123456789abcdef";
    if (!span_take(line, LITERAL(" ")) || line->size < 16)
        return false;
    *field = 0;
    for (int i = 0; i < 16; i++) {
        const char *digit = memchr(digits, line->data[i], sizeof digits - 1);
        if (!digit)
            return false;
        *field = *field << 4 | (uint64_t)(digit - digits);
    }
    *line = span_from(*line, 16);
    return true;
}

bool record_parse(span line, record *r)
{
    line = span_from(line, line.size - RECORD_BYTES);
    return span_take(&line, LITERAL("v1")) && take_field(&line, &r->name) &&
           take_field(&line, &r->source) && take_field(&line, &r->recipe) &&
           take_field(&line, &r->output) && span_equals(line, LITERAL("\n"));
}
