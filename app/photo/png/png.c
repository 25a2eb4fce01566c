/* PNG, through libpng. */
#include <stdlib.h>
#include <string.h>

#include "photo/png/chunks.h"
#include "photo/png/outline.h"

enum {
    DEFLATE_LEVEL = 3 /* the last of zlib's fast levels */
};

typedef struct context {
    png_structp png;
    png_infop info;
    still *still;
    decode_options how;
    span unread;
    buffer *file, scratch;
    bool warned_of_profile, ran_out_of_memory;
    lg_error *error;
} context;

static void on_error(png_structp png, png_const_charp reason)
{
    const context *s = png_get_error_ptr(png);
    set_error(s->error, "cannot %s: %s", s->file ? "encode it as a PNG" : "decode it", reason);
    png_longjmp(png, 1);
}

/* libpng's warnings begin with the chunk's name. Most of them lose no data. */
static void on_warning(png_structp png, png_const_charp message)
{
    context *s = png_get_error_ptr(png);
    const span names = LITERAL("tEXt: zTXt: iTXt: "), name = span_part(span_of_text(message), 0, 6);
    if (strstr(message, "IDAT: incorrect data check"))
        on_error(png, message);
    if (strstr(message, "CRC error") || (name.size && span_find(names, name) < names.size))
        note_loss(&s->still->lost, LOSS_OF_DAMAGED_METADATA);
    s->warned_of_profile |= strncmp(message, "iCCP", 4) == 0;
}

/* Where memory runs out, libpng leaves metadata out and goes on. */
static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    void *memory = malloc(size);
    ((context *)png_get_mem_ptr(png))->ran_out_of_memory |= !memory;
    return memory;
}

static void release(png_structp png, png_voidp memory)
{
    (void)png;
    free(memory);
}

static void read_bytes(png_structp png, png_bytep to, size_t size)
{
    context *s = png_get_io_ptr(png);
    if (size > s->unread.size) {
        set_error(s->error, "it is cut short; copy it again from its source");
        png_longjmp(png, 1);
    }
    memcpy(to, s->unread.data, size);
    s->unread = span_from(s->unread, size);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libpng's */
static void write_bytes(png_structp png, png_bytep from, size_t size)
{
    buffer_add(((context *)png_get_io_ptr(png))->file, (span){from, size});
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static void configure(png_structp png)
{
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours give a clearer error */
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_benign_errors(png, 1);
}

static void use_native_byte_order(png_structp png)
{
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
}

static bool read_header(context *s)
{
    png_read_info(s->png, s->info);
    const int type = png_get_color_type(s->png, s->info),
              depth = png_get_bit_depth(s->png, s->info);
    const bool interlaced = png_get_interlace_type(s->png, s->info) != PNG_INTERLACE_NONE;
    const bool alpha = type & PNG_COLOR_MASK_ALPHA || png_get_valid(s->png, s->info, PNG_INFO_tRNS);
    storage *stored = &s->still->storage;
    stored->model = type & PNG_COLOR_MASK_PALETTE ? MODEL_PALETTE
                    : type & PNG_COLOR_MASK_COLOR ? MODEL_RGB
                                                  : MODEL_GREY;
    stored->depth = depth;
    stored->coding = interlaced ? "interlaced" : "deflate";
    stored->progressive = interlaced;
    return still_create_picture(s->still,
                                rgb_format(depth == 16 ? LG_SAMPLE_U16 : LG_SAMPLE_U8, alpha),
                                png_get_image_width(s->png, s->info),
                                png_get_image_height(s->png, s->info), s->how, s->error);
}

static void read_pixels(const context *s)
{
    const picture *p = &s->still->picture;
    png_set_expand(s->png);
    png_set_gray_to_rgb(s->png);
    use_native_byte_order(s->png);
    const int passes = png_set_interlace_handling(s->png);
    png_read_update_info(s->png, s->info);
    if (png_get_rowbytes(s->png, s->info) != (size_t)p->image.width * pixel_bytes(&p->format))
        png_error(s->png, "its transparency does not suit its colour type");
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < p->image.height; y++)
            png_read_row(s->png, image_row(&p->image, 0, y), NULL);
}

static bool decode(context *s)
{
    if (setjmp(png_jmpbuf(s->png)))
        return false;
    png_set_read_fn(s->png, s, read_bytes);
    configure(s->png);
    expect_png_metadata(s->png);
    if (!read_header(s))
        return false;
    if (!s->how.header_only) {
        read_pixels(s);
        png_read_end(s->png, s->info);
    }
    take_png_metadata(s->png, s->info, s->still);
    if (s->warned_of_profile && !s->still->metadata.icc.size)
        note_loss(&s->still->lost, "its colour profile is faulty, and is dropped");
    return true;
}

static bool decode_file(still *to, span file, decode_options how, lg_error *error)
{
    if (!check_png_outline(file, &to->lost, error))
        return false;
    context s = {.still = to, .how = how, .unread = file, .error = error};
    s.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &s, on_error, on_warning, &s, allocate,
                                     release);
    s.info = png_create_info_struct(s.png);
    const bool ok = s.info ? decode(&s) : fail(error, "libpng could not start");
    png_destroy_read_struct(&s.png, &s.info, NULL);
    return s.ran_out_of_memory ? fail(error, "out of memory") : ok;
}

static void write_pixels(context *s, bool grey)
{
    const picture *p = &s->still->picture;
    uint8_t *row = buffer_reserve(&s->scratch, (size_t)p->image.width * pixel_bytes(&p->format));
    if (!row)
        png_error(s->png, "out of memory");
    use_native_byte_order(s->png);
    for (int passes = png_set_interlace_handling(s->png); passes > 0; passes--) {
        for (int y = 0; y < p->image.height; y++) {
            if (grey)
                copy_row_as_grey(p, y, row);
            png_write_row(s->png, grey ? row : image_row(&p->image, 0, y));
        }
    }
}

static void write_file(context *s)
{
    const picture *p = &s->still->picture;
    const bool grey = s->still->storage.model == MODEL_GREY;
    png_set_write_fn(s->png, s, write_bytes, flush_nothing);
    configure(s->png);
    png_set_compression_level(s->png, DEFLATE_LEVEL);
    png_set_IHDR(s->png, s->info, p->image.width, p->image.height, 8 * sample_bytes(&p->format),
                 (grey ? 0 : PNG_COLOR_MASK_COLOR) |
                     (has_alpha(&p->format) ? PNG_COLOR_MASK_ALPHA : 0),
                 s->still->storage.progressive ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    write_png_header(s->png, s->info, s->still, &s->scratch);
    if (s->still->metadata.icc.size && !png_get_valid(s->png, s->info, PNG_INFO_iCCP))
        note_loss(&s->still->lost, "its colour profile is faulty, and is dropped");
    write_pixels(s, grey);
    png_write_end(s->png, NULL);
}

static bool encode(context *s)
{
    if (setjmp(png_jmpbuf(s->png)))
        return false;
    write_file(s);
    return true;
}

static bool encode_file(still *from, buffer *file, lg_error *error)
{
    int count = 0;
    span texts = span_of(&from->metadata.texts);
    for (text t; text_next(&texts, &t);)
        if (++count > PNG_MOST_CHUNKS)
            return fail(error,
                        "as a PNG it would have over %d chunks of metadata, which is the limit",
                        PNG_MOST_CHUNKS);
    context s = {.still = from, .file = file, .error = error};
    s.png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, &s, on_error, on_warning, &s, allocate,
                                      release);
    s.info = png_create_info_struct(s.png);
    const bool ok = s.info ? encode(&s) : fail(error, "libpng could not start");
    png_destroy_write_struct(&s.png, &s.info);
    buffer_free(&s.scratch);
    return s.ran_out_of_memory ? fail(error, "out of memory") : ok;
}

static bool recognize(span head)
{
    return span_starts(head, LITERAL("\x89PNG\r\n\x1a\n"));
}

const photo_format png_format = {
    .name = "PNG",
    .noun = "a PNG",
    .extensions = {"png"},
    .stores = STORES_U8 | STORES_U16 | STORES_LOSSLESSLY | STORES_ALPHA | STORES_HDR_TAGS |
              STORES_EXIF_THUMBNAIL,
    .recognize = recognize,
    .decode = decode_file,
    .encode = encode_file,
    .strip_native = strip_png_chunks,
};
