#include "color/matrix.h"

#include <float.h>
#include <math.h>

lg_mat3 lg_mat3_diagonal(lg_vec3 diagonal)
{
    return (lg_mat3){{{diagonal.at[0], 0, 0}, {0, diagonal.at[1], 0}, {0, 0, diagonal.at[2]}}};
}

lg_mat3 lg_mat3_scaled(lg_mat3 m, double factor)
{
    for (int i = 0; i < 9; i++)
        m.at[i / 3][i % 3] *= factor;
    return m;
}

lg_vec3 lg_mat3_apply(lg_mat3 m, lg_vec3 x)
{
    lg_vec3 y = {{0}};
    for (int i = 0; i < 9; i++)
        y.at[i / 3] += m.at[i / 3][i % 3] * x.at[i % 3];
    return y;
}

lg_mat3 lg_mat3_then(lg_mat3 first, lg_mat3 second)
{
    lg_mat3 product = {{{0}}};
    for (int i = 0; i < 9; i++)
        for (int k = 0; k < 3; k++)
            product.at[i / 3][i % 3] += second.at[i / 3][k] * first.at[k][i % 3];
    return product;
}

bool lg_mat3_is_identity(lg_mat3 m, double tolerance)
{
    for (int i = 0; i < 9; i++)
        if (!(fabs(m.at[i / 3][i % 3] - (i % 4 ? 0 : 1)) <= tolerance))
            return false;
    return true;
}

lg_mat3 lg_mat3_inverse(lg_mat3 m)
{
    lg_mat3 adjugate;
    double determinant = 0, terms = 0;
    for (int row = 0; row < 3; row++) {
        const double *a = m.at[(row + 1) % 3], *b = m.at[(row + 2) % 3];
        for (int c = 0; c < 3; c++)
            adjugate.at[c][row] = a[(c + 1) % 3] * b[(c + 2) % 3] - a[(c + 2) % 3] * b[(c + 1) % 3];
        determinant += m.at[row][0] * adjugate.at[0][row];
        terms += fabs(m.at[row][0]) * (fabs(a[1] * b[2]) + fabs(a[2] * b[1]));
    }
    return lg_mat3_scaled(adjugate,
                          fabs(determinant) > FLT_EPSILON * terms ? 1 / determinant : NAN);
}

lg_stage lg_matrix_stage(lg_mat3 m, lg_vec3 offset)
{
    lg_stage stage = {.type = LG_STAGE_MATRIX};
    for (int row = 0; row < 3; row++) {
        for (int c = 0; c < 3; c++)
            stage.matrix.rows[row][c] = (float)m.at[row][c];
        stage.matrix.rows[row][3] = (float)offset.at[row];
    }
    return stage;
}

void lg_matrix_stage_parts(const lg_stage *stage, lg_mat3 *m, lg_vec3 *offset)
{
    for (int row = 0; row < 3; row++) {
        for (int c = 0; c < 3; c++)
            m->at[row][c] = stage->matrix.rows[row][c];
        offset->at[row] = stage->matrix.rows[row][3];
    }
}
