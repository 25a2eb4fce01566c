#include "support/must.h"

#include <stdio.h>
#include <stdlib.h>

void *must_alloc(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        abort();
    return memory;
}

void must_succeed(lg_status status, const lg_error *error)
{
    if (status != LG_OK) {
        fprintf(stderr, "%s\n", error->message);
        abort();
    }
}
