/* What a table costs depends on the picture: neighbouring pixels of a photo share table nodes. */
#include "bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/random.h"

typedef struct photo {
    int width, height;
    unsigned char *rgb;
} photo;

static long read_field(FILE *file)
{
    char word[16];
    return fscanf(file, "%15s", word) == 1 ? strtol(word, NULL, 10) : 0;
}

static photo read_ppm(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (file && fgetc(file) == 'P' && fgetc(file) == '6') {
        const long width = read_field(file), height = read_field(file), top = read_field(file);
        if (width > 1 && width < 32768 && height > 1 && height < 32768 && top == 255) {
            const photo p = {(int)width, (int)height, must_alloc(width * height, 3)};
            if (fgetc(file) != EOF && fread(p.rgb, 3 * width, height, file) == (size_t)height) {
                fclose(file);
                return p;
            }
        }
    }
    fprintf(stderr, "%s is not an 8-bit binary PPM; make one with ffmpeg -i photo.jpg photo.ppm\n",
            path);
    exit(2);
}

/* Patches of muted colour, which the enlargement turns into gradients. */
static photo generate_scene(rng *r)
{
    const photo p = {96, 54, must_alloc(96 * 54, 3)};
    for (int i = 0; i < p.width * p.height; i++) {
        const int grey = rng_int(r, 40, 215);
        for (int c = 0; c < 3; c++)
            p.rgb[3 * i + c] = (unsigned char)(grey + rng_int(r, -40, 40));
    }
    return p;
}

/* Bilinear, at u and v in [0, 1). */
static double sample_photo(const photo *p, double u, double v, int channel)
{
    const double x = u * (p->width - 1), y = v * (p->height - 1);
    const double right = x - floor(x), down = y - floor(y);
    const unsigned char *top = p->rgb + 3 * ((size_t)y * p->width + (size_t)x) + channel;
    const unsigned char *bottom = top + 3 * p->width;
    return ((1 - down) * (top[0] + right * (top[3] - top[0])) +
            down * (bottom[0] + right * (bottom[3] - bottom[0]))) /
           255;
}

float *bench_picture(const bench *b, int width, int height, bool noise)
{
    const size_t count = (size_t)width * height;
    float *planes = must_alloc(3 * count, sizeof *planes);
    rng r = rng_start(0);
    const photo p = b->photo ? read_ppm(b->photo) : generate_scene(&r);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            for (int c = 0; c < 3; c++) {
                const double value =
                    noise ? rng_uniform(&r, 0, 1)
                          : sample_photo(&p, (double)x / width, (double)y / height, c) +
                                rng_uniform(&r, -2, 2) / 255;
                planes[c * count + (size_t)y * width + x] = (float)fmin(fmax(value, 0), 1);
            }
        }
    }
    free(p.rgb);
    return planes;
}
