#ifndef LG_DEVICE_CPU_H
#define LG_DEVICE_CPU_H

#include <lutgrade/base.h>

/* Turns a caller's request into a level that this machine runs. Cheap enough for every call. */
lg_status lg_cpu_resolve(lg_cpu_level wanted, lg_cpu_level *level, lg_error *error);

#endif
