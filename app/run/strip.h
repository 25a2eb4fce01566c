/* What is to be left out of an output. Colour tags, the profile and the orientation always stay. */
#ifndef APP_RUN_STRIP_H
#define APP_RUN_STRIP_H

/* Bits of a set. */
enum {
    STRIP_LOCATION = 1 << 0, /* whatever states a place, or may */
    STRIP_GAIN_MAP = 1 << 1,
    STRIP_OTHER = 1 << 2, /* all other metadata, and whatever else comes with the picture */
    STRIP_ALL = STRIP_LOCATION | STRIP_GAIN_MAP | STRIP_OTHER
};

#endif
