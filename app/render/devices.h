/* The half of `render` that differs by device. The renderer's plan is made for these pictures. */
#ifndef APP_RENDER_DEVICES_H
#define APP_RENDER_DEVICES_H

#include "render/renderer.h"

bool render_on_cpu(renderer *r, const picture *in, const picture *out, lg_error *error);
bool render_on_cuda(renderer *r, const picture *in, const picture *out, lg_error *error);

#endif
