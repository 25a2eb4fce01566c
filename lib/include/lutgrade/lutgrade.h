/* Colour grading. A look (steps in order) and two pixel formats compile into a plan, which runs on
 * memory, threads and CUDA streams that the caller owns. base.h has the rules for every call.
 *
 *     lg_format rgba8 = {sizeof rgba8, .layout = LG_LAYOUT_RGBA, .sample = LG_SAMPLE_U8};
 *     lg_image in = lg_image_packed(width, height, source, 4 * width);
 *     lg_image out = lg_image_packed(width, height, pixels, 4 * width);
 *
 *     lg_look_create(&look, &error);
 *     lg_look_add_file(look, "film.cube", 1.0f, &error);
 *     lg_plan_create(look, &rgba8, &rgba8, NULL, &plan, &error);
 *     lg_plan_apply(plan, &in, &out, NULL, &error);
 */
#ifndef LUTGRADE_LUTGRADE_H
#define LUTGRADE_LUTGRADE_H

#include <lutgrade/base.h>
#include <lutgrade/lut.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LG_MAX_STEPS 16
#define LG_MAX_JOINED_STEPS 64
#define LG_MAX_CLF_NODES 256
#define LG_MAX_IMAGE_SIDE 131072

/* ---- Looks ---- */

/* Steps that apply in order, each as y = x + strength * (f(x) - x), where f is a LUT, a matrix
 * or a model. Values pass between them unrounded, and only a step itself clamps them. A look with
 * no steps only converts between formats. */
typedef struct lg_look lg_look;

/* Makes a look with no steps. */
LG_API lg_status lg_look_create(lg_look **look, lg_error *error);

/* Accepts NULL. Plans made from the look stay valid. */
LG_API void lg_look_destroy(lg_look *look);

/* Appends a step with a strength from 0 to 1. The look keeps its own reference to `lut`.
 * However it is added, a step beyond LG_MAX_STEPS is LG_ERROR_LIMIT. */
LG_API lg_status lg_look_add_lut(lg_look *look, const lg_lut *lut, float strength, lg_error *error);

/* Appends a matrix of 3 rows and 4 columns, given row by row: the new red is
 * matrix[0] * R + matrix[1] * G + matrix[2] * B + matrix[3]. Nothing is clamped. The entries are
 * copied, and must be finite. */
LG_API lg_status lg_look_add_matrix(lg_look *look, const float matrix[12], float strength,
                                    lg_error *error);

/* Appends a file as one step, told apart by content: a text LUT, a .spimtx matrix, a CLF, a file
 * with one ASC CDL, which is applied unclamped, or a model. It fails as lg_lut_read_file,
 * lg_cdl_list_read_memory or lg_model_read_file does. A CLF's tables keep the interpolation that
 * it gives them, and it has at most LG_MAX_CLF_NODES nodes. */
LG_API lg_status lg_look_add_file(lg_look *look, const char *path, float strength, lg_error *error);

/* The same with options, whose `warn` hears of oddities, such as a .3dl's doubtful depth. Unless it
 * is NULL, `notes`, whose struct_size the caller has set, takes what the file says of itself. No
 * conversion is added for a space that it states. */
LG_API lg_status lg_look_load_file(lg_look *look, const char *path, const lg_read_options *options,
                                   float strength, lg_look_notes *notes, lg_error *error);

/* The same for a file's content. `name`, which may be NULL, stands for it in messages. */
LG_API lg_status lg_look_add_memory(lg_look *look, const void *data, size_t size, const char *name,
                                    const lg_read_options *options, float strength,
                                    lg_look_notes *notes, lg_error *error);

/* Appends a built-in LUT or model, such as "teal-orange" or "auto". Any other name is
 * LG_ERROR_ARGUMENT. */
LG_API lg_status lg_look_add_builtin(lg_look *look, const char *name, float strength,
                                     lg_error *error);

/* Fills `notes`, whose struct_size the caller has set, for a built-in. The creative looks and
 * "auto" take "srgb", "slog3-to-709" takes "slog3" and ends in "bt709", and "identity" states
 * nothing. */
LG_API lg_status lg_builtin_notes(const char *name, lg_look_notes *notes, lg_error *error);

/* The LUT that step `step` applies, which lasts as long as the look. NULL if there is no such step,
 * or it is of another kind. */
LG_API const lg_lut *lg_look_lut(const lg_look *look, int step);

/* Nonzero if a step is a model, so that the look's plans need a predictor; see learn.h. */
LG_API int lg_look_has_model(const lg_look *look);

/* Steps are counted from 0. A NULL look has none. */
LG_API int lg_look_step_count(const lg_look *look);

LG_API lg_status lg_look_get_strength(const lg_look *look, int step, float *strength,
                                      lg_error *error);

/* This and the other edits affect only the plans that are made afterwards. */
LG_API lg_status lg_look_set_strength(lg_look *look, int step, float strength, lg_error *error);

/* The later steps move up. */
LG_API lg_status lg_look_remove_step(lg_look *look, int step, lg_error *error);

/* Step `from` becomes step `to`, and the others keep their order. To insert a step, append it and
 * move it. */
LG_API lg_status lg_look_move_step(lg_look *look, int from, int to, lg_error *error);

/* Replaces a step by one of `source`, with its strength and interpolation. The two looks, which may
 * be the same, then share its table or model. */
LG_API lg_status lg_look_replace_step(lg_look *look, int step, const lg_look *source,
                                      int source_step, lg_error *error);

typedef enum lg_interpolation {
    LG_INTERPOLATION_TETRAHEDRAL = 0,
    LG_INTERPOLATION_TRILINEAR = 1
} lg_interpolation;

/* Makes the 3D tables of step `step` use this interpolation in plans made from now on, whatever
 * their options say. It has no effect on curves, matrices or models. */
LG_API lg_status lg_look_set_interpolation(lg_look *look, int step, lg_interpolation interpolation,
                                           lg_error *error);

/* Makes a look with the steps of `count` looks, in order, and their strengths and interpolations.
 * It shares their tables and models, and is not affected when those looks change or are destroyed.
 * It may have more than LG_MAX_STEPS steps; more than LG_MAX_JOINED_STEPS is LG_ERROR_LIMIT. */
LG_API lg_status lg_look_join(const lg_look *const *looks, int count, lg_look **joined,
                              lg_error *error);

/* Makes a look that undoes `look`, with a step at full strength for each of its steps, in reverse.
 * Formulas, matrices and monotone curves are undone exactly, and 3D tables and other steps below
 * full strength numerically. Where the look is flat or clipped the inverse gives the nearest
 * colour, and `warn` of the options, which may be NULL, hears how much cannot be undone.
 *
 * A 3D table is taken to be tetrahedral, unless lg_look_set_interpolation or its CLF says
 * otherwise. A model is LG_ERROR_ARGUMENT, and more than LG_MAX_JOINED_STEPS 3D tables
 * LG_ERROR_LIMIT. */
LG_API lg_status lg_look_invert(const lg_look *look, const lg_read_options *options,
                                lg_look **inverse, lg_error *error);

/* Writes a CLF of version 3, with `notes` unless they are NULL. Steps become the nodes that CLF has
 * for them, and other curves become half-domain tables. What else mixes channels, such as a
 * rendering or a CDL below full strength, is sampled into a 3D table of 65 nodes a side.
 * Interpolation and models are as for lg_look_invert, and `write` as for lg_lut_write. */
LG_API lg_status lg_look_write_clf(const lg_look *look, const lg_look_notes *notes,
                                   lg_write_function *write, void *opaque, lg_error *error);

typedef struct lg_bake_options {
    size_t struct_size;
    lg_cpu_level cpu_level;
    lg_interpolation interpolation; /* for steps that have none of their own, and for the result */
    /* Nodes a side, from 2 to LG_MAX_3D_SIZE. 0 means the first of 17 and 33 that is within 3 codes
     * of 255 of the look, or else 65. */
    int size;
    /* Nonzero if the look takes scene-linear light. The domain is then that of ACEScct, up to 222,
     * and a shaper spaces the nodes by its curve. Otherwise the domain is 0 to 1. */
    int linear_input;
} lg_bake_options;

/* Samples a look into one 3D table, for lg_lut_write. It runs on the CPU. A model is
 * LG_ERROR_ARGUMENT: replace it first, with lg_look_freeze. */
LG_API lg_status lg_look_bake(const lg_look *look, const lg_bake_options *options, lg_lut **lut,
                              lg_error *error);

/* Of one channel, in codes of 255. Beyond -1..1 it is relative to the wanted value. */
typedef struct lg_deviation {
    double worst, mean;
} lg_deviation;

/* Measures how far `got` is from `wanted`, on 200,000 colours spread over the domain that the
 * options give a baked table. Neither may have a model. */
LG_API lg_status lg_look_compare(const lg_look *wanted, const lg_look *got,
                                 const lg_bake_options *options, lg_deviation *deviation,
                                 lg_error *error);

/* ---- Formats ---- */

/* Channels are named in the order in which they lie in memory. Use an alpha layout for padding. */
typedef enum lg_layout {
    LG_LAYOUT_RGB = 1, /* one plane */
    LG_LAYOUT_BGR = 2,
    LG_LAYOUT_RGBA = 3,
    LG_LAYOUT_BGRA = 4,
    LG_LAYOUT_ARGB = 5,
    LG_LAYOUT_ABGR = 6,
    LG_LAYOUT_R_G_B = 7, /* an underscore begins a new plane */
    LG_LAYOUT_R_G_B_A = 8,
    LG_LAYOUT_Y_CB_CR = 9,
    LG_LAYOUT_Y_CB_CR_A = 10,
    LG_LAYOUT_Y_CBCR = 11, /* NV12, P010 and their kin */
    LG_LAYOUT_Y_CRCB = 12, /* NV21 */
    LG_LAYOUT_Y_CBCR_A = 13
} lg_layout;

/* In the machine's byte order. Y'CbCr takes the integer types only. */
typedef enum lg_sample {
    LG_SAMPLE_U8 = 1,
    LG_SAMPLE_U16 = 2,
    LG_SAMPLE_F16 = 3,
    LG_SAMPLE_F32 = 4
} lg_sample;

/* Chroma planes of an odd size round up. */
typedef enum lg_chroma {
    LG_CHROMA_444 = 0,
    LG_CHROMA_422 = 1,
    LG_CHROMA_420 = 2
} lg_chroma;

typedef enum lg_matrix {
    LG_MATRIX_NONE = 0, /* for RGB */
    LG_MATRIX_BT601 = 1,
    LG_MATRIX_BT709 = 2,
    LG_MATRIX_BT2020 = 3, /* non-constant luminance */
    LG_MATRIX_SMPTE240M = 4,
    LG_MATRIX_FCC = 5
} lg_matrix;

/* Applies to integer samples. Floats have black at 0 and white at 1, and are read and written
 * unclamped. A step may still clamp them, as a table does to its domain. */
typedef enum lg_range {
    LG_RANGE_USUAL = 0,   /* limited for Y'CbCr, full for RGB */
    LG_RANGE_LIMITED = 1, /* black at 16 and white at 235, of 8 bits */
    LG_RANGE_FULL = 2
} lg_range;

/* How pixels store colour. No transfer function is involved: a LUT takes the values as stored. */
typedef struct lg_format {
    size_t struct_size;
    lg_layout layout;
    lg_sample sample;
    int depth; /* LG_SAMPLE_U16: the bits in use, 8 to 16. 0 means the whole sample */
    int shift; /* LG_SAMPLE_U16: the unused low bits, such as 6 for P010 */
    lg_chroma chroma;
    lg_matrix matrix; /* required for Y'CbCr */
    lg_range range;
    int premultiplied; /* nonzero if colour has been multiplied by alpha */
    int interlaced;    /* nonzero if 4:2:0 chroma rows alternate between two fields */
} lg_format;

/* The matrix of untagged video: BT.709 if wider than 1279 or taller than 576, else BT.601. */
LG_API lg_matrix lg_matrix_for_size(int width, int height);

/* A view of the caller's pixels, in the memory of the plan's device. Strides are in bytes and may
 * be negative. Nothing needs alignment or padding, though CUDA is faster on multiples of 16. */
typedef struct lg_image {
    int width, height;
    void *planes[4];
    ptrdiff_t strides[4];
} lg_image;

/* These take pixels that are const, as an input's may be: only an output is ever written. The first
 * is for a layout of one plane. The second ignores a plane outside 0 to 3. */
LG_API lg_image lg_image_packed(int width, int height, const void *pixels, ptrdiff_t stride);
LG_API void lg_image_set_plane(lg_image *image, int plane, const void *pixels, ptrdiff_t stride);

/* ---- Plans ---- */

typedef struct lg_plan_options {
    size_t struct_size;
    lg_device device;
    lg_cpu_level cpu_level;
    lg_interpolation interpolation; /* for steps that have none of their own */
    int dither;                     /* nonzero for ordered dither on integer output */
    /* On the CPU, a table's first plan also prepares it for every other strength, so that a slider
     * never stalls. Nonzero saves that time and memory. */
    int fixed_strengths;
} lg_plan_options;

/* What a plan does never changes, and threads may share it: its cache of results is thread-safe. It
 * shares the look's tables, and on CUDA also holds a copy of them on the GPU. */
typedef struct lg_plan lg_plan;

/* Alpha passes through. It is opaque where only `out` has it, and dropped where only `in` has.
 * Between premultiplied formats a glow, which is colour with too little alpha or none, is graded
 * too. The plan needs nothing of the look afterwards. A device or CPU level that is not there is
 * LG_ERROR_UNAVAILABLE. On CUDA this waits for its own copy of the tables, and for nothing else. */
LG_API lg_status lg_plan_create(const lg_look *look, const lg_format *in, const lg_format *out,
                                const lg_plan_options *options, lg_plan **plan, lg_error *error);

/* Accepts NULL. On CUDA it waits for nothing: the plan's work must have finished, and its context
 * must be current. */
LG_API void lg_plan_destroy(lg_plan *plan);

/* Unless it lies on the image's border, an edge must not split a chroma sample of either format.
 * A multiple of 4 never splits one. */
typedef struct lg_window {
    int x, y, width, height;
} lg_window;

/* What follows a stream of frames for a plan's models, and their result for one; see learn.h. */
typedef struct lg_predictor lg_predictor;
typedef struct lg_prediction lg_prediction;

typedef struct lg_apply_options {
    size_t struct_size;
    const lg_window *window;       /* the only pixels read and written; NULL for all */
    void *stream;                  /* CUDA: the stream to enqueue on; NULL for the default stream */
    const lg_predictor *predictor; /* needed if the look has a model */
    /* For a model or dither, if the image is only part of the frame: where the whole lies, in the
     * image's coordinates. A band from row 64 has a `y` of -64. */
    const lg_window *frame;
    const lg_prediction *prediction; /* used in place of the predictor */
} lg_apply_options;

/* Grades `in` into `out`, which has the same size. They may be the same image if the formats have
 * the same layout, sample and chroma; otherwise they must not overlap. Allocates nothing. Threads
 * may share a plan and an image if their windows are disjoint.
 *
 * On the CPU the work is done on return. On CUDA it is only enqueued, with the context current in
 * which the plan was made; the plan and the pixels must last until the stream has done it. A call
 * that is refused, as with LG_ERROR_LIMIT beyond LG_MAX_IMAGE_SIDE, has written nothing. */
LG_API lg_status lg_plan_apply(const lg_plan *plan, const lg_image *in, const lg_image *out,
                               const lg_apply_options *options, lg_error *error);

#ifdef __cplusplus
}
#endif

#endif
