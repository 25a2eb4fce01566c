/* The jobs that matter most. The tests check each one, and lutgrade-bench checks and times it. */
#ifndef TESTS_SUPPORT_GRADE_CASES_H
#define TESTS_SUPPORT_GRADE_CASES_H

#include "support/recipe.h"

typedef struct grade_case {
    const char *name;
    lg_format format;
    enum {
        ONE_TABLE,
        TRILINEAR,
        WITH_SHAPER,
        CHAIN,       /* the table, then a 33-node look at 60% */
        MATRIX,      /* no table */
        CONVERTED,   /* the table between two conversions, each of curves, a matrix and curves */
        DAILIES,     /* S-Log3 to ACEScct, a CDL and the table */
        RENDERED,    /* S-Log3 to BT.709, with no table */
        TONE_MAPPED, /* HLG to BT.709, likewise */
        WITHIN_P3,   /* the table within Display P3 */
        WITHIN_HLG,
        WITHIN_PQ
    } look;
    int size;
    bool noise; /* for timing: noise in place of a photograph */
} grade_case;

extern const grade_case grade_cases[];
extern const int grade_case_count;

recipe grade_case_recipe(const grade_case *c, rng *r);

#endif
