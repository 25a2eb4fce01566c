#include "photo/studio.h"

#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#include "photo/profile.h"
#include "system/file.h"
#include "system/gpu.h"
#include "system/heap.h"
#include "system/machine.h"

/* Rough seconds for a byte of JPEG from file to file, for --device auto. */
#define ON_A_CORE 40e-9
#define ON_THE_CARD 1e-9

enum {
    PHOTOS_FOR_THE_CARD = 32 /* two batches for the decoder, and some being read or written */
};

static bool load_lut_space(studio *s, lg_error *error)
{
    const char *name = s->options->photo.lut_space;
    lg_error why;
    if (!name || strcasecmp(name, "srgb") == 0)
        return true;
    if (!load_file(name, LARGEST_METADATA, &s->lut_space, &why))
        return fail(error, "--lut-space %s: %s; give srgb or an ICC profile", name, why.message);
    if (!s->lut_space.size || !profile_examine(span_of(&s->lut_space)).usable)
        return fail(error, "--lut-space %s: it is not an ICC profile of an RGB space", name);
    return true;
}

static bool open_card(studio *s, double jpeg_bytes, lg_error *error)
{
    const options *o = s->options;
    if (!gpu_is_wanted(o, jpeg_bytes * (ON_A_CORE / o->threads - ON_THE_CARD)))
        return true;
    lg_error why;
    s->card = accelerator_open(o->device.index, jpeg_bytes > 0, &why);
    const bool takes_jpegs = s->card && accelerator_takes_jpegs(s->card, &why);
    if (o->device.kind == DEVICE_CUDA) {
        if (!s->card)
            return fail(error, "--device cuda: %s", why.message);
        if (!takes_jpegs && jpeg_bytes > 0)
            report_note("JPEGs go through libjpeg-turbo, not nvJPEG: %s", why.message);
    } else if (!takes_jpegs) {
        report_detail("grading photos on the CPU: %s", why.message);
        accelerator_close(s->card);
        s->card = NULL;
    }
    if (takes_jpegs && !o->folder.memory)
        heap_keep_freed_memory();
    if (s->card)
        describe_device(o, LG_DEVICE_CUDA, 0, s->card_name, sizeof s->card_name);
    return true;
}

studio *studio_open(const options *o, const lg_look *look, double jpeg_bytes, lg_error *error)
{
    studio *s = malloc(sizeof *s);
    if (!s) {
        set_error(error, "out of memory");
        return NULL;
    }
    *s = (studio){.options = o, .look = look};
    budget_begin(&s->memory, o->folder.memory > 0 ? o->folder.memory : usable_memory() / 2);
    if (o->folder.memory > 0)
        heap_return_freed_memory();
    /* `info` has no look, and needs no device. */
    if (load_lut_space(s, error) && (!look || open_card(s, jpeg_bytes, error)))
        return s;
    studio_close(s);
    return NULL;
}

void studio_close(studio *s)
{
    if (!s)
        return;
    accelerator_close(s->card);
    budget_end(&s->memory);
    buffer_free(&s->lut_space);
    free(s);
}

int studio_capacity(const studio *s)
{
    lg_error why;
    const int threads = s->options->threads;
    const bool batches = s->card && accelerator_takes_jpegs(s->card, &why);
    return batches && threads < PHOTOS_FOR_THE_CARD ? PHOTOS_FOR_THE_CARD : threads;
}

bool treatment_plan(treatment *t, const studio *s, const still *source, span profile,
                    lg_error *error)
{
    *t = (treatment){.options = s->options, .look = s->look};
    if (!s->options->photo.lut_space)
        return true;
    if (has_hdr_transfer(source))
        return fail(error, "it is HDR, which --lut-space does not convert; use a LUT made for it");
    if (!profile_examine(profile).usable)
        return fail(error, "its colour profile is unusable, so --lut-space cannot convert it");
    const span lut_space = span_of(&s->lut_space);
    if (!profile_conversion(profile, lut_space, &t->into, error) ||
        (t->into && !profile_conversion(lut_space, profile, &t->back, error)))
        return false;
    if (t->back)
        t->space = XXH3_64bits(profile.data, profile.size) | 1;
    else
        treatment_free(t);
    return true;
}

void treatment_free(treatment *t)
{
    lg_look_destroy(t->into);
    lg_look_destroy(t->back);
    t->into = t->back = NULL;
}

bool photo_output_type(const options *o, const char *output, picture_type *type, lg_error *error)
{
    const char *slash = strrchr(output, '/');
    const picture_type named = picture_type_of_name(output);
    *type = named ? named : (picture_type)o->photo.format;
    if (strcmp(output, "-") == 0)
        return fail(error, "-o - is a video stream; name a file for a photo");
    if (!*type && strchr(slash ? slash : output, '.'))
        return fail(error, "%s: the extension picks the format of a photo; use .jpg, .png or .tif",
                    output);
    if (o->photo.format && o->photo.format != (int)*type)
        return fail(error, "--format %s contradicts the name %s",
                    picture_extension(o->photo.format), output);
    return true;
}

void still_retarget(still *s, picture_type type, const photo_options *o)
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
