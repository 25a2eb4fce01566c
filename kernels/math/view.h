/* From a frame to what a model reads: a token for each patch, and statistics of the whole. */
#ifndef LG_MATH_VIEW_H
#define LG_MATH_VIEW_H

#include <math.h>
#include <string.h>

#include "learn.h"
#include "math/lanes.h"

LG_INLINE float lg_frame_sample(const lg_downsample_job *job, int channel, int x, int y)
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

LG_INLINE lg_rgb lg_frame_color(const lg_downsample_job *job, int x, int y, float alpha)
{
    lg_rgb v = {lg_frame_sample(job, 0, x, y), lg_frame_sample(job, 1, x, y),
                lg_frame_sample(job, 2, x, y)};
    if (job->coding.ycbcr)
        v = lg_add_luma(lg_chroma_share(&job->coding.matrix, v.g, v.b), v.r);
    return job->coding.premultiplied ? lg_rgb_scale(v, 1 / alpha) : v;
}

/* The frame position of one of `taps` taps, which span one pixel at a size of LG_SHARP_SIDE. */
LG_INLINE int lg_tap_position(int sample, int tap, int taps, int length)
{
    return ((2 * sample + 1) * 2 * taps + 2 * tap + 1) * length / (2 * taps * LG_SHARP_SIDE);
}

/* A large picture averages a few taps, so that its grain is not mistaken for highlights. */
LG_INLINE int lg_taps_a_side(const lg_downsample_job *job)
{
    const int shorter = job->width < job->height ? job->width : job->height;
    return shorter < 2 * LG_SHARP_SIDE ? 1 : shorter < 3 * LG_SHARP_SIDE ? 2 : 3;
}

/* That of a sample's middle tap. */
LG_INLINE float lg_sample_alpha(const lg_downsample_job *job, int row, int column)
{
    const int taps = lg_taps_a_side(job);
    return lg_frame_sample(job, LG_ALPHA, lg_tap_position(column, taps / 2, taps, job->width),
                           lg_tap_position(row, taps / 2, taps, job->height));
}

LG_INLINE void lg_opacity_at(const lg_opacity_job *job, int row, int column)
{
    if (!*job->has_alpha && lg_sample_alpha(job, row, column) > 0)
        *job->has_alpha = 1;
}

#define LG_VISIBLE_ALPHA (1 / 16.f)

/* Moves a sample that is not visible to one that is, or else to the most opaque that was tried. All
 * samples try the same shifts, so copies of a cut-out fill the view around it, and the view has the
 * statistics of the cut-out alone. */
LG_INLINE void lg_find_visible(const lg_downsample_job *job, int *row, int *column)
{
    const int tries = 64, across = 73, down = 55; /* shifts that spread evenly over the view */
    float most = 0;
    for (int i = 0, x = *column, y = *row; i < tries && most < LG_VISIBLE_ALPHA; i++) {
        const float alpha = lg_sample_alpha(job, y, x);
        if (alpha > most) {
            most = alpha;
            *row = y;
            *column = x;
        }
        x = (x + across) % LG_VIEW_SIDE;
        y = (y + down) % LG_VIEW_SIDE;
    }
}

/* Taps are weighted by alpha, and with none a sample is black. */
LG_INLINE void lg_downsample_at(const lg_downsample_job *job, int row, int column)
{
    const int taps = lg_taps_a_side(job);
    const bool has_alpha = job->coding.alpha && *job->has_alpha;
    const float count = (float)(taps * taps);
    float *to = job->view + row * LG_VIEW_SIDE + column;
    if (has_alpha)
        lg_find_visible(job, &row, &column);
    lg_rgb sum = {0, 0, 0};
    float weight = 0;
    for (int down = 0; down < taps; down++) {
        const int y = lg_tap_position(row, down, taps, job->height);
        for (int across = 0; across < taps; across++) {
            const int x = lg_tap_position(column, across, taps, job->width);
            const float alpha = has_alpha ? lg_frame_sample(job, LG_ALPHA, x, y) : 1;
            if (alpha > 0) {
                sum = lg_rgb_add_scaled(sum, lg_frame_color(job, x, y, alpha), alpha / count);
                weight += alpha;
            }
        }
    }
    sum = lg_rgb_scale(sum, count / lg_coverage(weight));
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
    lg_put_opponents(token + LG_PEAK_FEATURE, most);
    lg_put_opponents(token + 6, least);
    lg_put_opponents(token + 9, spread);
    token[9] += 1.5f;
    float *place = token + LG_FIRST_PLACE_FEATURE;
    place[0] = (float)(2 * column + 1) / LG_CONTEXT_SIDE - 1;
    place[1] = (float)(2 * row + 1) / LG_CONTEXT_SIDE - 1;
    place[2] = place[0] * place[0] + place[1] * place[1] - 0.67f;
    token[15] = lg_max(10 * lg_max(lg_max(mean[0], mean[1]), mean[2]) - 8, 0);
}

enum {
    LG_NOISE_BINS = 10 /* 2.5 of 255: the compression noise on a flat colour */
};

LG_INLINE void lg_lines_at(const lg_lines_job *job, int axis, int line)
{
    const float noise = (float)LG_NOISE_BINS / (LG_BINS - 1);
    const int along = axis ? LG_VIEW_SIDE : 1;
    const float *at = job->view + line * (axis ? 1 : LG_VIEW_SIDE);
    for (int i = 0; i < LG_VIEW_SIDE; i++, at += along) {
        if (at[0] > noise || at[LG_VIEW_AREA] > noise || at[2 * LG_VIEW_AREA] > noise) {
            job->counts->active[axis][line] = 1;
            lg_atomic_increment(&job->counts->active_count[axis]);
            return;
        }
    }
}

LG_INLINE int lg_active_samples(const lg_view_counts *counts)
{
    return counts->active_count[0] * counts->active_count[1];
}

LG_INLINE void lg_histogram_at(const lg_histogram_job *job, int row, int column)
{
    if (!job->counts->active[0][row] || !job->counts->active[1][column])
        return;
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
        lg_atomic_increment(job->counts->histograms[m] + (int)(measures[m] * (LG_BINS - 1) + 0.5f));
}

/* The quantiles are densest in the highlights, which say most about exposure and white balance. */
LG_INLINE void lg_quantiles_row(const lg_quantiles_job *job, int row, int lane)
{
    const float above[LG_QUANTILES] = {0.9995f, 0.995f, 0.98f,   0.93f, 0.82f, 0.67f,
                                       0.5f,    0.35f,  0.22f,   0.12f, 0.06f, 0.025f,
                                       0.01f,   0.003f, 0.0008f, 0};
    const int *histogram = job->counts->histograms[row];
    const int samples = lg_active_samples(job->counts);
    int bin = 0, seen = histogram[0];
    for (int q = lane; q < LG_QUANTILES; q += LG_ROW_LANES) {
        const int rank = samples - (int)(above[q] * (float)samples);
        while (seen < rank)
            seen += histogram[++bin];
        job->quantiles[row * LG_QUANTILES + q] = (float)bin / (LG_BINS - 1);
    }
}

/* Two features for each quantile: its level, mostly relative to green's, and the gap to the
 * next. */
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

LG_INLINE float lg_samples_near(const int *histogram, int middle)
{
    int count = 0;
    for (int bin = middle - LG_NOISE_BINS; bin <= middle + LG_NOISE_BINS; bin++)
        count += bin >= 0 && bin < LG_BINS ? histogram[bin] : 0;
    return (float)count;
}

/* Falls from 1 to 0 as the share of one plain colour goes from 80% to 90%: of black in the whole
 * view, or of any colour between the bars. */
LG_INLINE void lg_content_at(const lg_content_job *job, int row, int column)
{
    (void)row;
    (void)column;
    const float samples = (float)lg_active_samples(job->counts);
    float black = samples, plain = samples;
    for (int c = 0; c < 3; c++) {
        const int *histogram = job->counts->histograms[c];
        const float median = job->quantiles[c * LG_QUANTILES + LG_MEDIAN];
        black = lg_min(black, lg_samples_near(histogram, 0));
        plain = lg_min(plain, lg_samples_near(histogram, (int)(median * (LG_BINS - 1) + 0.5f)));
    }
    const float share = lg_max(1 - (samples - black) / LG_VIEW_AREA, plain / lg_max(samples, 1));
    job->statistics[LG_HAS_CONTENT] = lg_saturate(9 - 10 * share);
}

/* A cut is a change much larger than the shot's recent motion. A blank frame also counts as one, so
 * that the shot which faded into it is forgotten. While the whole picture keeps brightening, as in
 * a fade-in, the history is gradually replaced, since its gain would overshoot. */
LG_INLINE void lg_cut_row(const lg_cut_job *job, int row, int lane)
{
    (void)row;
    lg_shot *shot = job->shot;
    float change = 0, rise = 0;
    for (int i = lane; i < 3 * LG_TOKENS; i += LG_ROW_LANES) {
        const float now = job->tokens[i / 3 * LG_TOKEN_FEATURES + i % 3];
        const float step = now - shot->colors[i];
        change += fabsf(step) * (i % 3 ? 0.25f : 1);
        rise += i % 3 ? 0 : lg_min(step, 2 * step); /* in motion, the falls outweigh the rises */
        shot->colors[i] = now;
    }
    change = lg_sum_lanes(change) / LG_TOKENS;
    rise = lg_sum_lanes(rise) / LG_TOKENS;
    if (lane == 0) {
        const bool begins = job->first || job->statistics[LG_HAS_CONTENT] == 0 ||
                            change > lg_min(0.15f + 2 * shot->motion, 0.8f);
        shot->forgetting = begins ? 1 : lg_saturate(25 * lg_min(rise, shot->rise) - 0.05f);
        shot->rise = job->first ? 0 : rise;
        shot->motion = job->first ? 0.1f : lg_max(change, 0.7f * shot->motion);
    }
}

LG_INLINE void lg_refill_at(const lg_refill_job *job, int row, int column)
{
    const float share = job->shot->forgetting, now = job->x[row];
    float *past = job->history + row * job->columns + column;
    *past = share < 1 ? *past + share * (now - *past) : now;
}

LG_INLINE void lg_pack_at(const lg_pack_job *job, int row, int i)
{
    (void)row;
    const float *at = job->planes + i;
    const lg_node node = {{at[0], at[job->columns], at[2 * job->columns]}, 0};
    job->nodes[i] = node;
}

#endif
