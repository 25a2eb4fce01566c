#include "video/queue.h"

void item_free(item *i)
{
    av_frame_free(&i->frame);
    av_packet_free(&i->packet);
}

void queue_init(queue *q)
{
    *q = (queue){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

void queue_destroy(queue *q)
{
    queue_close(q);
    for (item i; queue_pop(q, &i);)
        item_free(&i);
    pthread_cond_destroy(&q->changed);
    pthread_mutex_destroy(&q->lock);
}

bool queue_push(queue *q, item i)
{
    pthread_mutex_lock(&q->lock);
    while (!q->closed && (q->count == QUEUE_ITEMS || (i.frame && q->frames == QUEUE_FRAMES)))
        pthread_cond_wait(&q->changed, &q->lock);
    const bool open = !q->closed;
    if (open) {
        q->items[(q->first + q->count++) % QUEUE_ITEMS] = i;
        q->frames += i.frame != NULL;
        pthread_cond_broadcast(&q->changed);
    }
    pthread_mutex_unlock(&q->lock);
    if (!open)
        item_free(&i);
    return open;
}

bool queue_pop(queue *q, item *i)
{
    pthread_mutex_lock(&q->lock);
    while (!q->closed && q->count == 0)
        pthread_cond_wait(&q->changed, &q->lock);
    const bool any = q->count > 0;
    if (any) {
        *i = q->items[q->first];
        q->first = (q->first + 1) % QUEUE_ITEMS;
        q->count--;
        q->frames -= i->frame != NULL;
        pthread_cond_broadcast(&q->changed);
    }
    pthread_mutex_unlock(&q->lock);
    return any;
}

void queue_close(queue *q)
{
    pthread_mutex_lock(&q->lock);
    q->closed = true;
    pthread_cond_broadcast(&q->changed);
    pthread_mutex_unlock(&q->lock);
}
