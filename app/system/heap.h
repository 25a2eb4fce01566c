/* What glibc does with large blocks once they are freed. Other C libraries go their own way. */
#ifndef APP_SYSTEM_HEAP_H
#define APP_SYSTEM_HEAP_H

/* Faster where each frame or photo gets new buffers, whose pages need not be faulted in again. */
void heap_keep_freed_memory(void);

/* For a cap that matters: otherwise each thread keeps some, which nothing counts. */
void heap_return_freed_memory(void);

#endif
