#include "photo/tiff/libtiff.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/macros.h"

static span content(const tiff_stream *s)
{
    return s->out ? span_of(s->out) : s->in;
}

static tmsize_t read_bytes(thandle_t handle, void *to, tmsize_t wanted)
{
    tiff_stream *s = handle;
    const span rest = span_from(content(s), s->position);
    const size_t size = (size_t)wanted < rest.size ? (size_t)wanted : rest.size;
    if (size)
        memcpy(to, rest.data, size);
    s->position += size;
    return (tmsize_t)size;
}

static tmsize_t write_bytes(thandle_t handle, void *from, tmsize_t size)
{
    tiff_stream *s = handle;
    const uint64_t end = s->position + size;
    if (!s->out || !buffer_reserve(s->out, end > s->out->size ? end - s->out->size : 0))
        return -1;
    if (s->position > s->out->size)
        memset(s->out->data + s->out->size, 0, s->position - s->out->size);
    memcpy(s->out->data + s->position, from, size);
    s->position = end;
    if (end > s->out->size)
        s->out->size = end;
    return size;
}

static toff_t size_of(thandle_t handle)
{
    return content(handle).size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    tiff_stream *s = handle;
    s->position = offset + (whence == SEEK_CUR ? s->position : whence == SEEK_END ? size_of(s) : 0);
    return s->position;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

__attribute__((format(printf, 4, 0))) static int
on_error(TIFF *tiff, void *handle, const char *module, const char *format, va_list arguments)
{
    (void)tiff, (void)module;
    tiff_stream *s = handle;
    s->ran_out_of_memory |= errno == ENOMEM;
    if (!s->first_error[0])
        vsnprintf(s->first_error, sizeof s->first_error, format, arguments);
    return 1;
}

/* These decoders only warn where they make pixels up. Other warnings are about tags. */
__attribute__((format(printf, 4, 0))) static int
on_warning(TIFF *tiff, void *handle, const char *module, const char *format, va_list arguments)
{
    static const char *const decoders[] = {"JPEGLib", "Fax3Decode", "Fax4Decode", "PackBitsDecode"};
    for (int i = 0; module && i < COUNT(decoders); i++)
        if (strncmp(module, decoders[i], strlen(decoders[i])) == 0)
            return on_error(tiff, handle, module, format, arguments);
    return 1;
}

TIFF *tiff_stream_open(tiff_stream *stream, const char *mode)
{
    errno = 0;
    TIFFOpenOptions *how = TIFFOpenOptionsAlloc();
    stream->ran_out_of_memory = !how;
    if (!how)
        return NULL;
    TIFFOpenOptionsSetErrorHandlerExtR(how, on_error, stream);
    TIFFOpenOptionsSetWarningHandlerExtR(how, on_warning, stream);
    TIFFOpenOptionsSetMaxSingleMemAlloc(how, LARGEST_LOADED_FILE);
    TIFF *tiff = TIFFClientOpenExt("TIFF", mode, stream, read_bytes, write_bytes, seek,
                                   close_nothing, size_of, NULL, NULL, how);
    TIFFOpenOptionsFree(how);
    return tiff;
}
