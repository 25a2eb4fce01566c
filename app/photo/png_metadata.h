/* Moves metadata between libpng and a `metadata`. Like libpng's own calls, these may jump. */
#ifndef APP_PHOTO_PNG_METADATA_H
#define APP_PHOTO_PNG_METADATA_H

#include <png.h>

#include "photo/still.h"

/* The first before any chunk is read, the second after the last. */
void expect_png_metadata(png_structp png);
void take_png_metadata(png_structp png, png_infop info, still *s);

/* Writes everything that comes before the pixels. `scratch` is the caller's to free. */
void write_png_header(png_structp png, png_infop info, const still *s, buffer *scratch);

#endif
