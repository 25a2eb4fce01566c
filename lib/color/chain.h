/* The few matrices and formulas that make up one step. */
#ifndef LG_COLOR_CHAIN_H
#define LG_COLOR_CHAIN_H

#include "color/matrix.h"

enum {
    LG_CHAIN_STAGES = 12 /* more than any conversion has */
};

typedef struct lg_chain {
    int count;
    lg_stage stages[LG_CHAIN_STAGES];
} lg_chain;

void lg_chain_add(lg_chain *chain, lg_stage stage);

/* Leaves out an identity. */
void lg_chain_add_matrix(lg_chain *chain, lg_mat3 m);
void lg_chain_add_gain(lg_chain *chain, double gain);

void lg_chain_append(lg_chain *chain, const lg_chain *more);

/* Every stage must have an inverse. */
lg_chain lg_chain_inverse(const lg_chain *chain);

/* What becomes of a grey. The chain must have no CARRY or RESTORE. */
float lg_chain_apply(const lg_chain *chain, float grey);

#endif
