/* What learning needs beside the operators. Each kernel runs as an lg_op_kernel on either device.
 * Everything is f32, and strides count elements. Valid C11 and CUDA. */
#ifndef LG_KERNELS_LEARN_H
#define LG_KERNELS_LEARN_H

#include "grade.h"
#include "operators.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Most kernels are written once, in kernels/math, as a function of a job that begins with its
 * `rows` and `columns`. These are called for each element... */
#define LG_ELEMENT_KERNELS(X) \
    X(sum)                    \
    X(scale)                  \
    X(neutralize)             \
    X(tone)                   \
    X(untone)                 \
    X(adam)                   \
    X(opacity)                \
    X(downsample)             \
    X(patches)                \
    X(histogram)              \
    X(statistics)             \
    X(survey)                 \
    X(refill)                 \
    X(fill_slot)

/* ...and these for each row, by all the lanes that share the row. */
#define LG_ROW_KERNELS(X) \
    X(normalize)          \
    X(normalize_gradient) \
    X(tone_gradient)      \
    X(log_error)          \
    X(reversal)           \
    X(lines)              \
    X(quantiles)          \
    X(cut)                \
    X(descent)

#define LG_DECLARE_KERNEL(name) LG_OP_KERNEL(name);
LG_ELEMENT_KERNELS(LG_DECLARE_KERNEL)
LG_ROW_KERNELS(LG_DECLARE_KERNEL)

/* What is built into a model, whatever its weights. One of format 1 has neither. */
enum {
    /* A subject on a plain backdrop is not a title, and a flash is not a cut. */
    LG_GUARD_CONTENT = 1,
    /* For a model that mends faults: white stays white, grey stays grey, clipped skin stays warm,
     * and a fade is no fault. */
    LG_GUARD_MENDING = 2
};

/* ---- The network: math/network.h and math/model_tone.h ---- */

typedef struct lg_operand {
    float *data;
    int batch, row, column; /* strides */
} lg_operand;

/* out = a b + bias, for each matrix of a batch. The columns of `out` and `bias` are adjacent. */
typedef struct lg_product_job {
    int batch, rows, columns, depth;
    lg_operand out, a, b;
    lg_operand bias; /* its data may be NULL */
    bool accumulate; /* add to `out`; only then may its batch stride be 0 */
} lg_product_job;

LG_OP_KERNEL(product);

/* out = a + b or a - b, where `b` may be NULL and `out` may be `a`. */
typedef struct lg_sum_job {
    int rows, columns;
    float *out;
    const float *a, *b;
    int out_stride, a_stride, b_stride;
    bool subtract;
} lg_sum_job;

/* Multiplies each column by its factor. */
typedef struct lg_scale_job {
    int rows, columns;
    float *x;
    const float *factors;
} lg_scale_job;

/* Moves the three planes of each row, of `columns` values each, towards their mean. */
typedef struct lg_neutralize_job {
    int rows, columns;
    float *out;
    const float *x;
    const float *greyness; /* [rows]: how far, from 0 to 1 */
    bool accumulate;
} lg_neutralize_job;

/* A layer's two passes. The backward one adds to its gradient. */
typedef struct lg_normalize_job {
    int rows, columns;
    float *out, *dx;
    const float *x, *dout;
} lg_normalize_job, lg_normalize_gradient_job;

enum {
    LG_CHANNEL_CONTROLS = 3 /* the logs of a gain and of a power, and the hardness of a shoulder */
};

/* From here up a value counts as white, clipped but for noise. It is a node of the tone curves. */
#define LG_WHITE (250 / 255.f)

/* A row is one channel of one picture. */
typedef struct lg_tone_job {
    int rows, columns;
    float *out, *dcontrols;
    const float *x, *controls, *dout;
    bool keeps_white; /* if not, there is no shoulder */
} lg_tone_job, lg_tone_gradient_job;

/* The values that a row's curve takes to `columns` even steps from 0 to 1. A curve has
 * LG_TONE_NODES nodes and rises from 0 to 1. */
typedef struct lg_untone_job {
    int rows, columns;
    float *out;
    const float *curves;
} lg_untone_job;

/* Sets each row's loss, and adds its gradient times `weight` to dx unless that is NULL. */
typedef struct lg_loss_job {
    int rows, columns;
    float *loss, *dx;
    const float *x;
    float weight;
    float floor; /* log_error: the mean square below which an error no longer matters */
    int size;    /* reversal: a row is a channel of a table with this many nodes a side */
} lg_log_error_job, lg_reversal_job;

enum {
    LG_MAX_STIFF_SIZE = 65
};

/* Adds to `out` the gradient of half the energy of cubes of `columns` nodes a side, held as lines:
 * bending * (second differences)^2 + stretching * (first differences)^2. A side has from 2 to
 * LG_MAX_STIFF_SIZE nodes. */
typedef struct lg_stiffness_job {
    int rows, columns;
    float *out;
    const float *x;
    float bending, stretching;
} lg_stiffness_job;
LG_OP_KERNEL(stiffness);

/* One step of AdamW, and of a running average of the weights. */
typedef struct lg_adam_job {
    int rows, columns; /* one row */
    float *weights, *average, *mean, *square;
    const float *gradient;
    float rate, decay, epsilon;
    float mean_share, square_share, average_share; /* of the new value in each running mean */
} lg_adam_job;

/* One step of preconditioned conjugate gradients for each row, given image = A direction. */
typedef struct lg_descent_job {
    int rows, columns;
    float *x, *residual, *direction;
    const float *image;
    const float *inverse_diagonal; /* [columns] */
    bool first;                    /* `residual` is b, and `image` is A x */
} lg_descent_job;

/* ---- What a model sees of a picture: math/view.h, features.h, statistics.h and shot.h ---- */

enum {
    LG_VIEW_SIDE = 96, /* a view is planes of R, G and B */
    LG_VIEW_AREA = LG_VIEW_SIDE * LG_VIEW_SIDE,
    LG_SHARP_SIDE = 2 * LG_VIEW_SIDE, /* its samples are as sharp as in a picture of this size */
    LG_TOKENS = LG_CONTEXT_SIDE * LG_CONTEXT_SIDE,
    LG_TOKEN_FEATURES = 16,
    LG_PEAK_FEATURE = 3,         /* the brightness of a patch's highlights */
    LG_FIRST_PLACE_FEATURE = 12, /* across, down, and the distance from the middle */
    LG_PLACE_FEATURES = 3,
    LG_MEASURES = 6, /* of a colour: R, G, B, the least of them, and two chromaticities */
    LG_BINS = 4 * 255 + 1,
    LG_QUANTILES = 16,
    LG_MEDIAN = 6, /* among the quantiles */
    /* After those of the quantiles: 1 for a picture, and 0 for a blank frame or a title. */
    LG_HAS_CONTENT = 2 * LG_MEASURES * LG_QUANTILES,
    LG_IS_GREY,
    /* Then two histograms of chromaticity: of the samples, and of the edges between them. */
    LG_WARMTH_BINS = 13,
    LG_TINT_BINS = 7,
    LG_CHROMA_BINS = LG_WARMTH_BINS * LG_TINT_BINS,
    LG_FIRST_CHROMA_BIN = LG_IS_GREY + 1,
    /* Then for each band of brightness its mean warmth, tint, saturation and detail, and its area.
     */
    LG_BANDS = 10,
    LG_BAND_FEATURES = 5,
    LG_FIRST_BAND = LG_FIRST_CHROMA_BIN + 2 * LG_CHROMA_BINS,
    /* Last, how much of R, G, B and the least of them is over each of three levels near white. */
    LG_CLIP_LEVELS = 3,
    LG_FIRST_CLIPPED = LG_FIRST_BAND + LG_BANDS * LG_BAND_FEATURES,
    LG_STATISTICS = LG_FIRST_CLIPPED + 4 * LG_CLIP_LEVELS
};

/* Downsamples a frame to a view, the small picture that a model reads. If the coding has alpha, the
 * opacity kernel runs first. */
typedef struct lg_downsample_job {
    int rows, columns;
    float *view;
    lg_coding coding;
    lg_frame frame;
    int width, height;
    int *has_alpha; /* starts at 0, and stays so if alpha is 0 all over, as padding may be */
} lg_opacity_job, lg_downsample_job;

/* Must start zeroed. A row or column that is all black, as in a letterbox bar, is not active, and
 * its samples are left out of the histograms. */
typedef struct lg_view_counts {
    int active[2][LG_VIEW_SIDE]; /* rows, then columns */
    int active_count[2];
    int histograms[LG_MEASURES][LG_BINS];
    int over[LG_MEASURES][LG_CLIP_LEVELS];
    /* The survey's sums. The weighted ones are in fixed point, so their order does not matter. */
    int colored, in_subject;
    int chroma[2][LG_CHROMA_BINS + 1]; /* the last is the total */
    int bands[LG_BANDS][LG_BAND_FEATURES];
} lg_view_counts;

/* The kernels that extract features from a view, in the order in which they run. */
typedef struct lg_features_job {
    int rows, columns;
    const float *view;
    float *tokens; /* [LG_TOKENS, LG_TOKEN_FEATURES] */
    lg_view_counts *counts;
    float *quantiles;  /* [LG_MEASURES, LG_QUANTILES] */
    float *statistics; /* [LG_STATISTICS] */
    unsigned guards;
} lg_patches_job, lg_lines_job, lg_histogram_job, lg_quantiles_job, lg_survey_job,
    lg_statistics_job;

enum {
    /* In frames. */
    LG_LONGEST_FLASH = 2,
    LG_LONGEST_STALL = 6, /* of a fade, which is lumpy in 8 bits or with repeated frames */
    LG_CATCH_UP = 12
};

typedef struct lg_shot_state {
    float forgetting; /* the share of the history that this frame replaces; 1 at a cut */
    bool holds;       /* the last frame's prediction stands in for this one's */
    bool begun;
    bool from_blank, is_white; /* of the fade */
    float motion;              /* how much recent frames differed */
    float rise;                /* how much the last one brightened as a whole */
    float faded;               /* how far the fade has gone */
    int flash, stall;          /* frames so far */
    int fade;                  /* likewise, up to 2 */
    int age;                   /* frames since the shot began, up to LG_LONGEST_FLASH */
    int catching_up;           /* frames to go */
} lg_shot_state;

/* All zero before the first frame. */
typedef struct lg_shot {
    float colors[LG_TOKENS * 3],
        levels[LG_QUANTILES]; /* of the last frame but a flash or a stall */
    lg_shot_state state;
} lg_shot;

/* Compares a frame with the one before. */
typedef struct lg_cut_job {
    int rows, columns; /* one row */
    lg_shot *shot;
    const float *tokens, *statistics;
    unsigned guards;
} lg_cut_job;

/* Moves each row of `history` towards that row's element of `x`, by state->forgetting. If the state
 * holds, it sets the element to the row's latest instead. */
typedef struct lg_refill_job {
    int rows, columns;
    float *history, *x;
    const lg_shot_state *state;
} lg_refill_job;

/* Stores a prediction as the device's grading kernels read it. */
typedef struct lg_fill_slot_job {
    int rows, columns; /* one row of the table's nodes */
    lg_model_slot to;
    const float *curves, *table; /* planes of R, G and B */
    const float *context;
    float reach;          /* see lg_model_stage */
    int size;             /* nodes a side of the table */
    const float *untoned; /* [3][size], from lg_untone_job. If it is NULL, skin is not spared */
} lg_fill_slot_job;

#ifdef __cplusplus
}
#endif

#endif
