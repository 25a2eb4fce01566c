#ifndef APP_PHOTO_CODEC_STRIP_H
#define APP_PHOTO_CODEC_STRIP_H

#include "photo/codec/still.h"
#include "run/strip.h"

/* Removes a set of STRIP_ bits from the metadata. Attachments that stay are not looked into. */
void still_strip(still *s, unsigned what);

/* Leaves the one picture, with no map, further picture or clip. */
void still_drop_attachments(still *s);

#endif
