#ifndef APP_PHOTO_CODEC_STRIP_H
#define APP_PHOTO_CODEC_STRIP_H

#include "photo/codec/still.h"
#include "run/strip.h"

/* Removes a set of STRIP_ bits from the metadata. Attachments that stay are not looked into. */
void still_strip(still *s, unsigned what);

#endif
