/* Learns a small 3D LUT from pairs of colours, with the trilinear operator and its gradient.
 *
 * On CUDA the tensors must be in device memory, and each call takes an lg_op_options before its
 * error. compare and descend then need kernels of their own, or copies. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <lutgrade/ops.h>

enum {
    NODES = 9,
    TABLE_SIZE = NODES * NODES * NODES,
    PIXELS = 4096,
    STEPS = 20
};

static float before[3][PIXELS], after[3][PIXELS]; /* the examples, as planes of R, G and B */
static float graded[3][PIXELS], dgraded[3][PIXELS];
static float table[3][TABLE_SIZE], dtable[3][TABLE_SIZE];

/* A 16 x 16 x 16 grid of colours, and the look to be learnt: warmer and less saturated. */
static void make_examples(void)
{
    static const float gain[3] = {1.05f, 1, 0.9f};
    for (int i = 0; i < PIXELS; i++) {
        for (int c = 0; c < 3; c++)
            before[c][i] = (float)(i >> 4 * c & 15) / 15;
        const float luma = 0.2126f * before[0][i] + 0.7152f * before[1][i] + 0.0722f * before[2][i];
        for (int c = 0; c < 3; c++)
            after[c][i] = gain[c] * (0.7f * before[c][i] + 0.3f * luma * luma);
    }
}

/* Sets dgraded to the gradient of half the squared error, and returns the RMS error. */
static double compare(void)
{
    double sum = 0;
    for (int c = 0; c < 3; c++) {
        for (int i = 0; i < PIXELS; i++) {
            dgraded[c][i] = graded[c][i] - after[c][i];
            sum += dgraded[c][i] * dgraded[c][i];
        }
    }
    return sqrt(sum / (3 * PIXELS));
}

/* The backward call adds to dtable, so this also clears it. */
static void descend(float rate)
{
    for (int c = 0; c < 3; c++) {
        for (int node = 0; node < TABLE_SIZE; node++) {
            table[c][node] -= rate * dtable[c][node];
            dtable[c][node] = 0;
        }
    }
}

int main(void)
{
    const lg_tensor image = LG_TENSOR(before, LG_DTYPE_F32, 1, 3, PIXELS);
    const lg_tensor out = LG_TENSOR(graded, LG_DTYPE_F32, 1, 3, PIXELS);
    const lg_tensor dout = LG_TENSOR(dgraded, LG_DTYPE_F32, 1, 3, PIXELS);
    const lg_tensor lut = LG_TENSOR(table, LG_DTYPE_F32, 3, NODES, NODES, NODES);
    const lg_tensor dlut = LG_TENSOR(dtable, LG_DTYPE_F32, 3, NODES, NODES, NODES);
    const float binsize = 1.0f / (NODES - 1);
    lg_error error;
    double rms = 1;

    make_examples();
    for (int step = 0; step <= STEPS; step++) {
        if (lg_trilinear_forward(&out, &image, &lut, binsize, NULL, &error) != LG_OK)
            goto fail;
        rms = compare();
        if (lg_trilinear_backward(NULL, &dlut, &dout, &image, &lut, binsize, NULL, &error) != LG_OK)
            goto fail;
        descend(0.25f);
        if (step % 4 == 0)
            printf("step %3d: off by %6.2f of 255\n", step, 255 * rms);
    }
    return rms < 0.5 / 255 ? EXIT_SUCCESS : EXIT_FAILURE;

fail:
    fprintf(stderr, "%s\n", error.message);
    return EXIT_FAILURE;
}
