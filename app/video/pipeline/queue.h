/* Carries frames, and the packets that travel with them, in order from one thread to another. */
#ifndef APP_VIDEO_PIPELINE_QUEUE_H
#define APP_VIDEO_PIPELINE_QUEUE_H

#include <pthread.h>

#include "video/frame/frame.h"

enum {
    QUEUE_ITEMS = 64
};

/* Holds a frame or a packet. */
typedef struct queue_item {
    clip_frame frame;
    AVPacket *packet;
    bool is_picture; /* a frame, or a packet of the graded track */
} queue_item;

typedef struct queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    queue_item items[QUEUE_ITEMS];
    int first, count, pictures, most_pictures;
    bool closed;
} queue;

void queue_item_free(queue_item *item);

void queue_init(queue *q, int most_pictures);
void queue_destroy(queue *q);

/* Takes over the item, waiting for room. False if the queue is closed. */
bool queue_push(queue *q, queue_item item);

/* Waits for an item. False once the queue is closed and empty. */
bool queue_pop(queue *q, queue_item *item);

/* Either end may close it: the producer when it is done, the consumer when it gives up. */
void queue_close(queue *q);

#endif
