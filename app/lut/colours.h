/* Lists of RGB floats, and looks applied to them: what the LUT tools measure with. */
#ifndef APP_LUT_COLOURS_H
#define APP_LUT_COLOURS_H

#include "photo/picture.h"

typedef struct colour_list {
    float (*rgb)[3];
    size_t count;
} colour_list;

/* On failure the list is empty. An empty list may be freed. */
bool colours_create(colour_list *list, size_t count, lg_error *error);
bool colours_from_picture(colour_list *list, const picture *p, lg_error *error);
void colours_free(colour_list *list);

/* The nodes of a table on 0..1, red varying fastest. */
bool colours_grid(colour_list *list, int size, lg_error *error);

/* Greys from 0 to 1. */
bool colours_ramp(colour_list *list, size_t count, lg_error *error);

/* Spread evenly through the cube, on no grid. */
bool colours_scattered(colour_list *list, size_t count, lg_error *error);

/* In place, on the CPU, with the interpolation that `o` asks for. */
bool colours_grade(const colour_list *list, const lg_look *look, const options *o, lg_error *error);
bool colours_look_up(const colour_list *list, const lg_lut *lut, const options *o, lg_error *error);

/* The same for the rows of a picture, which a look with a model needs. */
bool colours_grade_picture(const colour_list *list, int width, const lg_look *look,
                           const options *o, lg_error *error);

/* A view of the list as a picture. */
picture colours_as_picture(const colour_list *list, int width, int height);

#endif
