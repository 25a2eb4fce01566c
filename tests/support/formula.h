/* The steps of <lutgrade/color.h> as plain data, and docs/spaces.md in float64. */
#ifndef TESTS_SUPPORT_FORMULA_H
#define TESTS_SUPPORT_FORMULA_H

#include "support/space_oracle.h"

typedef struct formula {
    enum {
        NO_FORMULA,
        CONVERSION,
        CDL,
        EXPOSURE,
        WHITE_BALANCE,
        CONTRAST,
        SATURATION
    } kind;
    const oracle_space *from, *to; /* a correction works in `from` */
    float peak_nits;               /* of `from`; 0 for 1,000 */
    float amounts[2];
    lg_cdl cdl;
    bool clamp;
    /* Worked out once, since the oracle goes a pixel at a time. */
    oracle_matrix forth, back, to_xyz;
} formula;

formula formula_conversion(const char *from, const char *to);
formula formula_correction(int kind, const char *space, float amount, float tint);

/* These two end the process if the library refuses. */
lg_color_space space_named(const char *name, float peak_nits);
void formula_add(lg_look *look, const formula *f, float strength);

void oracle_formula(const formula *f, double rgb[3]);

/* The two halves of lg_look_within, for the conversion from the current space to the expected. */
typedef struct oracle_carry {
    double gain, saturation, low, high;
} oracle_carry;
oracle_carry oracle_enter(const formula *conversion, double rgb[3]);
void oracle_leave(const formula *conversion, oracle_carry carry, double rgb[3]);

#endif
