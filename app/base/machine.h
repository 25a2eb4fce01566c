/* How much of the machine this process may use. */
#ifndef APP_BASE_MACHINE_H
#define APP_BASE_MACHINE_H

#include <stdint.h>

/* The same for all processes that can see each other's process ids, and for no others. */
uint64_t host_id(void);

/* The cores that it may be scheduled on. Codec libraries count these for themselves. */
int visible_cores(void);

/* The machine's, or less if a container or a batch job says so. Memory is in bytes. */
int usable_cores(void);
double usable_memory(void);

#endif
