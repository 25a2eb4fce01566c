/* Learned looks: one LUT fitted to examples, and models that predict a LUT for each picture.
 * docs/learning.md explains both. base.h has the rules for every call. Here, too:
 *  - A handle that a call makes is the caller's, to be given to its destroy call.
 *  - Models, examples and thumbnails are immutable, so threads may share them. A predictor or a
 * trainer serves one thread at a time, which on CUDA has the context current in which it was made.
 *  - Any call may fail with LG_ERROR_ARGUMENT for a NULL or an option out of range, any that makes
 *    something with LG_ERROR_MEMORY, and any on CUDA with LG_ERROR_DEVICE. A device or CPU level
 *    that is not there is LG_ERROR_UNAVAILABLE.
 *
 *     lg_model_create_builtin("auto", &model, &error);
 *     lg_look_add_model(look, model, 1.0f, &error);
 *     lg_plan_create(look, &format, &format, NULL, &plan, &error);
 *     lg_predictor_create(plan, &predictor, &error);
 *     lg_apply_options how = {sizeof how, .predictor = predictor};
 *
 *     while (read_frame(&frame)) {
 *         lg_predictor_update(predictor, &frame, NULL, &error);
 *         lg_plan_apply(plan, &frame, &frame, &how, &error);
 *     }
 */
#ifndef LUTGRADE_LEARN_H
#define LUTGRADE_LEARN_H

#include <stdint.h>

#include <lutgrade/color.h>
#include <lutgrade/lutgrade.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LG_MODEL_FORMAT_VERSION 2
#define LG_MAX_MODEL_BYTES (16 << 20)
#define LG_MAX_EXAMPLES 10000
#define LG_MAX_EXAMPLE_SIDE 1024
#define LG_MAX_FIT_SIZE 65
#define LG_MAX_MATCH_PICTURES 1000

/* ---- Models ---- */

/* Weights in host memory. References are counted, and may be dropped on any thread. */
typedef struct lg_model lg_model;

/* Reads a safetensors file. One that cannot be read is LG_ERROR_FILE, one beyond LG_MAX_MODEL_BYTES
 * is LG_ERROR_LIMIT, and one that is damaged, foreign or of a newer format is LG_ERROR_DATA. */
LG_API lg_status lg_model_read_file(const char *path, lg_model **model, lg_error *error);

/* The same for a file's content, which is copied. `name` stands for it in messages, or is NULL. */
LG_API lg_status lg_model_read_memory(const void *data, size_t size, const char *name,
                                      lg_model **model, lg_error *error);

/* The name of built-in model `index`, from 0, or NULL past the last. The string is static. */
LG_API const char *lg_model_builtin_name(int index);

/* Each call makes a new copy. An unknown name is LG_ERROR_ARGUMENT. */
LG_API lg_status lg_model_create_builtin(const char *name, lg_model **model, lg_error *error);

/* States the colour spaces that the model takes and ends in, for its file. Each is a name as
 * lg_color_space_from_name takes, or NULL or "" for none. What it predicts does not change, nor
 * does its format version, and a failure changes nothing. */
LG_API lg_status lg_model_set_spaces(lg_model *model, const char *input, const char *output,
                                     lg_error *error);

/* Returns the size of the model's file, and writes it to `data` if `capacity` is enough. Otherwise
 * it writes nothing, so ask first with NULL and 0. A NULL model gives 0. */
LG_API size_t lg_model_write_memory(const lg_model *model, void *data, size_t capacity);

/* Drops the caller's reference; looks and plans keep theirs. Accepts NULL. */
LG_API void lg_model_destroy(lg_model *model);

typedef struct lg_model_info {
    size_t struct_size;
    int parameters;
    int has_base;       /* nonzero if it refines a look, which it holds */
    int frames;         /* how many a prediction is smoothed over */
    int steps;          /* of training */
    int examples;       /* in its latest training */
    int format_version; /* of the file that it was read from, or else the latest */
    char input_space[LG_SPACE_NAME_BYTES], output_space[LG_SPACE_NAME_BYTES]; /* or "" */
} lg_model_info;

/* Fills `info`, whose struct_size the caller sets. */
LG_API lg_status lg_model_describe(const lg_model *model, lg_model_info *info, lg_error *error);

/* ---- Applying ---- */

/* As lg_look_add_lut: the look keeps its own reference, and is unchanged by a failure. The model
 * sees each picture as the steps before it leave it, takes values from 0 to 1, and ignores what
 * alpha hides. It interpolates as it was trained to, whatever the plan's option. At strength 0 it
 * changes nothing, but still needs a predictor and follows the frames. */
LG_API lg_status lg_look_add_model(lg_look *look, const lg_model *model, float strength,
                                   lg_error *error);

/* A predictor holds the state of one plan's models for one stream of frames. The plan must outlive
 * it, and may have many. A plan with no model needs none, but accepts one at no cost. Many threads
 * may give one predictor to lg_plan_apply at once, with any plan that lg_predictor_set_plan would
 * accept, but not during an update or a repeat. */
LG_API lg_status lg_predictor_create(const lg_plan *plan, lg_predictor **predictor,
                                     lg_error *error);

/* Moves a predictor, with all that it remembers, to another plan: after a change of strength, say.
 * Frames in flight may go on with the old plan, which may be destroyed after them. Both need the
 * same device and the same model handles in the same order; otherwise this fails with
 * LG_ERROR_ARGUMENT, and the predictor stays with the old one. Their other steps and strengths, 0
 * included, may differ. */
LG_API lg_status lg_predictor_set_plan(lg_predictor *predictor, const lg_plan *plan,
                                       lg_error *error);

/* Accepts NULL. On CUDA, its work must have finished. */
LG_API void lg_predictor_destroy(lg_predictor *predictor);

typedef struct lg_predict_options {
    size_t struct_size;
    void *stream; /* CUDA: the stream that lg_plan_apply will be given */
    /* For a frame that is graded in parts: a plan with no model that converts the whole frame to
     * what the predictor's plan takes. The frame then has the reader's input format and is on its
     * device, which may be the CPU. */
    const lg_plan *reader;
} lg_predict_options;

/* Reads the next whole frame, in the plan's input format, and predicts its tables. Predictions are
 * smoothed over the earlier frames of the shot; cuts are detected automatically. On CUDA the work
 * is enqueued, and only the first call allocates: the frame and the reader must last until it has
 * run, and the old stream's work must have finished before the stream is changed. A frame or option
 * that is refused leaves the predictor as it was. After any other failure it can only be
 * destroyed. */
LG_API lg_status lg_predictor_update(lg_predictor *predictor, const lg_image *frame,
                                     const lg_predict_options *options, lg_error *error);

/* The same for a redraw: `frame` takes the place of the latest one, and time stands still. If a
 * step before a model has changed since then, the frames of the pre-roll are predicted again, from
 * small copies, so the result is what playing up to here with the new plan would give. With no
 * earlier frame it is an update. */
LG_API lg_status lg_predictor_repeat(lg_predictor *predictor, const lg_image *frame,
                                     const lg_predict_options *options, lg_error *error);

/* Forgets the earlier frames, as for a photo or after a seek. Accepts NULL. */
LG_API void lg_predictor_reset(lg_predictor *predictor);

/* How many earlier frames the look's predictions depend on; 0 for NULL or with no model. For a
 * frame after a seek to equal playback, reset, and update with this many frames before it, or all
 * that there are. Only a fade of over 188 frames reaches further back. */
LG_API int lg_look_preroll(const lg_look *look);

/* Copies what the predictor holds for its latest frame, which must exist. The copy is immutable and
 * needs neither the predictor nor its plan. It serves any plan that lg_predictor_set_plan would
 * accept. On CUDA this waits for the stream of the latest update. */
LG_API lg_status lg_prediction_create(const lg_predictor *predictor, lg_prediction **prediction,
                                      lg_error *error);

/* Accepts NULL. On CUDA it is like lg_plan_destroy. */
LG_API void lg_prediction_destroy(lg_prediction *prediction);

/* Copies a look, with each model replaced by a LUT: what it predicts for `picture`, which is in
 * host memory, less the part that varies across the picture. It runs on the CPU, and fails as
 * lg_plan_create does. The new look needs neither the old one nor the picture. */
LG_API lg_status lg_look_freeze(const lg_look *look, const lg_format *format,
                                const lg_image *picture, lg_look **frozen, lg_error *error);

/* ---- Examples ---- */

/* A small immutable copy of a picture and of its edit. */
typedef struct lg_example lg_example;

typedef struct lg_example_source {
    size_t struct_size;
    const lg_format *before_format, *after_format;
    const lg_image *before, *after; /* in host memory, of any sizes; `after` may be NULL */
    int side; /* the most samples a side to keep, at 6 bytes each. 0 means 192, as training wants */
    const lg_color_space *space; /* of `before`, for a fit's balances. NULL means sRGB */
} lg_example_source;

/* Finds how `after` was cropped, resized, rotated or mirrored, and keeps the part that both show.
 * If they share none, as with another picture, it fails with LG_ERROR_DATA; a size beyond its limit
 * is LG_ERROR_LIMIT. The example needs nothing of the source afterwards. Threads may make examples
 * side by side. */
LG_API lg_status lg_example_create(const lg_example_source *source, lg_example **example,
                                   lg_error *error);

/* Accepts NULL. Destroy the trainers that have it first. */
LG_API void lg_example_destroy(lg_example *example);

/* A small immutable copy of a picture, with what it takes to recognise it in another. */
typedef struct lg_thumbnail lg_thumbnail;

/* `image` is in host memory, and is not needed afterwards. `pixel_aspect` is a pixel's width over
 * its height, which is 1 in photos. A thumbnail takes less than 1 MB. */
LG_API lg_status lg_thumbnail_create(const lg_format *format, const lg_image *image,
                                     float pixel_aspect, lg_thumbnail **thumbnail, lg_error *error);

/* Accepts NULL. */
LG_API void lg_thumbnail_destroy(lg_thumbnail *thumbnail);

/* Whether one is an edit of the other, however it was graded, cropped, resized, rotated or
 * mirrored. `similarity` is 0 if not, and otherwise up to 1, so that the best of a burst can be
 * chosen. */
LG_API lg_status lg_thumbnail_compare(const lg_thumbnail *first, const lg_thumbnail *second,
                                      float *similarity, lg_error *error);

/* Lends the caller's threads. `run` calls work(context, i) for each i below `count`, in any order,
 * and returns when all are done. Results never depend on it; if it is NULL, one thread does all. */
typedef struct lg_parallel {
    void (*run)(void *opaque, void (*work)(void *context, int i), void *context, int count);
    void *opaque;
} lg_parallel;

/* ---- Fitting one LUT ---- */

/* What an example's edit did before the look that all share, in stops of linear light. Each is
 * about 0 in the typical example. */
typedef struct lg_balance {
    float exposure;  /* of green */
    float red, blue; /* besides that */
} lg_balance;

typedef struct lg_fit_options {
    size_t struct_size;
    lg_device device;
    lg_cpu_level cpu_level;
    lg_parallel parallel;
    int size; /* nodes a side, from 2 to LG_MAX_FIT_SIZE. 0 means 33 */
    /* NULL, or room for one for each example. Each may then have its own exposure and white
     * balance, which stay out of the LUT. All are 0 unless cross-validation says that they help. */
    lg_balance *balances;
} lg_fit_options;

/* The scores are for examples, or parts of them, that were held out in turn. */
typedef struct lg_fit_report {
    size_t struct_size;
    float psnr, untouched_psnr; /* in dB: with the LUT, and with none */
    float delta_e, delta_e_95;  /* CIEDE2000, taking values as sRGB: the mean and 95th percentile */
    float coverage;      /* the share of the cube's 16^3 cells that hold an example's colour */
    float smoothing;     /* the weight that was chosen for the bending energy */
    int balanced;        /* nonzero if the examples were given balances */
    float balanced_psnr; /* with the LUT after each example's balance, which `psnr` is without */
} lg_fit_report;

/* Every example needs its edit. Keep similar ones, such as the frames of a shot, next to each
 * other. `report` may be NULL. Too many examples or nodes are LG_ERROR_LIMIT. The examples are only
 * read, and the LUT, which is in host memory, is finished on return. */
LG_API lg_status lg_fit(lg_example *const *examples, int count, const lg_fit_options *options,
                        lg_lut **lut, lg_fit_report *report, lg_error *error);

/* Finds the few examples that were edited quite unlike the rest, such as one in black and white
 * among others in colour. Exposure and white balance alone make no outlier. Sets each of `outliers`
 * to 0 or 1. It runs on the CPU, and fails as lg_fit does. */
LG_API lg_status lg_examples_find_outliers(lg_example *const *examples, int count, int *outliers,
                                           lg_error *error);

/* ---- Matching without pairs ---- */

typedef struct lg_match_options {
    size_t struct_size;
    lg_device device; /* which solves for the table; the search is on the CPU */
    lg_cpu_level cpu_level;
    lg_parallel parallel;
    int size; /* as for a fit */
} lg_match_options;

typedef struct lg_match_report {
    size_t struct_size;
    float trust;  /* from 0 to 1: about the share of a usual mismatch that the LUT should remove */
    int overlaps; /* pairs of a source and a reference that were found to share part of a scene */
    /* With overlaps: the mean CIEDE2000 on parts of them that were held out, and the share of the
     * sources' pixels whose colours they hold. */
    float delta_e, coverage;
    int source_scenes, reference_scenes; /* with none: how many unlike pictures each side has */
} lg_match_report;

/* Finds a LUT that makes the sources look like the references. It is fitted to whatever both sides
 * show. If that is nothing, it comes from their statistics, and moves only as far as those can be
 * told from a difference in content. Its time grows with the product of the
 * counts; about 100 a side are enough. `report` may be NULL. Too many pictures on a side, or too
 * many nodes, are LG_ERROR_LIMIT. */
LG_API lg_status lg_match(lg_thumbnail *const *sources, int source_count,
                          lg_thumbnail *const *references, int reference_count,
                          const lg_match_options *options, lg_lut **lut, lg_match_report *report,
                          lg_error *error);

/* ---- Training a model ---- */

/* Parts of the model that can be disabled, for ablation. */
typedef enum lg_model_part {
    LG_PART_ATTENTION = 1,
    LG_PART_LOCAL = 2, /* the 4D table */
    LG_PART_TAPS = 4   /* a plain mean of 16 frames stands in for them */
} lg_model_part;

typedef struct lg_train_options {
    size_t struct_size;
    lg_device device;
    lg_cpu_level cpu_level;
    lg_parallel parallel;
    uint32_t seed;
    const lg_look *base;   /* LUTs to refine, which the model keeps resampled to 33^3; or NULL */
    const lg_model *start; /* a model to resume from, with its own base; or NULL */
    unsigned without;      /* lg_model_part bits */
} lg_train_options;

/* How the model does on the examples that are held out. PSNRs are means over pictures, in dB. */
typedef struct lg_train_score {
    size_t struct_size;
    int held_out;               /* 0 if there is only one example, which is then scored itself */
    float loss;                 /* lower is better; choose among checkpoints by this */
    float psnr, untouched_psnr; /* with the model, and with neither it nor its base */
    float good_psnr;            /* without edits: of the photos that were given no fault */
    float clip_psnr;            /* on pans, zooms and drifting exposure */
    float flicker;     /* there: the RMS second difference of a point's error over time, of 1 */
    float uneven_psnr; /* without edits: of faulty photos that were unevenly lit as well */
    int scenes;   /* among the held-out examples. If 0, they share one with the rest: the scores
                     flatter */
    int reserved; /* 0 */
} lg_train_score;

typedef struct lg_trainer lg_trainer;

/* If all examples have edits it learns those. If none has, they are taken as good photos, and it
 * learns to undo faults of exposure, balance, contrast and evenness, and never to change white or
 * tint a grey picture. About a tenth is held out, as whole scenes; give the pictures in the order
 * in which they were taken. A mixture is LG_ERROR_ARGUMENT, as is a base that has a model or comes
 * with `start`; too many are LG_ERROR_LIMIT. The examples, but not their array, must outlive the
 * trainer, and so must the threads of `parallel`. `base` and `start` are copied. */
LG_API lg_status lg_trainer_create(lg_example *const *examples, int count,
                                   const lg_train_options *options, lg_trainer **trainer,
                                   lg_error *error);

/* Accepts NULL. Its checkpoints stay valid. */
LG_API void lg_trainer_destroy(lg_trainer *trainer);

/* Learns from one batch. `progress`, from 0 to 1 over the run, lowers the learning rate. On the CPU
 * the same calls give the same bits. On CUDA it uses the default stream, and a failure may show
 * only in a later call. After any failure but LG_ERROR_ARGUMENT the trainer can only be destroyed.
 */
LG_API lg_status lg_trainer_step(lg_trainer *trainer, float progress, lg_error *error);

/* Scores the model as it now is, and copies it for the caller. Either result may be NULL. It waits
 * for the device, fails as lg_trainer_step does, and has no effect on later steps. */
LG_API lg_status lg_trainer_checkpoint(lg_trainer *trainer, lg_model **model, lg_train_score *score,
                                       lg_error *error);

#ifdef __cplusplus
}
#endif

#endif
