/* 3x3 matrices in double precision, which multiply column vectors. */
#ifndef LG_COLOR_MATRIX_H
#define LG_COLOR_MATRIX_H

#include "program.h"

typedef struct lg_vec3 {
    double at[3];
} lg_vec3;

typedef struct lg_mat3 {
    double at[3][3];
} lg_mat3;

lg_mat3 lg_mat3_diagonal(lg_vec3 diagonal);
lg_mat3 lg_mat3_scaled(lg_mat3 m, double factor);
lg_vec3 lg_mat3_apply(lg_mat3 m, lg_vec3 x);

/* Applies `first`, then `second`. */
lg_mat3 lg_mat3_then(lg_mat3 first, lg_mat3 second);

bool lg_mat3_is_identity(lg_mat3 m, double tolerance);

/* NaN throughout if `m` is singular to the precision of a float. */
lg_mat3 lg_mat3_inverse(lg_mat3 m);

lg_stage lg_matrix_stage(lg_mat3 m, lg_vec3 offset);
void lg_matrix_stage_parts(const lg_stage *stage, lg_mat3 *m, lg_vec3 *offset);

#endif
