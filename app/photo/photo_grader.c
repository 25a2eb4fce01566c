#include "photo/photo_grader.h"

#include <stdlib.h>
#include <string.h>

#include "photo/profile.h"

/* Rough seconds for a byte of JPEG from file to file, for --device auto. */
#define ON_A_CORE 40e-9
#define ON_THE_GPU 1e-9

enum {
    PHOTOS_FOR_NVJPEG = 32 /* two batches for the decoder, and some being read or written */
};

/* Streams that share one of the driver's queues wait for each other, and the decoders and the lanes
 * need more than its default of eight. Each queue costs time to make, so copies get few. The driver
 * reads these as it starts. */
static void ask_for_queues(void)
{
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "12", false);
    setenv("CUDA_DEVICE_MAX_COPY_CONNECTIONS", "2", false);
}

static bool has_nvjpeg(const photo_grader *g, lg_error *why)
{
    return LG_HAVE_CUDA && g->gpu && gpu_photos_has_nvjpeg(g->gpu, why);
}

static void close_gpu(photo_grader *g)
{
    if (LG_HAVE_CUDA && g->gpu)
        gpu_photos_close(g->gpu);
    g->gpu = NULL;
}

static bool choose_device(photo_grader *g, double jpeg_bytes, lg_error *error)
{
    run *r = g->run;
    if (!run_wants_gpu(r, jpeg_bytes * (ON_A_CORE / r->settings.threads - ON_THE_GPU)))
        return true;
    if (jpeg_bytes > 0)
        ask_for_queues();
    lg_error why;
    if (run_gpu(r, &why))
        g->gpu = LG_HAVE_CUDA ? gpu_photos_open(r, jpeg_bytes > 0, &why) : NULL;
    if (has_nvjpeg(g, &why)) {
        run_keep_freed_memory(r);
    } else if (!g->gpu || r->settings.device.kind == DEVICE_AUTO) {
        close_gpu(g);
        return run_fall_back_to_cpu(r, &why, error);
    } else if (jpeg_bytes > 0) {
        report_note(r->reporter, "JPEGs go through libjpeg-turbo, not nvJPEG: %s", why.message);
    }
    run_describe_device(r, LG_DEVICE_CUDA, g->gpu_name);
    return true;
}

photo_grader *photo_grader_open(run *r, const photo_settings *settings, double jpeg_bytes,
                                lg_error *error)
{
    photo_grader *g = malloc(sizeof *g);
    if (g)
        *g = (photo_grader){r, .settings = settings};
    if (g ? choose_device(g, jpeg_bytes, error) : fail(error, "out of memory"))
        return g;
    free(g);
    return NULL;
}

void photo_grader_close(photo_grader *g)
{
    if (g)
        close_gpu(g);
    free(g);
}

int photo_grader_concurrency(const photo_grader *g)
{
    const int threads = g->run->settings.threads;
    return has_nvjpeg(g, &(lg_error){0}) && threads < PHOTOS_FOR_NVJPEG ? PHOTOS_FOR_NVJPEG
                                                                        : threads;
}

bool photo_output_type(const photo_settings *settings, const char *output, picture_type *type,
                       lg_error *error)
{
    const char *slash = strrchr(output, '/');
    const picture_type named = picture_type_of_name(output);
    *type = named ? named : (picture_type)settings->format;
    if (strcmp(output, "-") == 0)
        return fail(error, "-o - is a video stream; name a file for a photo");
    if (!*type && strchr(slash ? slash : output, '.'))
        return fail(error, "%s: the extension picks the format of a photo; use .jpg, .png or .tif",
                    output);
    if (settings->format && settings->format != (int)*type)
        return fail(error, "--format %s contradicts the name %s",
                    picture_extension(settings->format), output);
    return true;
}

void still_retarget(still *s, picture_type type, const photo_settings *o)
{
    storage *how = &s->storage;
    if (type != s->type) {
        *how = (storage){.model = how->model,
                         .tiff.alpha_is_unspecified = how->tiff.alpha_is_unspecified};
        if (has_hdr_transfer(s))
            note_loss(&s->lost, "only a PNG can mark it as HDR, so it will look flat");
    }
    s->type = type;
    how->jpeg.quality = o->quality;
    for (int c = 0; o->sampling && c < 3; c++) {
        how->jpeg.across[c] = c == 0 && o->sampling != SAMPLING_444 ? 2 : 1;
        how->jpeg.down[c] = c == 0 && o->sampling == SAMPLING_420 ? 2 : 1;
    }
}
