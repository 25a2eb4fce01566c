/* What one maker's metadata says, in words. makers.c reads it, and camera.c interprets it. */
#ifndef APP_VIDEO_CAMERA_STATEMENT_H
#define APP_VIDEO_CAMERA_STATEMENT_H

#include "video/camera/camera.h"

enum {
    WORD_BYTES = 64
};

/* Each word is empty until something has said it. */
typedef struct camera_statement {
    char make[WORD_BYTES], model[WORD_BYTES], curve[WORD_BYTES], gamut[WORD_BYTES];
} camera_statement;

/* The first to say a word wins. */
void set_word(char word[WORD_BYTES], span text);

/* Sony's NonRealTimeMeta and Panasonic's ClipMain. It takes what comes before any error. */
void read_camera_xml(span xml, camera_statement *s);

void read_every_maker(const camera_evidence *e, camera_statement *s);

/* The value of the file's or the video track's tag, or an empty span. */
span evidence_tag(const camera_evidence *e, const char *key);

#endif
