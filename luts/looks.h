/* The looks that work by name. Each is a formula, sampled into a table when it is asked for. */
#ifndef LG_LUTS_LOOKS_H
#define LG_LUTS_LOOKS_H

/* A camera's recording: how its signal stands for light, and its primaries, under D65. */
typedef struct lg_camera {
    double (*to_linear)(double signal); /* 18% grey gives 0.18 */
    const struct lg_gamut *gamut;
} lg_camera;

/* Changes Rec.709 or sRGB values in place. */
typedef void lg_style(double rgb[3]);

typedef struct lg_formula {
    const char *name, *summary;
    int size; /* nodes a side */
    lg_style *style;
    const lg_camera *camera; /* with neither, nothing changes */
} lg_formula;

/* Ends with a NULL name. */
extern const lg_formula lg_formulas[];

/* Fills size^3 triples, red varying fastest. */
void lg_formula_sample(const lg_formula *formula, float *values);

lg_style lg_teal_orange, lg_golden, lg_faded, lg_bleach_bypass, lg_mono;

extern const lg_camera lg_slog3, lg_vlog, lg_clog3, lg_logc3, lg_apple_log, lg_hlg;
void lg_camera_sample(const lg_camera *camera, int size, float *values);

#endif
