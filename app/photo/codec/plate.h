/* What the encoders of EXR and DPX share. */
#ifndef APP_PHOTO_CODEC_PLATE_H
#define APP_PHOTO_CODEC_PLATE_H

#include "photo/codec/still.h"

/* Neither has a place for a photo's metadata. Where the source's header is not kept, this notes
 * what is lost, and turns the pixels upright. */
bool still_prepare_plate(still *s, lg_error *error);

#endif
