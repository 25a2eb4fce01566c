/* The examples that have been read, and which of them belong together. */
#ifndef APP_LEARN_CANDIDATES_H
#define APP_LEARN_CANDIDATES_H

#include <lutgrade/learn.h>

#include "color/space.h"

typedef struct candidate {
    char *name;            /* of the picture or the frame, for messages */
    const char *file;      /* that it is from */
    lg_example *example;   /* NULL if it is left out */
    char *reason;          /* for that */
    color_space spaces[2]; /* of the original and of the edit, as the example has them */
    bool edit_is_guessed;  /* to be in the space that --in-space names for all inputs */
} candidate;

typedef struct candidate_list {
    int count;
    candidate *items;
} candidate_list;

/* Frees all but the array. */
void candidates_clear(const candidate_list *list);

/* If at least two thirds have one space on this side, leaves out the rest. False if none has. */
bool candidates_share_space(const candidate_list *list, int side);

/* That space, with the surest origin that any has. It is not set if no example has this side. */
color_space candidates_space(const candidate_list *list, int side);

/* Whether any example that is kept has `edit_is_guessed`. */
bool candidates_guess_an_edit(const candidate_list *list);

/* Leaves out the edits that are quite unlike the others. */
bool candidates_drop_outliers(const candidate_list *list, lg_error *error);

#endif
