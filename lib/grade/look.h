#ifndef LG_GRADE_LOOK_H
#define LG_GRADE_LOOK_H

#include <lutgrade/learn.h>

typedef struct lg_look_step {
    lg_lut *lut; /* NULL if it is a model */
    lg_model *model;
    float strength;
} lg_look_step;

struct lg_look {
    int step_count;
    lg_look_step steps[LG_MAX_STEPS];
};

#endif
