/* A ProRes encoder and decoder (SMPTE RDD 36), private to the command. See docs/prores.md.
 *
 * Every device writes the same bytes and decodes to the same samples, and no frame depends on an
 * earlier one. Nothing here prints or starts a thread. Errors follow <lutgrade/base.h>.
 *
 * An encoder or decoder may be in one call at a time. On the CPU a call returns when its work is
 * done. On CUDA it enqueues the work and returns, so the next frame can follow at once: its
 * buffers are in use until the stream has passed that point. Frames overlap on the GPU if each
 * stream has an encoder or decoder of its own.
 */
#ifndef PRORES_PRORES_H
#define PRORES_PRORES_H

#include <stdbool.h>
#include <stdint.h>

#include <lutgrade/lutgrade.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PRORES_MAX_SIDE 16384 /* pixels */

/* Numbered as in libavcodec. */
typedef enum prores_profile {
    PRORES_PROXY,
    PRORES_LT,
    PRORES_422,
    PRORES_HQ,
    PRORES_4444,
    PRORES_XQ,
    PRORES_PROFILES
} prores_profile;

/* "proxy", "lt", "422", "hq", "4444" or "xq". */
const char *prores_profile_name(prores_profile profile);

/* The four characters that a container needs, such as "apch". Packets do not name a profile. */
const char *prores_profile_tag(prores_profile profile);

/* LG_CHROMA_422 or LG_CHROMA_444. */
lg_chroma prores_profile_chroma(prores_profile profile);

typedef enum prores_fields {
    PRORES_PROGRESSIVE,
    PRORES_TOP_FIRST,
    PRORES_BOTTOM_FIRST
} prores_fields;

/* An image in this format has planes Y, Cb, Cr and perhaps alpha, in the device's memory. Samples
 * are uint16_t with `depth` low bits in use, so addresses and strides must be even. */
typedef struct prores_format {
    int width, height;
    lg_chroma chroma; /* LG_CHROMA_422 or LG_CHROMA_444 */
    int depth;        /* 10 or 12. Packets have no depth: either can be written or read */
    bool alpha;
    prores_fields fields;
    uint8_t primaries, transfer, matrix; /* as in ITU-T H.273; only stored */
} prores_format;

/* Calls task(job, i) for every i below `count`, on any threads, and returns when all have. */
typedef void prores_parallel_for(void *pool, int count, void (*task)(void *job, int index),
                                 void *job);

/* Where the work runs. All zeros mean the calling thread. */
typedef struct prores_device {
    lg_device kind;
    lg_cpu_level cpu_level; /* a ceiling: the best kernels at or below it are used */
    prores_parallel_for *parallel_for;
    void *pool;
    void *stream; /* a cudaStream_t of the context that is current in every call */
} prores_device;

/* ---- Encoding ---- */

typedef struct prores_encoder prores_encoder;

/* The format needs the profile's chroma, and may have alpha only with 4:4:4. A side above
 * PRORES_MAX_SIDE is LG_ERROR_LIMIT. So is an interlaced height of 32n + 1, on whose layout
 * decoders disagree. The encoder holds two bytes for each sample of a frame, on the device. */
lg_status prores_encoder_create(prores_profile profile, const prores_format *format,
                                const prores_device *device, prores_encoder **encoder,
                                lg_error *error);

/* Accepts NULL. On CUDA its work must have finished. */
void prores_encoder_destroy(prores_encoder *encoder);

/* The bytes that a packet's buffer needs. No image takes more. */
size_t prores_encoder_capacity(const prores_encoder *encoder);

/* Writes one frame. On CUDA `packet` is page-locked host memory or device memory, aligned to 16
 * bytes, and only the frame's own length crosses the bus. Samples above the depth are clamped. */
lg_status prores_encode(prores_encoder *encoder, const lg_image *image, uint8_t *packet,
                        lg_error *error);

/* The length of a packet that prores_encode has finished, in host memory. */
size_t prores_packet_size(const uint8_t *packet);

/* ---- Decoding ---- */

/* Reads a packet's header. The depth is the usual one: 12 for 4:4:4, otherwise 10. Fails with
 * LG_ERROR_DATA or LG_ERROR_LIMIT. */
lg_status prores_read_format(const uint8_t *packet, size_t size, prores_format *format,
                             lg_error *error);

typedef struct prores_decoder prores_decoder;

/* `format` describes the images to fill. Packets must have its size and chroma, and may differ in
 * the rest: alpha is dropped, or made opaque. On CUDA the decoder holds two bytes for each sample
 * of a frame, and a packet. */
lg_status prores_decoder_create(const prores_format *format, const prores_device *device,
                                prores_decoder **decoder, lg_error *error);

/* Accepts NULL. On CUDA its work must have finished. */
void prores_decoder_destroy(prores_decoder *decoder);

/* What decoding found wrong inside a frame's slices. */
typedef struct prores_damage {
    uint32_t code;
} prores_damage;

/* Decodes one frame. `packet` and `damage` are in host memory, and the packet needs no padding. On
 * CUDA the call may wait for the stream unless both are page-locked.
 *
 * Damage to the headers or slice tables is LG_ERROR_DATA at once, and nothing is written. Damage
 * inside a slice shows only when the work has run: give `damage` to prores_check_damage then. */
lg_status prores_decode(prores_decoder *decoder, const uint8_t *packet, size_t size,
                        const lg_image *image, prores_damage *damage, lg_error *error);

/* LG_ERROR_DATA, naming the first damaged slice, if there was one. The image is then filled all
 * the same, and the other slices are right. ProRes has no checksum, so some damage goes unseen. */
lg_status prores_check_damage(const prores_damage *damage, lg_error *error);

#ifdef __cplusplus
}
#endif

#endif
