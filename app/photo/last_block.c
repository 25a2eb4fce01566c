#include <math.h>

#include "photo/skim.h"

/* Variances, in codes squared. Rounding alone gives a twelfth. */
#define MOST_MISMATCH 0.35
#define LEAST_DETAIL 1.0

enum {
    SIDE = 8
};

static double basis(int frequency, int position)
{
    return cos((2 * position + 1) * frequency * M_PI / (2 * SIDE)) *
           (frequency ? 0.5 : M_SQRT1_2 / 2);
}

/* The inverse DCT at one pixel. The zigzag runs along the diagonals, turning at each end. */
static double pixel_of(const last_block *b, const unsigned quantizers[64], int x, int y)
{
    const int *coefficient = b->coefficients;
    double sum = 0;
    for (int diagonal = 0; diagonal < 2 * SIDE - 1; diagonal++) {
        for (int i = 0; i <= diagonal; i++) {
            const int v = diagonal % 2 ? i : diagonal - i, u = diagonal - v;
            if (u < SIDE && v < SIDE)
                sum +=
                    *coefficient++ * (double)quantizers[SIDE * v + u] * basis(u, x) * basis(v, y);
        }
    }
    return sum;
}

typedef struct moments {
    double sum, squares;
} moments;

static void add(moments *m, double value)
{
    m->sum += value;
    m->squares += value * value;
}

static double variance(moments m, int count)
{
    return (m.squares - m.sum * m.sum / count) / count;
}

bool last_block_is_shown(const last_block *b, const unsigned quantizers[64],
                         const uint8_t shown[64])
{
    moments detail = {0}, mismatch = {0};
    for (int y = 0; y < b->height; y++) {
        for (int x = 0; x < b->width; x++) {
            const double expected = pixel_of(b, quantizers, x, y);
            add(&detail, expected);
            add(&mismatch, shown[SIDE * y + x] - expected);
        }
    }
    const int count = b->width * b->height;
    return count >= SIDE && variance(detail, count) >= LEAST_DETAIL &&
           variance(mismatch, count) <= MOST_MISMATCH;
}
