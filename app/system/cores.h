#ifndef APP_SYSTEM_CORES_H
#define APP_SYSTEM_CORES_H

/* The cores that this process may be scheduled on. Codec libraries count these for themselves. */
int visible_cores(void);

/* As many of those as a container's CPU quota lets it keep busy. */
int usable_cores(void);

#endif
