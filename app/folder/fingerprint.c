#include "folder/fingerprint.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <lutgrade/learn.h>
#include <xxhash.h>

#include "cli/report.h"

enum {
    PIECE_BYTES = 1 << 18,
    MOST_PIECES = 1024,
    SAMPLED_PIECES = 256,
    PROBE_NODES = 65
};

static void mix_text(uint64_t *print, const char *text)
{
    *print = XXH3_64bits_withSeed(text, text ? strlen(text) + 1 : 0, *print);
}

static void mix_numbers(uint64_t *print, const double *numbers, int count)
{
    *print = XXH3_64bits_withSeed(numbers, count * sizeof *numbers, *print);
}

#define MIX(print, ...) \
    mix_numbers(print, (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__})))

uint64_t fingerprint_text(const char *text)
{
    return XXH3_64bits(text, strlen(text));
}

static bool mix_content(uint64_t *print, int descriptor)
{
    struct stat facts;
    if (fstat(descriptor, &facts) != 0)
        return false;
    const off_t size = facts.st_size, pieces = (size + PIECE_BYTES - 1) / PIECE_BYTES;
    const bool sampled = pieces > MOST_PIECES;
    MIX(print, (double)size, sampled ? (double)facts.st_mtime : 0);
    char *piece = malloc(PIECE_BYTES);
    ssize_t count = piece ? 0 : -1;
    for (off_t i = 0; count >= 0 && i < (sampled ? SAMPLED_PIECES : pieces); i++) {
        const off_t at =
            sampled ? (size - PIECE_BYTES) * i / (SAMPLED_PIECES - 1) : i * PIECE_BYTES;
        count = pread(descriptor, piece, PIECE_BYTES, at);
        if (count > 0)
            *print = XXH3_64bits_withSeed(piece, count, *print);
    }
    free(piece);
    return count >= 0;
}

static bool mix_file(uint64_t *print, const char *path, lg_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool ok = (descriptor >= 0 && mix_content(print, descriptor)) ||
                    fail(error, "%s: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

bool fingerprint_file(const char *path, uint64_t *print, lg_error *error)
{
    *print = 0;
    return mix_file(print, path, error);
}

/* What the look does to a lattice of colours, in the arithmetic that every machine shares. */
static bool mix_behaviour(uint64_t *print, const lg_look *look, lg_error *error)
{
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_U16};
    const lg_plan_options how = {sizeof how, .cpu_level = LG_CPU_C};
    uint16_t row[PROBE_NODES][3];
    const lg_image image = {PROBE_NODES, 1, {row}, {sizeof row}};
    lg_plan *plan;
    lg_predictor *predictor = NULL;
    bool ok = lg_plan_create(look, &format, &format, &how, &plan, error) == LG_OK &&
              lg_predictor_create(plan, &predictor, error) == LG_OK;
    const lg_apply_options with = {sizeof with, .predictor = predictor};
    for (int y = 0; ok && y < PROBE_NODES * PROBE_NODES; y++) {
        for (int x = 0; x < PROBE_NODES; x++)
            for (int c = 0, rest = y * PROBE_NODES + x; c < 3; c++, rest /= PROBE_NODES)
                row[x][c] = rest % PROBE_NODES * UINT16_MAX / (PROBE_NODES - 1);
        ok = (y > 0 || lg_predictor_update(predictor, &image, NULL, error) == LG_OK) &&
             lg_plan_apply(plan, &image, &image, &with, error) == LG_OK;
        *print = XXH3_64bits_withSeed(row, sizeof row, *print);
    }
    lg_predictor_destroy(predictor);
    lg_plan_destroy(plan);
    return ok;
}

static bool is_regular(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

/* A step that is built in or came through a pipe cannot be read again, and is known by its effect.
 */
static bool mix_look(uint64_t *print, const options *o, const lg_look *look, lg_error *error)
{
    bool all_files = true;
    MIX(print, o->look.count, o->interpolation == INTERP_TRILINEAR, o->dither, o->lut.bits);
    for (const step_option *step = o->look.steps; step < o->look.steps + o->look.count; step++) {
        MIX(print, (float)step->strength);
        if (!is_regular(step->name))
            all_files = false;
        else if (!mix_file(print, step->name, error))
            return false;
    }
    return all_files || mix_behaviour(print, look, error);
}

static void mix_video_options(uint64_t *print, const video_options *v)
{
    MIX(print, v->crf, v->bitrate, v->preset, v->in_matrix, v->in_range, v->out_range, v->out_color,
        v->start, v->duration, v->salvage);
    mix_text(print, v->codec);
    mix_text(print, v->pixel_format);
    for (int i = 0; i < v->encoder_options.count; i++)
        mix_text(print, v->encoder_options.pairs[i]);
}

bool fingerprint_recipes(const options *o, const lg_look *look, uint64_t *photos, uint64_t *clips,
                         lg_error *error)
{
    *photos = 0;
    if (!mix_look(photos, o, look, error))
        return false;
    *clips = *photos;
    mix_video_options(clips, &o->video);

    const photo_options *p = &o->photo;
    MIX(photos, p->format, p->quality, p->sampling, p->lut_space != NULL);
    return !p->lut_space || strcasecmp(p->lut_space, "srgb") == 0 ||
           mix_file(photos, p->lut_space, error);
}
