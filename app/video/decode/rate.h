/* Gives a source a constant rate, by repeating and dropping frames. */
#ifndef APP_VIDEO_DECODE_RATE_H
#define APP_VIDEO_DECODE_RATE_H

#include "video/decode/decoder.h"

/* Starts as the two rates, and zeros. */
typedef struct rate_converter {
    AVRational rate, source_rate;
    clip_frame shown, coming;
    int64_t next, until; /* the numbers that `shown` still has to fill */
    bool has_given_frame, has_ended;
} rate_converter;

/* Takes over a frame whose time is in `time_base`, or NULL at the end. Call it only when there is
 * nothing to take. False if that would repeat one frame for over LONGEST_GAP. */
bool rate_converter_put(rate_converter *c, clip_frame *frame, AVRational time_base);

/* Whether a frame is due. Its time counts frames, and its `av` is NULL if memory runs out. */
bool rate_converter_take(rate_converter *c, clip_frame *frame);
void rate_converter_close(rate_converter *c);

#endif
