#include "base/sized.h"

#include <string.h>

#include "base/error.h"

/* No struct will grow this far, so a larger size is an uninitialised field. */
enum {
    LARGEST_STRUCT = 4096
};

static lg_status stated_size(const void *theirs, const char *type, size_t *size, lg_error *error)
{
    memcpy(size, theirs, sizeof *size);
    if (*size < sizeof *size || *size > LARGEST_STRUCT)
        return lg_fail(error, LG_ERROR_ARGUMENT, "set struct_size to sizeof(%s)", type);
    return LG_OK;
}

lg_status lg_sized_read(void *ours, size_t size, const void *theirs, const char *type,
                        lg_error *error)
{
    memset(ours, 0, size);
    if (!theirs)
        return LG_OK;
    size_t stated;
    LG_TRY(stated_size(theirs, type, &stated, error));
    for (size_t i = size; i < stated; i++)
        if (((const unsigned char *)theirs)[i])
            return lg_fail(error, LG_ERROR_UNAVAILABLE, "%s sets a field that lutgrade %s lacks",
                           type, lg_version());
    memcpy(ours, theirs, stated < size ? stated : size);
    return LG_OK;
}

lg_status lg_sized_write(void *theirs, const void *ours, size_t size, const char *type,
                         lg_error *error)
{
    if (!theirs)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the %s to fill is NULL", type);
    size_t stated;
    LG_TRY(stated_size(theirs, type, &stated, error));
    memset(theirs, 0, stated);
    memcpy(theirs, ours, stated < size ? stated : size);
    memcpy(theirs, &stated, sizeof stated);
    return LG_OK;
}

lg_status lg_sized_check(const void *theirs, const char *type, lg_error *error)
{
    return theirs ? stated_size(theirs, type, &(size_t){0}, error) : LG_OK;
}
