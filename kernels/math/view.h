/* From a frame to what a model reads: a token for each patch, and statistics of the whole. */
#ifndef LG_MATH_VIEW_H
#define LG_MATH_VIEW_H

#include <math.h>
#include <string.h>

#include "learn.h"
#include "math/lanes.h"

LG_INLINE float lg_frame_sample(const lg_glance_job *job, int channel, int x, int y)
{
    const lg_coding *coding = &job->coding;
    const int index = coding->plane_of[channel];
    const lg_plane *plane = &coding->planes[index];
    const int slot = (x >> plane->shift_x) * plane->slots + coding->slot_of[channel];
    const uint8_t *at = job->frame.planes[index] +
                        (y >> plane->shift_y) * job->frame.strides[index] +
                        slot * LG_STORAGE_BYTES(coding->storage);
    if (coding->storage == LG_STORAGE_U8)
        return lg_dequantize(&coding->levels[channel], *at);
    if (coding->storage == LG_STORAGE_F32) {
        float value;
        memcpy(&value, at, sizeof value);
        return value;
    }
    uint16_t word;
    memcpy(&word, at, sizeof word);
    return coding->storage == LG_STORAGE_F16 ? lg_half_to_float(word)
                                             : lg_dequantize(&coding->levels[channel], word);
}

LG_INLINE lg_rgb lg_frame_colour(const lg_glance_job *job, int x, int y)
{
    lg_rgb v = {lg_frame_sample(job, 0, x, y), lg_frame_sample(job, 1, x, y),
                lg_frame_sample(job, 2, x, y)};
    if (job->coding.ycbcr)
        v = lg_add_luma(lg_chroma_share(&job->coding.matrix, v.g, v.b), v.r);
    if (job->coding.premultiplied)
        v = lg_rgb_scale(v, 1 / lg_coverage(lg_frame_sample(job, LG_ALPHA, x, y)));
    return v;
}

/* Tap `tap` of `taps` across one pixel of the picture as it would be at LG_SHARP_SIDE. */
LG_INLINE int lg_tap_position(int sample, int tap, int taps, int length)
{
    return ((2 * sample + 1) * 2 * taps + 2 * tap + 1) * length / (2 * taps * LG_SHARP_SIDE);
}

/* A few taps keep the grain of a large picture from passing for its highlights. */
LG_INLINE void lg_glance_at(const lg_glance_job *job, int row, int column)
{
    const int shorter = job->width < job->height ? job->width : job->height;
    const int taps = shorter < 2 * LG_SHARP_SIDE ? 1 : shorter < 3 * LG_SHARP_SIDE ? 2 : 3;
    lg_rgb sum = {0, 0, 0};
    for (int down = 0; down < taps; down++) {
        const int y = lg_tap_position(row, down, taps, job->height);
        for (int across = 0; across < taps; across++) {
            const int x = lg_tap_position(column, across, taps, job->width);
            sum = lg_rgb_add_scaled(sum, lg_frame_colour(job, x, y), 1 / (float)(taps * taps));
        }
    }
    float *to = job->view + row * LG_VIEW_SIDE + column;
    to[0] = sum.r;
    to[LG_VIEW_AREA] = sum.g;
    to[2 * LG_VIEW_AREA] = sum.b;
}

/* On this scale exposure is a shift, and ordinary pictures lie about 0. */
LG_INLINE float lg_log_level(float x)
{
    return logf(x + 0.03f) + 0.8f;
}

/* Brightness and two colour differences, which are magnified because casts are slight. */
LG_INLINE void lg_put_opponents(float *to, const float *rgb)
{
    const float r = lg_log_level(rgb[0]), g = lg_log_level(rgb[1]), b = lg_log_level(rgb[2]);
    to[0] = g;
    to[1] = 4 * (r - g);
    to[2] = 4 * (b - g);
}

LG_INLINE void lg_patches_at(const lg_patches_job *job, int row, int column)
{
    const int side = LG_VIEW_SIDE / LG_CONTEXT_SIDE;
    const float share = 1 / (float)(side * side);
    const float *corner = job->view + (row * LG_VIEW_SIDE + column) * side;
    float mean[3] = {0, 0, 0}, square[3] = {0, 0, 0}, most[3] = {0, 0, 0}, least[3] = {1, 1, 1};
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            LG_UNROLL
            for (int c = 0; c < 3; c++) {
                const float v = lg_saturate(corner[c * LG_VIEW_AREA + y * LG_VIEW_SIDE + x]);
                mean[c] += share * v;
                square[c] += share * v * v;
                most[c] = lg_max(most[c], v);
                least[c] = lg_min(least[c], v);
            }
        }
    }
    float spread[3];
    for (int c = 0; c < 3; c++)
        spread[c] = sqrtf(square[c] - mean[c] * mean[c] + 1e-4f);

    float *token = job->tokens + (row * LG_CONTEXT_SIDE + column) * LG_TOKEN_FEATURES;
    lg_put_opponents(token, mean);
    lg_put_opponents(token + 3, most);
    lg_put_opponents(token + 6, least);
    lg_put_opponents(token + 9, spread);
    token[9] += 1.5f;
    token[12] = (float)(2 * column + 1) / LG_CONTEXT_SIDE - 1;
    token[13] = (float)(2 * row + 1) / LG_CONTEXT_SIDE - 1;
    token[14] = token[12] * token[12] + token[13] * token[13] - 0.67f;
    token[15] = lg_max(10 * lg_max(lg_max(mean[0], mean[1]), mean[2]) - 8, 0);
}

LG_INLINE void lg_histogram_at(const lg_histogram_job *job, int row, int column)
{
    const float *at = job->view + row * LG_VIEW_SIDE + column;
    const float r = lg_saturate(at[0]), g = lg_saturate(at[LG_VIEW_AREA]);
    const float b = lg_saturate(at[2 * LG_VIEW_AREA]);
    const float measures[LG_MEASURES] = {r,
                                         g,
                                         b,
                                         lg_min(lg_min(r, g), b),
                                         (r + 0.03f) / (r + g + 0.06f),
                                         (b + 0.03f) / (b + g + 0.06f)};
    LG_UNROLL
    for (int m = 0; m < LG_MEASURES; m++)
        lg_tally(job->histograms + m * LG_BINS + (int)(measures[m] * (LG_BINS - 1) + 0.5f));
}

/* The ranks crowd at the top, where a picture shows what was once white. */
LG_INLINE void lg_quantiles_row(const lg_quantiles_job *job, int row, int lane)
{
    const float above[LG_QUANTILES] = {0.9995f, 0.995f, 0.98f,   0.93f, 0.82f, 0.67f,
                                       0.5f,    0.35f,  0.22f,   0.12f, 0.06f, 0.025f,
                                       0.01f,   0.003f, 0.0008f, 0};
    const int *histogram = job->histograms + row * LG_BINS;
    int bin = 0, seen = histogram[0];
    for (int q = lane; q < LG_QUANTILES; q += LG_ROW_LANES) {
        const int rank = LG_VIEW_AREA - (int)(above[q] * LG_VIEW_AREA);
        while (seen < rank)
            seen += histogram[++bin];
        job->quantiles[row * LG_QUANTILES + q] = (float)bin / (LG_BINS - 1);
    }
}

/* Two for each quantile: where it is, mostly against green's, and how far from the next. */
LG_INLINE void lg_statistics_at(const lg_statistics_job *job, int row, int column)
{
    const float *own = job->quantiles + row * LG_QUANTILES;
    const float value = own[column], next = column + 1 < LG_QUANTILES ? own[column + 1] : 1;
    const float green = lg_log_level(job->quantiles[LG_QUANTILES + column]);
    const float gain = column < LG_QUANTILES / 2 ? 1 : 2.5f; /* shadows vary more */
    float *to = job->statistics + 2 * (row * LG_QUANTILES + column);
    const float usual = lg_min(0.27f * (float)column - 1.8f, 0.5f);
    to[0] = row > 3    ? 10 * (value - 0.5f)
            : row == 1 ? gain * (green - usual)
                       : 3 * gain * (lg_log_level(value) - green);
    to[1] = 0.7f * (logf(next - value + 0.004f) + 3.5f);
}

/* A cut is a change well beyond what the shot's own motion has been making. */
LG_INLINE void lg_cut_row(const lg_cut_job *job, int row, int lane)
{
    (void)row;
    lg_shot *shot = job->shot;
    float change = 0;
    for (int i = lane; i < 3 * LG_TOKENS; i += LG_ROW_LANES) {
        const float now = job->tokens[i / 3 * LG_TOKEN_FEATURES + i % 3];
        change += fabsf(now - shot->colours[i]) * (i % 3 ? 0.25f : 1);
        shot->colours[i] = now;
    }
    change = lg_sum_lanes(change) / LG_TOKENS;
    if (lane == 0) {
        shot->begins = job->first || change > lg_min(0.15f + 2 * shot->motion, 0.8f);
        shot->motion = job->first ? 0.1f : lg_max(change, 0.7f * shot->motion);
    }
}

LG_INLINE void lg_refill_at(const lg_refill_job *job, int row, int column)
{
    if (job->shot->begins)
        job->history[row * job->columns + column] = job->x[row];
}

LG_INLINE void lg_pack_at(const lg_pack_job *job, int row, int i)
{
    (void)row;
    const float *at = job->planes + i;
    const lg_node node = {{at[0], at[job->columns], at[2 * job->columns]}, 0};
    job->nodes[i] = node;
}

#endif
