/* Puts the mastering display and the light levels of HDR10 into a hardware encoder's bitstream,
 * where they still hold for the graded picture. NVENC writes them itself only from FFmpeg 8, and
 * never in H.264. */
#ifndef APP_VIDEO_CODEC_HDR_SEI_H
#define APP_VIDEO_CODEC_HDR_SEI_H

#include "video/clip/output_plan.h"

/* Appends a unit of H.264 or HEVC for each that the clip has, with start codes. */
void hdr_sei_make(const output_plan *plan, enum AVCodecID id, buffer *sei);

/* Inserts those units before the first slice of `packet`. Returns an AVERROR. */
int hdr_sei_insert(span sei, enum AVCodecID id, AVPacket *packet);

/* Leaves it to libavcodec instead, as far as this version can. False if memory runs out. */
bool hdr_give_to_encoder(const output_plan *plan, AVCodecContext *codec);

#endif
