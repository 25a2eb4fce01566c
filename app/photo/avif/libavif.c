#include "photo/avif/libavif.h"

#include <avif/avif.h>

#include "photo/heif/geometry.h"
#include "photo/heif/pictures.h"

enum {
    SPEED = 8,        /* of 10; 6 takes several times as long to save a few per cent */
    MOST_THREADS = 64 /* libaom's limit */
};

static bool succeeds(avifResult result, const avifDiagnostics *details, const char *action,
                     lg_error *error)
{
    return result == AVIF_RESULT_OK ||
           fail(error, "cannot %s: %s", action,
                *details->error ? details->error : avifResultToString(result));
}

static tile tile_of(const avifImage *image)
{
    const avifPixelFormat format = image->yuvFormat;
    tile t = {{(int)image->depth, format == AVIF_PIXEL_FORMAT_YUV400,
               format == AVIF_PIXEL_FORMAT_YUV444   ? LG_CHROMA_444
               : format == AVIF_PIXEL_FORMAT_YUV422 ? LG_CHROMA_422
                                                    : LG_CHROMA_420,
               .color = {image->colorPrimaries, image->transferCharacteristics,
                         image->matrixCoefficients, image->yuvRange == AVIF_RANGE_FULL}},
              {.width = (int)image->width, .height = (int)image->height}};
    for (int i = 0; i < 3; i++) {
        t.image.planes[i] = image->yuvPlanes[i];
        t.image.strides[i] = image->yuvRowBytes[i];
    }
    return t;
}

/* libaom checks that the coded data ends where the picture does, and so notices damage of which
 * dav1d makes a picture. */
static avifCodecChoice prefer_libaom(avifCodecFlags use)
{
    return avifCodecName(AVIF_CODEC_CHOICE_AOM, use) ? AVIF_CODEC_CHOICE_AOM
                                                     : AVIF_CODEC_CHOICE_AUTO;
}

static bool decode_file(span file, int threads, tile_visitor *visit, void *context, lg_error *error)
{
    const char *action = "decode it";
    avifDecoder *decoder = avifDecoderCreate();
    if (!decoder)
        return fail(error, "out of memory");
    decoder->codecChoice = prefer_libaom(AVIF_CODEC_FLAG_CAN_DECODE);
    decoder->maxThreads = threads < MOST_THREADS ? threads : MOST_THREADS;
    decoder->strictFlags = AVIF_STRICT_DISABLED;
    bool ok = succeeds(avifDecoderSetIOMemory(decoder, file.data, file.size), &decoder->diag,
                       action, error) &&
              succeeds(avifDecoderParse(decoder), &decoder->diag, action, error) &&
              succeeds(avifDecoderNextImage(decoder), &decoder->diag, action, error);
    if (ok) {
        const tile t = tile_of(decoder->image);
        ok = visit(context, &t, error);
    }
    avifDecoderDestroy(decoder);
    return ok;
}

/* libavif gets a file with that one item, and the properties that choose among its layers. */
bool libavif_decode(const item *it, int width, int height, int threads, tile_visitor *visit,
                    void *context, lg_error *error)
{
    const span wanted = LITERAL("av1C a1op lsel a1lx");
    item alone = {.type = "av01", .data = it->data};
    item_list list = {0};
    for (int i = 0; i < it->property_count; i++)
        if (span_find(wanted, it->properties[i].box.type) < wanted.size)
            item_share_property(&alone, &it->properties[i]);
    item_add_size(&list, &alone, width, height);
    list.primary = items_add(&list, &alone);
    buffer file = {0};
    write_brands("avif", false, &file);
    items_write(&list, &file);
    const bool ok = file.failed ? fail(error, "out of memory")
                                : decode_file(span_of(&file), threads, visit, context, error);
    buffer_free(&file);
    items_free(&list);
    return ok;
}

/* It borrows the planes. */
static avifImage *image_of(const tile *t)
{
    static const avifPixelFormat formats[] = {[LG_CHROMA_444] = AVIF_PIXEL_FORMAT_YUV444,
                                              [LG_CHROMA_422] = AVIF_PIXEL_FORMAT_YUV422,
                                              [LG_CHROMA_420] = AVIF_PIXEL_FORMAT_YUV420};
    const coding *c = &t->coding;
    avifImage *image = avifImageCreate(t->image.width, t->image.height, c->depth,
                                       c->is_grey ? AVIF_PIXEL_FORMAT_YUV400 : formats[c->chroma]);
    if (!image)
        return NULL;
    image->colorPrimaries = c->color.primaries;
    image->transferCharacteristics = c->color.transfer;
    image->matrixCoefficients = c->color.matrix;
    image->yuvRange = c->color.is_full_range ? AVIF_RANGE_FULL : AVIF_RANGE_LIMITED;
    for (int i = 0; i < (c->is_grey ? 1 : 3); i++) {
        image->yuvPlanes[i] = t->image.planes[i];
        image->yuvRowBytes[i] = t->image.strides[i];
    }
    return image;
}

bool libavif_encode(const tile *t, int quality, int threads, buffer *file, lg_error *error)
{
    avifImage *image = image_of(t);
    avifEncoder *encoder = avifEncoderCreate();
    avifRWData written = AVIF_DATA_EMPTY;
    bool ok = (image && encoder) || fail(error, "out of memory");
    if (ok) {
        encoder->codecChoice =
            prefer_libaom(AVIF_CODEC_FLAG_CAN_ENCODE); /* the only lossless one */
        encoder->maxThreads = threads < MOST_THREADS ? threads : MOST_THREADS;
        encoder->speed = SPEED;
        encoder->autoTiling = AVIF_TRUE;
        encoder->minQuantizer = encoder->maxQuantizer =
            ((QUALITY_LOSSLESS - quality) * AVIF_QUANTIZER_WORST_QUALITY + 50) / 100;
        ok = succeeds(avifEncoderWrite(encoder, image, &written), &encoder->diag,
                      "encode it as an AVIF", error);
    }
    buffer_add(file, (span){written.data, written.size});
    avifRWDataFree(&written);
    if (encoder)
        avifEncoderDestroy(encoder);
    if (image)
        avifImageDestroy(image);
    return ok && (!file->failed || fail(error, "out of memory"));
}
