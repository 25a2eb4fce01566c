/* Grades the tiles of a frame on threads that share one plan: tiles < in.rgba > out.rgba */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include <lutgrade/lutgrade.h>

enum {
    WIDTH = 640,
    HEIGHT = 360,
    TILE = 128, /* a multiple of 4 suits every format */
    ACROSS = (WIDTH + TILE - 1) / TILE,
    DOWN = (HEIGHT + TILE - 1) / TILE,
    HELPERS = 3
};

typedef struct job {
    const lg_plan *plan;
    lg_image frame;
    atomic_int next_tile, failed;
} job;

static int least(int a, int b)
{
    return a < b ? a : b;
}

static void *take_tiles(void *argument)
{
    job *j = argument;
    for (int tile; (tile = j->next_tile++) < ACROSS * DOWN;) {
        const int x = tile % ACROSS * TILE, y = tile / ACROSS * TILE;
        const lg_window window = {x, y, least(TILE, WIDTH - x), least(TILE, HEIGHT - y)};
        const lg_apply_options options = {sizeof options, .window = &window};
        lg_error error; /* one for each thread */
        if (lg_plan_apply(j->plan, &j->frame, &j->frame, &options, &error) && !j->failed++)
            fprintf(stderr, "%s\n", error.message);
    }
    return NULL;
}

static int grade(const lg_plan *plan, void *pixels)
{
    job j = {plan, .frame = {WIDTH, HEIGHT, {pixels}, {4 * WIDTH}}};
    pthread_t helpers[HELPERS];
    int started = 0;
    while (started < HELPERS && pthread_create(&helpers[started], NULL, take_tiles, &j) == 0)
        started++;
    take_tiles(&j);
    while (started--)
        pthread_join(helpers[started], NULL);
    return j.failed;
}

int main(void)
{
    static unsigned char pixels[HEIGHT][WIDTH][4];
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGBA, .sample = LG_SAMPLE_U8};
    lg_look *look = NULL;
    lg_plan *plan = NULL;
    lg_error error;
    int failed = lg_look_create(&look, &error) ||
                 lg_look_add_builtin(look, "teal-orange", 1, &error) ||
                 lg_plan_create(look, &format, &format, NULL, &plan, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);

    while (!failed && fread(pixels, sizeof pixels, 1, stdin))
        failed = grade(plan, pixels) || !fwrite(pixels, sizeof pixels, 1, stdout);
    if (ferror(stdin) || fflush(stdout) || ferror(stdout)) {
        fputs("cannot read or write\n", stderr);
        failed = 1;
    }

    lg_plan_destroy(plan);
    lg_look_destroy(look);
    return failed;
}
