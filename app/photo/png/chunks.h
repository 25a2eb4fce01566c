/* A PNG's metadata chunks. Like libpng's own calls, these longjmp on an error. */
#ifndef APP_PHOTO_PNG_CHUNKS_H
#define APP_PHOTO_PNG_CHUNKS_H

#include <png.h>

#include "photo/codec/still.h"

/* Call the first before reading any chunk, and the second after the last. */
void expect_png_metadata(png_structp png);
void take_png_metadata(png_structp png, png_infop info, still *s);

/* Writes everything that comes before the pixels. `scratch` is the caller's to free. */
void write_png_header(png_structp png, png_infop info, const still *s, buffer *scratch);

void strip_png_chunks(buffer *native, unsigned what);

#endif
