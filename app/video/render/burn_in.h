/* The text that --burn draws on each frame: the name and the reel along the top, and the frame's
 * number and timecode along the bottom. */
#ifndef APP_VIDEO_RENDER_BURN_IN_H
#define APP_VIDEO_RENDER_BURN_IN_H

#include "render/renderer.h"
#include "video/clip/output_plan.h"

/* Starts as all zeros. */
typedef struct burner {
    typesetter *typesetter;
    text_label labels[BURN_FIELD_COUNT];
} burner;

/* `onto` has the output's size. `pts` is its time, in plan->tick. */
bool burn_in(burner *b, const output_plan *plan, renderer *r, const picture *onto, int64_t pts,
             lg_error *error);
void burner_close(burner *b);

#endif
