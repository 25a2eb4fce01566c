/* Encodes one HEVC picture through libheif, whose plug-in for that is usually x265. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include <libheif/heif.h>

#include "photo/heic/hevc.h"
#include "photo/heif/planes.h"

static const enum heif_channel channels[] = {heif_channel_Y, heif_channel_Cb, heif_channel_Cr};

static enum heif_colorspace colorspace_of(const coding *c)
{
    return c->is_grey ? heif_colorspace_monochrome : heif_colorspace_YCbCr;
}

static enum heif_chroma chroma_of(const coding *c)
{
    static const enum heif_chroma chromas[] = {[LG_CHROMA_444] = heif_chroma_444,
                                               [LG_CHROMA_422] = heif_chroma_422,
                                               [LG_CHROMA_420] = heif_chroma_420};
    return c->is_grey ? heif_chroma_monochrome : chromas[c->chroma];
}

static void start_library(void)
{
    heif_init(NULL);
}

static struct heif_context *open_context(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_library);
    return heif_context_alloc();
}

/* The message may belong to the context, so it is copied at once. */
static bool succeeds(struct heif_error result, lg_error *error)
{
    return result.code == heif_error_Ok || fail(error, "cannot encode it as a HEIC: %.*s",
                                                (int)strcspn(result.message, "\n"), result.message);
}

static bool make_image(const tile *t, const struct heif_color_profile_nclx *nclx,
                       struct heif_image **image, lg_error *error)
{
    const coding *c = &t->coding;
    picture copy = {planes_format(c, false), .image = t->image};
    if (!succeeds(heif_image_create(t->image.width, t->image.height, colorspace_of(c), chroma_of(c),
                                    image),
                  error))
        return false;
    for (int i = 0; i < (c->is_grey ? 1 : 3); i++) {
        if (!succeeds(heif_image_add_plane(
                          *image, channels[i], plane_width(&copy.format, t->image.width, i),
                          plane_height(&copy.format, t->image.height, i), c->depth),
                      error))
            return false;
        int stride;
        copy.image.planes[i] = heif_image_get_plane(*image, channels[i], &stride);
        copy.image.strides[i] = stride;
        copy_plane(&t->image, &copy, i);
    }
    return succeeds(heif_image_set_nclx_color_profile(*image, nclx), error);
}

/* Tiles are coded side by side, so x265 needs no threads of its own. Another encoder would refuse
 * its parameters, and loses nothing by that. */
static bool configure(struct heif_encoder *encoder, const coding *c, int quality, lg_error *error)
{
    static const char *const names[] = {
        [LG_CHROMA_444] = "444", [LG_CHROMA_422] = "422", [LG_CHROMA_420] = "420"};
    heif_encoder_set_parameter_string(encoder, "preset",
                                      "ultrafast"); /* the others gain little on a still */
    heif_encoder_set_parameter_string(encoder, "x265:pools", "none");
    heif_encoder_set_parameter_string(encoder, "x265:frame-threads", "1");
    heif_encoder_set_parameter_string(encoder, "x265:info", "0");
    return succeeds(heif_encoder_set_parameter_string(encoder, "chroma", names[c->chroma]),
                    error) &&
           succeeds(heif_encoder_set_lossy_quality(encoder, quality), error) &&
           succeeds(heif_encoder_set_lossless(encoder, quality == QUALITY_LOSSLESS), error);
}

static struct heif_error append(struct heif_context *heif, const void *data, size_t size,
                                void *file)
{
    (void)heif;
    buffer_add(file, (span){data, size});
    return (struct heif_error){heif_error_Ok, heif_suberror_Unspecified, ""};
}

static bool encode(const tile *t, int quality, buffer *file, lg_error *error)
{
    const code_points *color = &t->coding.color;
    struct heif_color_profile_nclx nclx = {.version = 1,
                                           .color_primaries = color->primaries,
                                           .transfer_characteristics = color->transfer,
                                           .matrix_coefficients = color->matrix,
                                           .full_range_flag = color->is_full_range};
    struct heif_context *heif = open_context();
    struct heif_encoding_options *options = heif_encoding_options_alloc();
    options->output_nclx_profile = &nclx;
    options->macOS_compatibility_workaround = false; /* which is a grid of one */
    struct heif_encoder *encoder = NULL;
    struct heif_image *image = NULL;
    const bool ok =
        (heif_context_get_encoder_for_format(heif, heif_compression_HEVC, &encoder).code ==
             heif_error_Ok ||
         fail(error,
              "libheif has no HEVC encoder; install its x265 plug-in, or add --format jpg")) &&
        configure(encoder, &t->coding, quality, error) && make_image(t, &nclx, &image, error) &&
        succeeds(heif_context_encode_image(heif, image, encoder, options, NULL), error) &&
        succeeds(heif_context_write(heif, &(struct heif_writer){1, append}, file), error);
    heif_image_release(image);
    heif_encoder_release(encoder);
    heif_encoding_options_free(options);
    heif_context_free(heif);
    return ok && (!file->failed || fail(error, "out of memory"));
}

/* x265 fills its tables of functions, one for each depth, on first use and without a lock. */
bool libheif_encode(const tile *t, int quality, int threads, buffer *file, lg_error *error)
{
    (void)threads;
    static pthread_mutex_t first_use = PTHREAD_MUTEX_INITIALIZER;
    static atomic_uint depths_used;
    const unsigned depth = 1U << t->coding.depth;
    bool is_first = !(depths_used & depth);
    if (is_first) {
        pthread_mutex_lock(&first_use);
        is_first = !(depths_used & depth);
        if (!is_first)
            pthread_mutex_unlock(&first_use);
    }
    const bool ok = encode(t, quality, file, error);
    if (is_first) {
        depths_used |= ok ? depth : 0;
        pthread_mutex_unlock(&first_use);
    }
    return ok;
}
