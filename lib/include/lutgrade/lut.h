/* Lookup tables: from files, from memory, or by name. base.h has the rules for every call. */
#ifndef LUTGRADE_LUT_H
#define LUTGRADE_LUT_H

#include <lutgrade/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LG_MAX_1D_SIZE 65536
#define LG_MAX_3D_SIZE 256
#define LG_MAX_LUT_BYTES (1 << 30)
#define LG_MAX_XML_BYTES (512 << 20)
#define LG_SPACE_NAME_BYTES 64

/* An immutable table, with an optional 1D shaper before it. */
typedef struct lg_lut lg_lut;

/* Input is mapped from the domain onto the nodes, clamped, and interpolated. */
typedef struct lg_table {
    size_t struct_size;
    int dimensions;      /* 1: a curve for each channel. 3: a lattice */
    int size[3];         /* nodes along red, green and blue, at least 2; 1D uses only size[0] */
    const float *values; /* a finite RGB triple for each node; red varies fastest, then green */
    float domain_min[3], domain_max[3]; /* a channel with both 0 has the domain 0 to 1 */
    /* 1D only, in place of the domain: each node's input as an RGB triple, never decreasing. */
    const float *positions;
} lg_table;

/* Copies the tables. `shaper` is 1D, or NULL. A size beyond those above is LG_ERROR_LIMIT. */
LG_API lg_status lg_lut_create(const lg_table *shaper, const lg_table *table, lg_lut **lut,
                               lg_error *error);

typedef struct lg_read_options {
    size_t struct_size;
    /* Called, during the read, for each oddity that does not stop it. */
    void (*warn)(void *opaque, const char *message);
    void *opaque;
    int bits; /* the depth of a .3dl, or a .cube of codes: 8 to 16; 0 to go by the file */
} lg_read_options;

/* Reads .cube, .3dl, .csp, .spi1d, .spi3d or .vlt, told apart by content. Fails with LG_ERROR_FILE,
 * LG_ERROR_DATA or LG_ERROR_LIMIT, naming the file and the line. A picture is LG_ERROR_UNAVAILABLE:
 * decode it for lg_lut_read_pixels. */
LG_API lg_status lg_lut_read_file(const char *path, const lg_read_options *options, lg_lut **lut,
                                  lg_error *error);

/* The same for a file's content. `name`, which may be NULL, stands for it in messages. */
LG_API lg_status lg_lut_read_memory(const void *data, size_t size, const char *name,
                                    const lg_read_options *options, lg_lut **lut, lg_error *error);

/* Reads a Hald image or a square of tiles, whichever gives the smoother table, or a strip: N slices
 * of equal blue in a row, each N pixels square. The caller decodes the picture: `rgb` is width *
 * height triples in raster order. A shape that no such picture has is LG_ERROR_DATA. */
LG_API lg_status lg_lut_read_pixels(const float *rgb, int width, int height, const char *name,
                                    lg_lut **lut, lg_error *error);

/* The name of built-in LUT `index`, from 0, and a line on what it does; NULL past the last.
 * The strings are static. */
LG_API const char *lg_lut_builtin_name(int index);
LG_API const char *lg_lut_builtin_summary(int index);

/* Computes the table anew. An unknown name is LG_ERROR_ARGUMENT. */
LG_API lg_status lg_lut_create_builtin(const char *name, lg_lut **lut, lg_error *error);

typedef enum lg_lut_format {
    LG_LUT_TABLE = 0, /* from lg_lut_create, or built in */
    LG_LUT_CUBE = 1,
    LG_LUT_3DL = 2,
    LG_LUT_CSP = 3,
    LG_LUT_SPI1D = 4,
    LG_LUT_SPI3D = 5,
    LG_LUT_HALD = 6,
    LG_LUT_TILES = 7,
    LG_LUT_STRIP = 8,
    LG_LUT_VLT = 9
} lg_lut_format;

/* Features of a file that other programs may misread. */
enum {
    LG_LUT_LOOSE_TEXT = 1,    /* a byte order mark, UTF-16, decimal commas and the like */
    LG_LUT_VIDEO_RANGE = 2,   /* LUT_IN_VIDEO_RANGE or LUT_OUT_VIDEO_RANGE */
    LG_LUT_GUESSED_DEPTH = 4, /* whole numbers whose depth only their values tell */
    LG_LUT_RARE_KEYWORD = 8   /* an INPUT_RANGE keyword, or one that no specification has */
};

typedef struct lg_lut_info {
    size_t struct_size;
    lg_lut_format format;
    unsigned quirks;
    int bits; /* the depth of its values, if they are whole numbers */
    /* The shaper, if there is one, and the table. Domains are as applied, with any video range
     * folded in. 1D sizes are given for all three channels. */
    int shaper_size; /* 0 if there is none */
    int dimensions, size[3];
    int uneven;                         /* the first of the two has positions of its own */
    float domain_min[3], domain_max[3]; /* of the first */
    float value_min[3], value_max[3];   /* of the last */
} lg_lut_info;

/* Fills `info`, whose struct_size the caller has set. */
LG_API lg_status lg_lut_describe(const lg_lut *lut, lg_lut_info *info, lg_error *error);

/* Reads one line of three numbers by the rules for a LUT's rows, which allow a spreadsheet's
 * separators, decimal commas and a comment. *found is 0, and `rgb` unchanged, if the line holds no
 * more than a comment. Anything else is LG_ERROR_DATA. */
LG_API lg_status lg_rgb_parse(const char *line, float rgb[3], int *found, lg_error *error);

typedef enum lg_file_kind {
    LG_FILE_LUT = 1,
    LG_FILE_MATRIX = 2, /* .spimtx */
    LG_FILE_CLF = 3,
    LG_FILE_CDL = 4,
    LG_FILE_MODEL = 5
} lg_file_kind;

/* What a file says of itself, as terminated UTF-8. A field that it does not state is "", and longer
 * text is cut short. */
typedef struct lg_look_notes {
    size_t struct_size;
    char title[256];
    char comments[1024]; /* a line feed between each and the next */
    /* The spaces that it takes and ends in, named as for lg_color_space_from_name. */
    char input_space[LG_SPACE_NAME_BYTES], output_space[LG_SPACE_NAME_BYTES];
    lg_file_kind kind; /* set by readers, and ignored by writers */
} lg_look_notes;

/* Fills `notes`, whose struct_size the caller has set. */
LG_API lg_status lg_lut_get_notes(const lg_lut *lut, lg_look_notes *notes, lg_error *error);

/* Replaces the notes that lg_lut_write will write; NULL removes them. An unknown space is
 * LG_ERROR_ARGUMENT. The tables do not change, so looks and plans that hold them are unaffected. */
LG_API lg_status lg_lut_set_notes(lg_lut *lut, const lg_look_notes *notes, lg_error *error);

/* Takes the next piece of a file. Returns 0, or anything else to stop with LG_ERROR_FILE. */
typedef int lg_write_function(void *opaque, const void *data, size_t size);

/* Writes the plainest form of LG_LUT_CUBE, LG_LUT_3DL or LG_LUT_VLT, the first two with the LUT's
 * notes. The LUT must be one 3D table with equal sides. A .cube may also have evenly spaced curves,
 * alone or as a shaper. The others have 12 bits, are clamped to 0..1, and need the domain 0 to 1.
 * `write` is called only during the call, on the calling thread, and after a failure has had part
 * of the file. */
LG_API lg_status lg_lut_write(const lg_lut *lut, lg_lut_format format, lg_write_function *write,
                              void *opaque, lg_error *error);

/* Drops the caller's reference; looks and plans keep theirs. Accepts NULL. */
LG_API void lg_lut_destroy(lg_lut *lut);

#ifdef __cplusplus
}
#endif

#endif
