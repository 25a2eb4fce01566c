/* The CUDA backend's launchers. Each enqueues a whole frame, and returns a cudaError_t. */
#ifndef PRORES_CUDA_CUDA_H
#define PRORES_CUDA_CUDA_H

#include <cuda_runtime_api.h>

#include "backend.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The search for a frame's rung, which runs without the host. */
typedef struct search_state {
    search current;
    unsigned long long measured; /* of this round: slices measured << 32, plus their bytes */
} search_state;

typedef struct encode_buffers {
    search_state *state;
    uint8_t *assembled; /* the packet, before it crosses the bus */
} encode_buffers;

typedef struct decode_buffers {
    uint8_t *packet;   /* with READ_PADDING after it */
    uint32_t *offsets; /* [slices], in the packet */
    int16_t *levels;   /* all 0; see first_coefficient */
    uint32_t *damage;  /* 0 */
} decode_buffers;

cudaError_t prores_launch_encode(const encoding *e, const lg_image *image, encode_buffers buffers,
                                 uint8_t *packet, cudaStream_t stream);
cudaError_t prores_launch_decode(const decoding *d, const lg_image *image, decode_buffers buffers,
                                 cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
