/* Threads that share the items of one loop at a time. */
#ifndef APP_SYSTEM_CREW_H
#define APP_SYSTEM_CREW_H

typedef struct crew crew;
typedef void crew_work(void *context, int item);

/* `size` counts the caller. Makes do with the threads that it can start; NULL if out of memory. */
crew *crew_create(int size);
void crew_destroy(crew *c);

/* Calls `work` for items 0 to count - 1, on the caller's thread too, and returns when all are done.
 */
void crew_run(crew *c, crew_work *work, void *context, int count);

#endif
