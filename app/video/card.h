/* Frames on a CUDA device. Use a card only on the thread that opened it. */
#ifndef APP_VIDEO_CARD_H
#define APP_VIDEO_CARD_H

#include <lutgrade/learn.h>

#include "video/libav.h"

typedef struct card card;

/* NULL, with the reason, if CUDA or this device cannot be used. */
card *card_open(int index, lg_error *error);

/* Accepts NULL. Free the card's frames first. */
void card_close(card *c);

/* The card as a libav device for NVDEC, borrowed; or NULL, with the reason. */
AVBufferRef *card_nvdec(card *c, lg_error *why);

/* Grades a frame that is on the card already, or in host memory, into a new one in pinned memory.
 */
AVFrame *card_grade(card *c, const lg_plan *plan, lg_predictor *predictor, const AVFrame *in,
                    enum AVPixelFormat format, lg_error *error);

#endif
