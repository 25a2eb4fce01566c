/* Several decoders on one stream. Groups of pictures are dealt to the least busy lane, each lane
 * decodes on a thread of its own, and the frames are taken back in order. A stream that cannot be
 * split safely stays in one lane. */
#ifndef APP_VIDEO_CODEC_PARALLEL_DECODER_H
#define APP_VIDEO_CODEC_PARALLEL_DECODER_H

#include "video/codec/codec.h"

enum {
    MOST_LANES = 16
};

/* `ops` must take packets again after it has been drained. A lane stops while `frames_each` of its
 * frames are waiting, so only a lane with room for a whole group runs at full speed. */
bool parallel_decoder_open(void **state, const decoder_ops *ops, const decoder_config *config,
                           int lanes, int frames_each, lg_error *why);

/* As in decoder_ops. */
int parallel_decoder_send(void *state, const AVPacket *packet);
int parallel_decoder_receive(void *state, clip_frame *frame);
void parallel_decoder_close(void *state);

#endif
