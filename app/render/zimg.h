/* Scales one channel on the CPU, through zimg. */
#ifndef APP_RENDER_ZIMG_H
#define APP_RENDER_ZIMG_H

#include "base/error.h"
#include "render/kernels.h"

typedef struct resampler resampler;

/* `*kept` starts as NULL, and keeps the filter for as long as the sizes stay the same. */
bool resample_on_cpu(resampler **kept, const resampling *work, lg_error *error);
void resampler_free(resampler *r);

#endif
