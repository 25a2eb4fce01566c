/* What a kind of device does for the encoder and the decoder. */
#ifndef PRORES_BACKEND_H
#define PRORES_BACKEND_H

#include <prores/prores.h>

#include "math/decoding.h"
#include "math/encoding.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Memory on the device that a backend keeps between frames, and sizes itself. */
typedef struct scratch {
    void *memory;
    size_t bytes;
} scratch;

typedef struct backend {
    /* Makes `s` at least this large. Growing loses its contents. */
    lg_status (*reserve)(const prores_device *device, scratch *s, size_t bytes, lg_error *error);
    void (*release)(scratch *s);
    /* `host` is free when this returns. */
    lg_status (*upload)(const prores_device *device, void *to, const void *host, size_t bytes,
                        lg_error *error);
    lg_status (*encode)(const prores_device *device, const encoding *e, scratch *s,
                        const lg_image *image, uint8_t *packet, lg_error *error);
    lg_status (*decode)(const prores_device *device, const decoding *d, scratch *s,
                        const uint8_t *packet, size_t size, const lg_image *image,
                        prores_damage *damage, lg_error *error);
} backend;

extern const backend prores_cpu_backend, prores_cuda_backend;

lg_status prores_find_backend(const prores_device *device, const backend **found, lg_error *error);

/* Fills `error`, which may be NULL. Use fail. */
__attribute__((format(printf, 3, 4))) void prores_set_error(lg_error *error, lg_status status,
                                                            const char *format, ...);

/* A macro, so that analysers see which status comes back. */
#define fail(error, status, ...) (prores_set_error(error, status, __VA_ARGS__), (status))

/* Returns from the calling function if `call` fails. Only for code that holds no resources. */
#define TRY(call)                        \
    do {                                 \
        const lg_status tried_ = (call); \
        if (tried_ != LG_OK)             \
            return tried_;               \
    } while (0)

/* Hands out the parts of one allocation. A first pass with no memory finds its size. */
static inline void *carve(scratch *s, size_t bytes)
{
    void *part = s->memory ? (uint8_t *)s->memory + s->bytes : NULL;
    s->bytes += (bytes + 255) / 256 * 256;
    return part;
}

static inline size_t frame_coefficients(const frame_layout *layout)
{
    return (size_t)layout->pictures * layout->mb_rows * layout->mb_columns *
           (layout->chroma_shift ? 512 : 768);
}

#ifdef __cplusplus
}
#endif

#endif
