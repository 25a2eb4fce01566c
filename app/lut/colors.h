/* Lists of RGB floats, with which the LUT tools sample and measure looks. */
#ifndef APP_LUT_COLORS_H
#define APP_LUT_COLORS_H

#include "render/renderer.h"

typedef struct color_list {
    float (*rgb)[3];
    size_t count;
} color_list;

/* On failure the list is empty. An empty list may be freed. */
bool colors_create(color_list *list, size_t count, lg_error *error);
bool colors_from_picture(color_list *list, const picture *p, lg_error *error);
void colors_free(color_list *list);

/* Greys from 0 to 1. */
bool colors_ramp(color_list *list, size_t count, lg_error *error);

/* Spread evenly through the cube, on no grid. */
bool colors_scattered(color_list *list, size_t count, lg_error *error);

/* In place, on the CPU. The steps must include no model. */
bool colors_grade(const color_list *list, const lg_look *steps, const lg_plan_options *how,
                  lg_error *error);

/* In place, for a list that holds the rows of a picture. */
bool colors_render(const color_list *list, int width, run *r, const resolved_look *look,
                   lg_error *error);

#endif
