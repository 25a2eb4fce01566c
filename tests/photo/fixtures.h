/* Photos made and read back without the command's own codecs. */
#ifndef TESTS_PHOTO_FIXTURES_H
#define TESTS_PHOTO_FIXTURES_H

#include "base/bytes.h"
#include "support/random.h"
#include "support/shell.h"

#undef fail /* Check's, which clashes with the command's */

void add_jpeg_tests(Suite *suite);
void add_format_tests(Suite *suite);
void add_metadata_tests(Suite *suite);
void add_exif_tests(Suite *suite);
void add_gain_map_tests(Suite *suite);
void add_strip_tests(Suite *suite);
void add_phone_tests(Suite *suite);
void add_live_photo_tests(Suite *suite);
void add_space_tests(Suite *suite);
void add_folder_tests(Suite *suite);
void add_disk_tests(Suite *suite);
void add_embedded_tests(Suite *suite);
void add_limit_tests(Suite *suite);
void add_parser_tests(Suite *suite);

/* add_shell_case, with tint.cube, grey.cube and same.cube in the working folder. */
TCase *add_photo_case(Suite *suite, const char *name);
#define TINT " --lut tint.cube "

/* What tint.cube does. It is affine, so the table is exact. */
void tint(const double in[3], double out[3]);

/* A smooth picture, from 0.15 to 0.85. */
double scene(int x, int y, int channel);

/* Both the memory and `file` last until the end of the test. */
span read_whole(const char *path);
span keep(buffer file);
void write_whole(const char *path, span bytes);
bool holds(span bytes, span part);

typedef struct jpeg_recipe {
    int width, height;
    int space;        /* a J_COLOR_SPACE; 0 for Y'CbCr */
    int across, down; /* of Y'; 0 for 1 */
    int quality;      /* 0 for 97 */
    int restart_interval;
    int grain; /* the most that noise adds to a code */
    bool progressive, arithmetic, optimized;
    bool separate_scans;
    span segments; /* whole, to follow the start of the file */
} jpeg_recipe;

span make_jpeg(jpeg_recipe r);
void add_segment(buffer *segments, int marker, span signature, span body);

/* Writes in.jpg, of 48x32. It takes over `segments`. */
void write_with(buffer segments, span appended);

/* Of XMP. */
#define PACKET(attributes, elements)                                                              \
    LITERAL(                                                                                      \
        "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF xmlns:rdf='r'><rdf:Description " attributes \
        ">" elements "</rdf:Description></rdf:RDF></x:xmpmeta>")

/* Of a PNG. */
span make_chunk(span type_and_data);

typedef struct jpeg_facts {
    jpeg_recipe recipe;
    unsigned tables[2][64];
    span rgb;
} jpeg_facts;

jpeg_facts read_jpeg(span file);

/* The root mean square distance from the tinted scene, in codes. */
double tint_error(const jpeg_facts *f, bool was_grey);

/* With the make Canon, orientation 6, a maker note whose offsets count from the block's start, and
 * a thumbnail unless that is empty. */
span make_exif(bool big_endian, span thumbnail);

/* `file` up to `at`, and then on from `resume`: a gap, or a repeat. */
span with_splice(span file, size_t at, size_t resume);

/* The bytes of an lcms2 profile, which is closed. */
span save_profile(void *profile);

/* An ICC profile with a gamma of 2.2: grey, or RGB with the primaries of Display P3. */
span make_icc(bool grey);

#endif
