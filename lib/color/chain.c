#include "color/chain.h"

#include <assert.h>
#include <math.h>

#include "color/stage.h"
#include "strip.h"

void lg_chain_add(lg_chain *chain, lg_stage stage)
{
    assert(chain->count < LG_CHAIN_STAGES);
    chain->stages[chain->count++] = stage;
}

void lg_chain_add_matrix(lg_chain *chain, lg_mat3 m)
{
    /* Between equal primaries, an entry that should be 0 is left at about 1e-17. */
    for (int i = 0; i < 9; i++)
        if (i % 4 && fabs(m.at[i / 3][i % 3]) < 1e-12 * fabs(m.at[i / 3][i / 3]))
            m.at[i / 3][i % 3] = 0;
    if (!lg_mat3_is_identity(m, 1e-12))
        lg_chain_add(chain, lg_matrix_stage(m, (lg_vec3){{0}}));
}

void lg_chain_add_gain(lg_chain *chain, double gain)
{
    lg_chain_add_matrix(chain, lg_mat3_diagonal((lg_vec3){{gain, gain, gain}}));
}

void lg_chain_append(lg_chain *chain, const lg_chain *more)
{
    for (int s = 0; s < more->count; s++)
        lg_chain_add(chain, more->stages[s]);
}

lg_chain lg_chain_inverse(const lg_chain *chain)
{
    lg_chain inverse = {.count = chain->count};
    for (int s = 0; s < chain->count; s++)
        lg_stage_invert(&chain->stages[s], &inverse.stages[chain->count - 1 - s]);
    return inverse;
}

float lg_chain_apply(const lg_chain *chain, float grey)
{
    for (const lg_stage *stage = chain->stages; stage < chain->stages + chain->count; stage++) {
        if (stage->type == LG_STAGE_MATRIX) {
            grey = lg_affine_row(stage->matrix.rows[1], (lg_rgb){grey, grey, grey});
        } else {
            lg_strip strip = {{{grey}, {grey}, {grey}}};
            lg_formula_c(stage, &strip, NULL, LG_STRIP_BLOCK);
            grey = strip.channel[1][0];
        }
    }
    return grey;
}
