/* Carries frames, and the packets that travel with them, in order from one thread to another. */
#ifndef APP_VIDEO_QUEUE_H
#define APP_VIDEO_QUEUE_H

#include <pthread.h>

#include "video/libav.h"

enum {
    QUEUE_FRAMES = 3,
    QUEUE_ITEMS = 64
};

/* One of the two. */
typedef struct item {
    AVFrame *frame;
    AVPacket *packet;
} item;

typedef struct queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    item items[QUEUE_ITEMS];
    int first, count, frames;
    bool closed;
} queue;

void item_free(item *i);

void queue_init(queue *q);
void queue_destroy(queue *q);

/* Takes over the item, waiting for room. False if the queue is closed. */
bool queue_push(queue *q, item i);

/* Waits for an item. False once the queue is closed and empty. */
bool queue_pop(queue *q, item *i);

/* Either end may close it: the producer when it is done, the consumer when it gives up. */
void queue_close(queue *q);

#endif
