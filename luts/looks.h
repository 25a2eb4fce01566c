/* The looks that work by name. Each is a formula, sampled into a table when it is asked for. */
#ifndef LG_LUTS_LOOKS_H
#define LG_LUTS_LOOKS_H

typedef struct lg_formula {
    const char *name;
    int size;                     /* nodes a side */
    void (*apply)(double rgb[3]); /* in place, on 0..1 */
} lg_formula;

/* Ends with a NULL name. */
extern const lg_formula lg_formulas[];

#endif
