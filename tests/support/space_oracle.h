/* The named spaces in float64, from their standards and their makers' papers. Shares no code or
 * table with the library. */
#ifndef TESTS_SUPPORT_SPACE_ORACLE_H
#define TESTS_SUPPORT_SPACE_ORACLE_H

#include <stdbool.h>

#include <lutgrade/color.h>

/* c * log10(a * x + b) + d from `cut` up. Below is a line of slope `e`, or if that is 0 a tangent.
 */
typedef struct maker_log {
    double a, b, c, d, cut, e;
} maker_log;

typedef struct oracle_space {
    const char *name;
    lg_color_kind kind;
    enum {
        LINEAR_LIGHT,
        GAMMA, /* of log.a */
        SRGB_CURVE,
        ROMM_CURVE,
        PQ_CURVE,
        HLG_CURVE,
        MAKER_LOG,
        CANON_LOG, /* mirrored about the signal of black */
        APPLE_LOG,
        NIKON_LOG,
        ACESCC_CURVE
    } curve;
    const double *xy; /* red, green, blue and white */
    bool cat02;
    maker_log log;
    double black; /* CANON_LOG */
} oracle_space;

typedef struct oracle_matrix {
    double m[3][3];
} oracle_matrix;

extern const oracle_space oracle_spaces[];
extern const int oracle_space_count;

/* Ends the process if there is none. */
const oracle_space *oracle_space_named(const char *name);

/* Between a signal and linear light, in which SDR white or a white card is 1. */
void oracle_to_light(const oracle_space *space, double rgb[3]);
void oracle_to_signal(const oracle_space *space, double rgb[3]);

/* Between two spaces' light. */
oracle_matrix oracle_matrix_between(const oracle_space *from, const oracle_space *to);

/* Adapts a space's light so that white becomes `white`, given in linear BT.709. */
oracle_matrix oracle_white_shift(const oracle_space *space, const double white[3]);

oracle_matrix oracle_to_xyz(const oracle_space *space);
void oracle_multiply(const oracle_matrix *matrix, double rgb[3]);

#endif
