#include "filter.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "log.h"
#include "source.h"

enum {
    PIXEL_BYTES = 4,
    JUMP = 4 /* a time step that changes by more than this factor is a seek */
};

static const char *const interpolations[] = {
    [LG_INTERPOLATION_TETRAHEDRAL] = "tetrahedral", [LG_INTERPOLATION_TRILINEAR] = "trilinear"};

struct filter {
    int width, height;

    pthread_rwlock_t lock; /* settings take it to write, and frames to read */
    source *source;
    double strength;
    lg_interpolation interpolation;
    grader grader; /* with no look, the picture passes through */

    pthread_mutex_t model_lock; /* a model's frames go one at a time */
    bool started;
    double time, period; /* of the latest frame, and between frames; 0 while that is unknown */
};

filter *filter_create(int width, int height)
{
    filter *f = malloc(sizeof *f);
    if (f)
        *f = (filter){width, height, .lock = PTHREAD_RWLOCK_INITIALIZER, .strength = 1,
                      .model_lock = PTHREAD_MUTEX_INITIALIZER};
    return f;
}

void filter_destroy(filter *f)
{
    if (!f)
        return;
    grader_clear(&f->grader);
    source_close(f->source);
    pthread_rwlock_destroy(&f->lock);
    pthread_mutex_destroy(&f->model_lock);
    free(f);
}

static void replan(filter *f)
{
    source_plan(f->source, f->strength, f->interpolation, &f->grader);
}

void filter_set_file(filter *f, const char *name)
{
    source *next = *name ? source_open(name) : NULL;
    pthread_rwlock_wrlock(&f->lock);
    source *last = f->source;
    f->source = next;
    if (next != last)
        replan(f);
    pthread_rwlock_unlock(&f->lock);
    source_close(last);
}

void filter_set_strength(filter *f, double strength)
{
    /* Smooth keyframes overshoot, but not as far as a percentage does. */
    if (strength >= 2)
        log_once("a strength is from 0 to 1, not %g; using 1", strength);
    strength = strength > 1 ? 1 : strength > 0 ? strength : 0;
    pthread_rwlock_wrlock(&f->lock);
    if (strength != f->strength) {
        f->strength = strength;
        replan(f);
    }
    pthread_rwlock_unlock(&f->lock);
}

void filter_set_interpolation(filter *f, const char *name)
{
    const lg_interpolation interpolation =
        strcmp(name, interpolations[LG_INTERPOLATION_TRILINEAR]) == 0
            ? LG_INTERPOLATION_TRILINEAR
            : LG_INTERPOLATION_TETRAHEDRAL;
    if (*name && strcmp(name, interpolations[interpolation]) != 0)
        log_once("%s is neither tetrahedral nor trilinear; using tetrahedral", name);
    pthread_rwlock_wrlock(&f->lock);
    if (interpolation != f->interpolation) {
        f->interpolation = interpolation;
        replan(f);
    }
    pthread_rwlock_unlock(&f->lock);
}

filter_settings filter_get(filter *f)
{
    pthread_rwlock_rdlock(&f->lock);
    const filter_settings settings = {f->source ? source_name(f->source) : "",
                                      interpolations[f->interpolation], f->strength};
    pthread_rwlock_unlock(&f->lock);
    return settings;
}

/* frei0r does not announce a seek, and hosts differ in their unit of time. So a frame counts as the
 * next one if its time step is about the usual one. */
static frame_order order_of(filter *f, double time)
{
    const double step = f->started ? time - f->time : -1;
    f->started = true;
    f->time = time;
    if (!(step > 0))
        return step == 0 ? FRAME_AGAIN : FRAME_AFTER_SEEK;
    if (f->period > 0 && step > JUMP * f->period) {
        f->period *= 2; /* in case the frame rate has dropped for good */
        return FRAME_AFTER_SEEK;
    }
    const bool last_step_was_a_seek = f->period > JUMP * step;
    f->period = step;
    return last_step_was_a_seek ? FRAME_AFTER_SEEK : FRAME_NEXT;
}

static lg_status apply(filter *f, double time, const lg_image *in, const lg_image *out,
                       lg_error *error)
{
    if (!f->grader.predictor)
        return grader_run(&f->grader, FRAME_NEXT, in, out, error);
    pthread_mutex_lock(&f->model_lock);
    const lg_status status = grader_run(&f->grader, order_of(f, time), in, out, error);
    pthread_mutex_unlock(&f->model_lock);
    return status;
}

void filter_grade(filter *f, double time, const void *in, void *out)
{
    const ptrdiff_t stride = (ptrdiff_t)f->width * PIXEL_BYTES;
    const lg_image from = lg_image_packed(f->width, f->height, in, stride);
    const lg_image to = lg_image_packed(f->width, f->height, out, stride);
    lg_error error = {.status = LG_OK};
    pthread_rwlock_rdlock(&f->lock);
    const bool graded = f->grader.plan && apply(f, time, &from, &to, &error) == LG_OK;
    pthread_rwlock_unlock(&f->lock);
    if (error.status != LG_OK)
        log_failure(error.message);
    if (!graded)
        memmove(out, in, (size_t)stride * f->height);
}
