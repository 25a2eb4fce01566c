/* The styles of the nodes that are formulas. Each list ends with NULL. Each style at an even index
 * is followed by its inverse. */
#ifndef LG_CLF_STYLES_H
#define LG_CLF_STYLES_H

enum {
    LG_CLF_LOG10 = 0,
    LG_CLF_LOG2 = 2,
    LG_CLF_LIN_TO_LOG = 4,
    LG_CLF_CAMERA = 6
};
extern const char *const lg_clf_log_styles[];

/* At twice an lg_exponent_style. */
extern const char *const lg_clf_exponent_styles[];

/* Clamping, then not. */
extern const char *const lg_clf_cdl_styles[];

#endif
