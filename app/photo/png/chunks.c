#include "photo/png/chunks.h"
#include "run/strip.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XMP_KEY "XML:com.adobe.xmp"
#define RAW_PROFILE_KEY "Raw profile type "
#define INCHES_A_METRE (1 / 0.0254)

/* Chunks that are copied as bytes, since libpng would alter them or does not know them. */
static const char verbatim[] = "cHRM\0gAMA\0sRGB\0cICP\0mDCV\0pHYs\0oFFs\0sCAL\0tIME\0sTER\0eXIf";

void expect_png_metadata(png_structp png)
{
    /* In reading, "if safe" leaves an unknown critical chunk an error, as it must be. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_IF_SAFE, NULL, 0);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep)verbatim,
                                sizeof verbatim / 5);
    png_set_chunk_malloc_max(png, 2 * LARGEST_METADATA); /* check_png_outline has the limits */
    png_set_chunk_cache_max(png, 0);
}

/* ImageMagick's convention, which ExifTool follows: a name, a length and hex digits. */
static buffer decode_raw_profile(const char *value)
{
    buffer bytes = {0};
    char *digits = strchr(value + (*value == '\n'), '\n'), pair[3] = "";
    const unsigned long size = digits ? strtoul(digits, &digits, 10) : 0;
    for (int count = 0; bytes.size < size && *digits && !bytes.failed; digits++) {
        if (!isxdigit((unsigned char)*digits))
            continue;
        pair[count++] = *digits;
        if (count == 2)
            buffer_add_number(&bytes, strtoul(pair, NULL, 16), 1, BIG);
        count %= 2;
    }
    return bytes;
}

static void take_exif(metadata *m, span exif)
{
    span_take(&exif, LITERAL("Exif\0\0"));
    if (!m->exif.size)
        buffer_add(&m->exif, exif);
}

static bool take_raw_profile(metadata *m, const char *name, const char *value)
{
    buffer decoded = decode_raw_profile(value);
    span bytes = span_of(&decoded);
    bool taken = true;
    span_take(&bytes, LITERAL("Photoshop 3.0\0"));
    if (!strcmp(name, "exif") || (!strcmp(name, "APP1") && span_starts(bytes, LITERAL("Exif"))))
        take_exif(m, bytes);
    else if (span_starts(bytes, LITERAL("8BIM")))
        buffer_add(&m->resources, bytes);
    else if (!strcmp(name, "iptc"))
        resources_add_iptc(&m->resources, bytes);
    else if (!strcmp(name, "xmp") && !m->xmp.size)
        buffer_add(&m->xmp, bytes);
    else
        taken = false;
    buffer_free(&decoded);
    return taken;
}

static void take_text(metadata *m, const png_text *t)
{
    const size_t stem = strlen(RAW_PROFILE_KEY);
    if (strcmp(t->key, XMP_KEY) == 0) {
        m->xmp.size = 0;
        buffer_add(&m->xmp, span_of_text(t->text));
    } else if (strncmp(t->key, RAW_PROFILE_KEY, stem) != 0 ||
               !take_raw_profile(m, t->key + stem, t->text)) {
        text_add(&m->texts, &(text){t->key, t->text, t->lang, t->lang_key,
                                    .utf8 = t->compression >= PNG_ITXT_COMPRESSION_NONE,
                                    .compressed = t->compression == PNG_TEXT_COMPRESSION_zTXt ||
                                                  t->compression == PNG_ITXT_COMPRESSION_zTXt});
    }
}

/* metadata.native is a list of chunks without their checksums. This removes the first. */
static bool chunk_next(span *chunks, span *type, span *data)
{
    *type = span_part(*chunks, 4, 4);
    *data = span_part(*chunks, 8, span_number(*chunks, 0, 4, BIG));
    *chunks = span_from(*chunks, 8 + data->size);
    return data->data != NULL;
}

static span chunk_find(span chunks, const char *type)
{
    for (span name, data; chunk_next(&chunks, &name, &data);)
        if (span_equals(name, span_of_text(type)))
            return data;
    return (span){0};
}

static void add_chunk(buffer *chunks, const void *type, span data)
{
    buffer_add_number(chunks, data.size, 4, BIG);
    buffer_add(chunks, (span){type, 4});
    buffer_add(chunks, data);
}

static void take_chunk(still *s, const png_unknown_chunk *chunk)
{
    const span data = {chunk->data, chunk->size};
    const char *name = (const char *)chunk->name;
    const bool safe_to_copy = islower(chunk->name[3]);
    if (strcmp(name, "eXIf") == 0)
        take_exif(&s->metadata, data);
    else if (strcmp(name, "caBX") == 0 || strcmp(name, "gmAP") == 0)
        note_loss(&s->lost, "its content credentials or gain map hold only for the ungraded "
                            "picture, and are dropped");
    else if (safe_to_copy || memmem(verbatim, sizeof verbatim, name, 5))
        add_chunk(&s->metadata.native, name, data);
    else if (strcmp(name, "iDOT") != 0 && strcmp(name, "cLLI") != 0) /* an index; light levels */
        note_loss(&s->lost, LOSS_OF_UNKNOWN_DATA);
    if (strcmp(name, "pHYs") == 0 && span_number(data, 8, 1, BIG) == PNG_RESOLUTION_METER)
        for (int axis = 0; axis < 2; axis++)
            s->metadata.dpi[axis] = (double)span_number(data, 4 * axis, 4, BIG) / INCHES_A_METRE;
}

/* The background colour is kept as RGB at the depth of the decoded pixels. */
static void take_background(png_structp png, png_infop info, still *s)
{
    png_color_16p color;
    if (!png_get_bKGD(png, info, &color))
        return;
    const int depth = s->storage.model == MODEL_GREY ? s->storage.depth : 8;
    const unsigned scale = depth < 8 ? 255 / ((1 << depth) - 1) : 1;
    const unsigned channels[] = {color->red, color->green, color->blue};
    uint8_t rgb[6];
    for (int c = 0; c < 3; c++)
        store_number(rgb + 2 * c, scale * channels[c], 2, BIG);
    add_chunk(&s->metadata.native, "bKGD", (span){rgb, sizeof rgb});
}

static double fixed_point(span chunk, int index)
{
    return (double)span_number(chunk, 4 * index, 4, BIG) / 100000;
}

static color_tags read_color_tags(span chunks)
{
    const span cicp = chunk_find(chunks, "cICP"), chrm = chunk_find(chunks, "cHRM");
    const double inverse_gamma = fixed_point(chunk_find(chunks, "gAMA"), 0);
    color_tags tags = {.is_srgb = chunk_find(chunks, "sRGB").data != NULL,
                       .has_code_points = cicp.size > 0,
                       .has_chromaticities = chrm.size == 32,
                       .primaries = (int)span_number(cicp, 0, 1, BIG),
                       .transfer = (int)span_number(cicp, 1, 1, BIG),
                       .is_narrow_range = cicp.size == 4 && cicp.data[3] == 0,
                       .gamma = inverse_gamma > 0 ? 1 / inverse_gamma : 0,
                       .profile_name = "PNG gamma and chromaticities"};
    for (int i = 0; i < 8; i++)
        tags.chromaticities.xy[i / 2][i % 2] = fixed_point(chrm, i);
    return tags;
}

void take_png_metadata(png_structp png, png_infop info, still *s)
{
    png_unknown_chunkp chunks;
    const int chunk_count = png_get_unknown_chunks(png, info, &chunks);
    for (int i = 0; i < chunk_count; i++)
        take_chunk(s, &chunks[i]);
    take_background(png, info, s);
    s->metadata.color = read_color_tags(span_of(&s->metadata.native));

    png_textp texts;
    const int text_count = png_get_text(png, info, &texts, NULL);
    for (int i = 0; i < text_count; i++)
        take_text(&s->metadata, &texts[i]);

    png_charp name;
    png_bytep icc;
    png_uint_32 size;
    int compression;
    if (png_get_iCCP(png, info, &name, &compression, &icc, &size))
        buffer_add(&s->metadata.icc, (span){icc, size});
}

/* libpng reads a text whose key has nothing printable, but fails to write it. */
static const char *writable_key(const char *key)
{
    for (const uint8_t *c = (const uint8_t *)key; *c; c++)
        if ((*c > ' ' && *c <= '~') || *c > 0xa0)
            return key;
    return "Comment";
}

static void put_text(png_structp png, png_infop info, const text *t)
{
    const int plain = t->utf8 ? PNG_ITXT_COMPRESSION_NONE : PNG_TEXT_COMPRESSION_NONE;
    const png_text entry = {.compression = plain + t->compressed,
                            .key = (char *)writable_key(t->key),
                            .text = (char *)t->value,
                            .lang = (char *)t->language,
                            .lang_key = (char *)t->translated_key};
    png_set_text(png, info, &entry, 1);
}

/* Writes what `scratch` holds as a text, and empties it. */
static void put_scratch(png_structp png, png_infop info, buffer *scratch, text t)
{
    buffer_add(scratch, LITERAL("\0"));
    if (scratch->failed)
        png_error(png, "out of memory");
    t.value = (const char *)scratch->data;
    put_text(png, info, &t);
    scratch->size = 0;
}

static void encode_raw_profile(buffer *out, const char *name, span bytes)
{
    char digits[64];
    snprintf(digits, sizeof digits, "\n%s\n%8zu", name, bytes.size);
    buffer_add(out, span_of_text(digits));
    for (size_t i = 0; i < bytes.size; i++) {
        snprintf(digits, sizeof digits, "%s%02x", i % 36 ? "" : "\n", bytes.data[i]);
        buffer_add(out, span_of_text(digits));
    }
    buffer_add(out, LITERAL("\n"));
}

static void write_chunk(png_structp png, const void *type, span data)
{
    png_write_chunk(png, type, data.data, data.size);
}

static bool describes_color(span type)
{
    const span types = LITERAL("cHRM gAMA sRGB cICP mDCV");
    return span_find(types, type) < types.size;
}

/* Chunks that are not known may say anything. */
void strip_png_chunks(buffer *native, unsigned what)
{
    if (!(what & (STRIP_LOCATION | STRIP_OTHER)))
        return;
    const span plain =
        what & STRIP_OTHER ? LITERAL("pHYs bKGD") : LITERAL("pHYs bKGD oFFs sCAL tIME sTER");
    buffer kept = {.failed = native->failed};
    span chunks = span_of(native), type, data;
    while (chunk_next(&chunks, &type, &data))
        if (describes_color(type) || span_find(plain, type) < plain.size)
            add_chunk(&kept, type.data, data);
    buffer_replace(native, kept);
}

static void write_chunks(png_structp png, const still *s)
{
    const metadata *m = &s->metadata;
    span chunks = span_of(&m->native), type, data;
    while (chunk_next(&chunks, &type, &data)) {
        if (span_equals(type, LITERAL("bKGD")) && s->storage.model == MODEL_GREY)
            data.size = 2;
        if (!m->color.is_replaced || !describes_color(type))
            write_chunk(png, type.data, data);
    }
    if (m->color.is_replaced && m->color.has_code_points) {
        const uint8_t cicp[] = {m->color.primaries, m->color.transfer, 0, 1}; /* full-range RGB */
        write_chunk(png, "cICP", (span){cicp, sizeof cicp});
    }
    if (m->dpi[0] > 0 && m->dpi[1] > 0 && !chunk_find(span_of(&m->native), "pHYs").data) {
        uint8_t density[9] = {[8] = PNG_RESOLUTION_METER};
        for (int axis = 0; axis < 2; axis++)
            store_number(density + 4 * axis, llround(m->dpi[axis] * INCHES_A_METRE), 4, BIG);
        write_chunk(png, "pHYs", (span){density, sizeof density});
    }
    if (m->exif.size)
        write_chunk(png, "eXIf", span_of(&m->exif));
}

/* The profile without any padding, or nothing if newer versions of libpng would reject its size. */
static span writable_profile(span icc)
{
    enum {
        SMALLEST_PROFILE = 132
    };
    const uint64_t size = span_number(icc, 0, 4, BIG), version = span_number(icc, 8, 1, BIG);
    return size < SMALLEST_PROFILE || (version > 3 && size % 4) ? (span){0}
                                                                : span_part(icc, 0, size);
}

void write_png_header(png_structp png, png_infop info, const still *s, buffer *scratch)
{
    const metadata *m = &s->metadata;
    span texts = span_of(&m->texts);
    for (text t; text_next(&texts, &t);)
        put_text(png, info, &t);
    if (m->xmp.size) {
        buffer_add(scratch, span_of(&m->xmp));
        put_scratch(png, info, scratch, (text){XMP_KEY, .utf8 = true});
    }
    if (m->resources.size) {
        encode_raw_profile(scratch, "iptc", span_of(&m->resources));
        put_scratch(png, info, scratch, (text){RAW_PROFILE_KEY "iptc", .compressed = true});
    }
    const span icc = writable_profile(span_of(&m->icc));
    if (icc.size)
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, icc.data, icc.size);
    png_write_info(png, info);
    write_chunks(png, s);
}
