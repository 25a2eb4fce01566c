/* The Academy's Common LUT Format, version 3, and SMPTE ST 2136-1, which is the same. */
#ifndef LG_CLF_READ_H
#define LG_CLF_READ_H

#include "look/sequence.h"
#include "text/xml.h"

/* Appends the ProcessList `root` as one step. Failures go to the text's error. */
lg_status lg_look_add_clf(lg_look *look, lg_text *text, const lg_element *root, float strength,
                          lg_look_notes *notes);

/* A process node that is being read into a sequence. */
typedef struct lg_clf_node {
    lg_text *text;
    const lg_element *element;
    double in_scale, out_scale; /* the value of white at its bit depths */
    lg_sequence *sequence;
} lg_clf_node;

typedef lg_status lg_clf_reader(const lg_clf_node *node);
lg_clf_reader lg_clf_read_matrix, lg_clf_read_lut1d, lg_clf_read_lut3d;
lg_clf_reader lg_clf_read_range, lg_clf_read_log, lg_clf_read_exponent, lg_clf_read_cdl;

/* Adds a matrix or a formula, or its inverse. */
lg_status lg_clf_add_formula(const lg_clf_node *node, lg_stage stage, bool inverted);

/* Finds an attribute's value among `choices`, which end with NULL. If the attribute is absent,
 * *choice stays as it is, and must not be -1. */
lg_status lg_clf_choose(lg_text *text, const lg_element *element, const char *attribute,
                        const char *const *choices, int *choice);

/* Warns of each attribute that is not among `known`, which is names between spaces. */
void lg_clf_check_attributes(lg_text *text, const lg_element *element, const char *known);

#define lg_clf_fail(node, ...) \
    lg_text_fail(lg_text_at((node)->text, (node)->element), LG_ERROR_DATA, __VA_ARGS__)

#endif
