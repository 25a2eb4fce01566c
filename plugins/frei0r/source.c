#include "source.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/load.h"
#include "log.h"

struct source {
    source *next;
    int users;
    struct stat file; /* zero if there is none */
    lg_look *look;    /* of one step; NULL if it could not be loaded */
    char name[];
};

/* Guards the list, and each look's strength. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static source *sources;

static bool is_unchanged(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

static void log_warning(void *opaque, const char *message)
{
    (void)opaque;
    log_line("%s", message);
}

static source *add_source(const char *name, const struct stat *file)
{
    const size_t bytes = strlen(name) + 1;
    source *s = malloc(sizeof *s + bytes);
    if (!s) {
        log_failure("out of memory");
        return NULL;
    }
    *s = (source){.next = sources, .file = *file};
    memcpy(s->name, name, bytes);
    lg_error error;
    lg_look_notes notes;
    const lg_read_options options = {sizeof options, .warn = log_warning};
    if (load_look(name, &options, &s->look, &notes, &error) != LG_OK)
        log_failure(error.message);
    return sources = s;
}

source *source_open(const char *name)
{
    struct stat file;
    if (stat(name, &file) != 0 || S_ISDIR(file.st_mode))
        file = (struct stat){0};
    pthread_mutex_lock(&lock);
    source *s = sources;
    while (s && (strcmp(s->name, name) != 0 || !is_unchanged(&s->file, &file)))
        s = s->next;
    if (!s)
        s = add_source(name, &file);
    if (s)
        s->users++;
    pthread_mutex_unlock(&lock);
    return s;
}

void source_close(source *s)
{
    pthread_mutex_lock(&lock);
    /* A source that failed to load stays on the list, so that it is not logged again. */
    if (s && --s->users == 0 && s->look) {
        source **link = &sources;
        while (*link != s)
            link = &(*link)->next;
        *link = s->next;
        lg_look_destroy(s->look);
        free(s);
    }
    pthread_mutex_unlock(&lock);
}

const char *source_name(const source *s)
{
    return s->name;
}

void source_plan(source *s, double strength, lg_interpolation interpolation, grader *g)
{
    if (!s || !s->look) {
        grader_clear(g);
        return;
    }
    const lg_format rgba = {sizeof rgba, .layout = LG_LAYOUT_RGBA, .sample = LG_SAMPLE_U8};
    lg_error error;
    pthread_mutex_lock(&lock);
    if (lg_look_set_strength(s->look, 0, (float)strength, &error) != LG_OK ||
        grader_set(g, s->look, &rgba, &rgba, interpolation, &error) != LG_OK)
        log_failure(error.message);
    pthread_mutex_unlock(&lock);
}
