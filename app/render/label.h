/* Lines of text to burn into a picture. */
#ifndef APP_RENDER_LABEL_H
#define APP_RENDER_LABEL_H

#include "base/bytes.h"
#include "base/error.h"

/* A byte of ink for each pixel of its box, upright. Both sides are even. Starts as all zeros. */
typedef struct text_label {
    buffer ink;
    int width, height, stride;
} text_label;

/* The fonts, which take a while to load. Serves one thread at a time. */
typedef struct typesetter typesetter;
typesetter *typesetter_open(void);
void typesetter_close(typesetter *t);

typedef struct label_box {
    int widest, height;
    double pixel_aspect;
} label_box;

/* Any bytes are drawn as text, on one line. If that is too wide, its middle is left out. */
bool label_set(text_label *l, typesetter *t, const char *text, label_box box, lg_error *error);

#endif
