#include "video/pipeline/queue.h"

void queue_item_free(queue_item *item)
{
    frame_free(&item->frame);
    av_packet_free(&item->packet);
}

void queue_init(queue *q, int most_pictures)
{
    *q = (queue){.lock = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER,
                 .most_pictures = most_pictures};
}

void queue_destroy(queue *q)
{
    queue_close(q);
    for (queue_item item; queue_pop(q, &item);)
        queue_item_free(&item);
    pthread_cond_destroy(&q->changed);
    pthread_mutex_destroy(&q->lock);
}

bool queue_push(queue *q, queue_item item)
{
    pthread_mutex_lock(&q->lock);
    while (!q->closed &&
           (q->count == QUEUE_ITEMS || (item.is_picture && q->pictures == q->most_pictures)))
        pthread_cond_wait(&q->changed, &q->lock);
    const bool open = !q->closed;
    if (open) {
        q->items[(q->first + q->count++) % QUEUE_ITEMS] = item;
        q->pictures += item.is_picture;
        pthread_cond_broadcast(&q->changed);
    }
    pthread_mutex_unlock(&q->lock);
    if (!open)
        queue_item_free(&item);
    return open;
}

bool queue_pop(queue *q, queue_item *item)
{
    pthread_mutex_lock(&q->lock);
    while (!q->closed && q->count == 0)
        pthread_cond_wait(&q->changed, &q->lock);
    const bool any = q->count > 0;
    if (any) {
        *item = q->items[q->first];
        q->first = (q->first + 1) % QUEUE_ITEMS;
        q->count--;
        q->pictures -= item->is_picture;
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
