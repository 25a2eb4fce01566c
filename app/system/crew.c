#include "system/crew.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

struct crew {
    pthread_mutex_t lock;
    pthread_cond_t work_ready, work_done;
    crew_work *work;
    void *context;
    int count, taken, finished;
    bool dismissed;
    int thread_count;
    pthread_t threads[];
};

/* Entered and left with the lock held. */
static void take_items(crew *c)
{
    while (c->taken < c->count) {
        const int item = c->taken++;
        pthread_mutex_unlock(&c->lock);
        c->work(c->context, item);
        pthread_mutex_lock(&c->lock);
        if (++c->finished == c->count)
            pthread_cond_signal(&c->work_done);
    }
}

static void *serve(void *argument)
{
    crew *c = argument;
    pthread_mutex_lock(&c->lock);
    for (take_items(c); !c->dismissed; take_items(c))
        pthread_cond_wait(&c->work_ready, &c->lock);
    pthread_mutex_unlock(&c->lock);
    return NULL;
}

crew *crew_create(int size)
{
    crew *c = calloc(1, sizeof *c + size * sizeof(pthread_t));
    if (!c)
        return NULL;
    pthread_mutex_init(&c->lock, NULL);
    pthread_cond_init(&c->work_ready, NULL);
    pthread_cond_init(&c->work_done, NULL);
    while (c->thread_count < size - 1 &&
           pthread_create(&c->threads[c->thread_count], NULL, serve, c) == 0)
        c->thread_count++;
    return c;
}

void crew_destroy(crew *c)
{
    if (!c)
        return;
    pthread_mutex_lock(&c->lock);
    c->dismissed = true;
    pthread_cond_broadcast(&c->work_ready);
    pthread_mutex_unlock(&c->lock);
    for (int i = 0; i < c->thread_count; i++)
        pthread_join(c->threads[i], NULL);
    pthread_cond_destroy(&c->work_ready);
    pthread_cond_destroy(&c->work_done);
    pthread_mutex_destroy(&c->lock);
    free(c);
}

void crew_run(crew *c, crew_work *work, void *context, int count)
{
    pthread_mutex_lock(&c->lock);
    c->work = work;
    c->context = context;
    c->count = count;
    c->taken = c->finished = 0;
    pthread_cond_broadcast(&c->work_ready);
    take_items(c);
    while (c->finished < count)
        pthread_cond_wait(&c->work_done, &c->lock);
    pthread_mutex_unlock(&c->lock);
}
