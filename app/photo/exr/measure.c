#include "photo/exr/measure.h"

#include <string.h>

#include "photo/metadata/metadata.h"
#include "render/picture.h"

enum {
    MOST_PARTS = 1024,
    MOST_PART_CHANNELS = 1024,
    MOST_ATTRIBUTES = 10000 /* in a part */
};

#define MOST_SAMPLES 4e9
#define DAMAGED "it is a damaged EXR: its header is cut short"

typedef struct part {
    double pixels;
    int channels;
} part;

/* Without its terminator. Its `data` is NULL if there is none. */
static span take_name(span *rest)
{
    const size_t length = span_find(*rest, LITERAL("\0"));
    const span name = length < rest->size ? (span){rest->data, length} : (span){0};
    *rest = span_from(*rest, length + 1);
    return name;
}

static int64_t integer_at(span s, int index)
{
    return (int32_t)span_number(s, 4 * index, 4, !BIG);
}

/* False if the box is empty or too large. */
static bool measure_box(span box, double *pixels, lg_error *error)
{
    const int64_t width = integer_at(box, 2) - integer_at(box, 0) + 1,
                  height = integer_at(box, 3) - integer_at(box, 1) + 1;
    *pixels = (double)width * (double)height;
    return check_picture_size(width > 0 ? width : 0, height > 0 ? height : 0, error);
}

static int count_channels(span list)
{
    enum {
        DESCRIPTION_BYTES = 16
    };
    int count = 0;
    for (; take_name(&list).size; count++)
        list = span_from(list, DESCRIPTION_BYTES);
    return count;
}

/* OpenEXR reads a type that it knows by its own size, and would fall out of step with this walk. */
static bool has_its_size(span type, span value)
{
    static const struct {
        const char *type;
        size_t size;
    } sizes[] = {{"box2i", 16},
                 {"box2f", 16},
                 {"compression", 1},
                 {"lineOrder", 1},
                 {"int", 4},
                 {"float", 4},
                 {"double", 8},
                 {"v2i", 8},
                 {"v2f", 8},
                 {"v2d", 16},
                 {"v3i", 12},
                 {"v3f", 12},
                 {"v3d", 24},
                 {"m33f", 36},
                 {"m33d", 72},
                 {"m44f", 64},
                 {"m44d", 128},
                 {"tiledesc", 9},
                 {"timecode", 8},
                 {"keycode", 28},
                 {"rational", 8},
                 {"envmap", 1},
                 {"chromaticities", 32},
                 {"deepImageState", 1}};
    for (int i = 0; i < COUNT(sizes); i++)
        if (span_equals(type, span_of_text(sizes[i].type)))
            return value.size == sizes[i].size;
    if (span_equals(type, LITERAL("preview")))
        return (double)value.size ==
               8 + 4.0 * (uint32_t)integer_at(value, 0) * (uint32_t)integer_at(value, 1);
    return true;
}

static bool measure_attribute(span name, span type, span value, part *p, lg_error *error)
{
    if (!has_its_size(type, value))
        return fail(error, "it is a damaged EXR: an attribute has the wrong size");
    if (span_equals(name, LITERAL("dataWindow")))
        return measure_box(value, &p->pixels, error);
    if (span_equals(name, LITERAL("displayWindow")))
        return measure_box(value, &(double){0}, error);
    if (span_equals(name, LITERAL("tiles")))
        return check_picture_size(integer_at(value, 0), integer_at(value, 1), error);
    if (span_equals(name, LITERAL("channels")))
        p->channels += count_channels(value);
    return p->channels <= MOST_PART_CHANNELS ||
           fail(error, "it has over %d channels, which is the limit", MOST_PART_CHANNELS);
}

static bool measure_part(span *rest, part *p, lg_error *error)
{
    for (int count = 0; count <= MOST_ATTRIBUTES; count++) {
        const span name = take_name(rest);
        if (!name.size)
            return name.data || fail(error, DAMAGED);
        const span type = take_name(rest), value = span_part(*rest, 4, integer_at(*rest, 0));
        if (!value.data)
            return fail(error, DAMAGED);
        if (!measure_attribute(name, type, value, p, error))
            return false;
        *rest = span_from(*rest, 4 + value.size);
    }
    return fail(error, "it has over %d attributes, which is the limit", MOST_ATTRIBUTES);
}

bool exr_measure(span file, exr_size *size, lg_error *error)
{
    enum {
        MULTI_PART = 0x1000
    };
    span rest = span_from(file, 8);
    *size = (exr_size){0};
    int parts = 0;
    do {
        part p = {0};
        if (++parts > MOST_PARTS)
            return fail(error, "it has over %d parts, which is the limit", MOST_PARTS);
        if (!measure_part(&rest, &p, error))
            return false;
        size->samples += p.pixels * p.channels;
    } while (integer_at(file, 1) & MULTI_PART && !span_take(&rest, LITERAL("\0")));
    size->headers = span_part(file, 0, file.size - rest.size);
    return check_metadata_size(size->headers.size, error) &&
           (size->samples <= MOST_SAMPLES ||
            fail(error, "it has over %.0f million samples in all its channels, which is the limit",
                 MOST_SAMPLES / 1e6));
}
