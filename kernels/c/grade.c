/* Walks a window strip by strip, and takes each strip through the program. */
#include "math/real.h"
#include "math/tone.h"
#include "strip.h"

enum {
    CACHE_LINE = 64
};

typedef struct walk {
    lg_strip strips[2];
    _Alignas(64) float alpha[LG_STRIP_PIXELS];
    float glow_alpha[LG_STRIP_PIXELS];
    lg_carry_strip *carry;
    const lg_strip_kernels *kernels;
    const lg_program *program;
    const lg_job *job;
    int height, widest; /* of strips */
    int x, width;       /* of the current strip */
    int y[2];
    int pair; /* its row of 4:2:0 chroma */
    lg_strip_shape shape;
} walk;

/* The part of one plane that a row of the strip covers. */
typedef struct run {
    uint8_t *pixels;
    float *values[4];
    int x, y, count, bytes;
    ptrdiff_t below; /* to the same run of the strip beneath */
} run;

LG_INLINE run run_of(walk *w, const lg_coding *coding, const lg_frame *frame, int index,
                     lg_strip *strip, int row)
{
    const lg_plane *plane = &coding->planes[index];
    const int start = row * w->shape.pitch;
    const int x = w->x >> plane->shift_x, y = plane->shift_y ? w->pair : w->y[row];
    const int count = (w->width + plane->shift_x) >> plane->shift_x;
    const int pixel_bytes = plane->slots * LG_STORAGE_BYTES(coding->storage);
    return (run){
        .pixels = frame->planes[index] + y * frame->strides[index] + x * pixel_bytes,
        .values = {strip->channel[0] + start, strip->channel[1] + start, strip->channel[2] + start,
                   w->alpha + start},
        .below = frame->strides[index] * (plane->shift_y ? 1 : w->height),
        .x = x,
        .y = y,
        .count = count,
        .bytes = count * pixel_bytes,
    };
}

/* The hardware prefetcher misses these short streams among the table's loads. */
static void prefetch_below(const run *r)
{
    for (int at = 0; at < r->bytes; at += CACHE_LINE)
        __builtin_prefetch(r->pixels + r->below + at);
}

static int rows_of(const walk *w, const lg_plane *plane)
{
    return plane->shift_y ? 1 : w->shape.rows;
}

static void read_strip(walk *w, lg_strip *strip)
{
    const lg_coding *in = &w->program->in;
    for (int p = 0; p < in->plane_count; p++) {
        for (int row = 0; row < rows_of(w, &in->planes[p]); row++) {
            const run r = run_of(w, in, &w->job->in, p, strip, row);
            prefetch_below(&r);
            w->kernels->read(in, &in->planes[p], r.pixels, r.values, r.count);
        }
    }
}

static void add_dither(const walk *w, const lg_plane *plane, const run *r)
{
    const lg_coding *out = &w->program->out;
    float pattern[16];
    for (int i = 0; i < 16; i++)
        pattern[i] = lg_job_dither(w->job, plane, r->x + i, r->y);
    for (int slot = 0; slot < plane->slots; slot++) {
        const int c = plane->channel[slot];
        for (int start = 0; c != LG_ALPHA && start < r->count; start += 16)
            for (int i = 0; i < 16; i++)
                r->values[c][start + i] += pattern[i] * out->levels[c].inverse;
    }
}

static void write_strip(walk *w, lg_strip *strip)
{
    const lg_coding *out = &w->program->out;
    for (int p = 0; p < out->plane_count; p++) {
        for (int row = 0; row < rows_of(w, &out->planes[p]); row++) {
            const run r = run_of(w, out, &w->job->out, p, strip, row);
            if (w->job->out.planes[p] != w->job->in.planes[p])
                prefetch_below(&r);
            if (w->program->dither)
                add_dither(w, &out->planes[p], &r);
            w->kernels->write(out, &out->planes[p], r.pixels, r.values, r.count);
        }
    }
}

/* Computes lg_context_at along a row: linear between the map's columns, and constant beyond the
 * outer ones. */
static void fill_context(const walk *w, const float *map, int y, float *restrict values)
{
    const float last = LG_CONTEXT_SIDE - 1, count = (float)w->shape.pitch;
    const float start = lg_place(w->job->across, w->x) * LG_CONTEXT_SIDE - 0.5f;
    const float step = w->job->across.scale * LG_CONTEXT_SIDE;
    float down;
    const float *above = map + lg_context_cell(lg_place(w->job->down, y), &down) * LG_CONTEXT_SIDE;
    const float *below = above + LG_CONTEXT_SIDE;
    for (int i = 0; i < w->shape.pitch;) {
        const int to = (int)lg_min(lg_max(start + step * (float)i + 1, 0), LG_CONTEXT_SIDE);
        const int left = to > 0 ? to - 1 : 0, right = (int)lg_min((float)to, last);
        const float level = above[left] + down * (below[left] - above[left]);
        const float rise = above[right] + down * (below[right] - above[right]) - level;
        const float origin = level + rise * (start - (float)left), slope = rise * step;
        const float edge = to == LG_CONTEXT_SIDE ? count : ((float)to - start) / step;
        for (const int end = (int)lg_min(lg_max(edge, (float)i), count - 1) + 1; i < end; i++)
            values[i] = origin + slope * (float)i;
    }
}

static void apply_model(const walk *w, lg_model_stage model, const lg_strip *from, lg_strip *to,
                        int count)
{
    const lg_model_slot *slot = &w->program->models[model.slot];
    const lg_lattice curves = lg_predicted_lattice(slot->curves, LG_TONE_NODES, LG_LOOKUP_CURVES);
    const lg_lattice table = lg_predicted_lattice(slot->table, model.size, LG_LOOKUP_TRILINEAR);
    float context[LG_STRIP_PIXELS];
    for (int row = 0; row < w->shape.rows; row++)
        fill_context(w, slot->context, w->y[row], context + row * w->shape.pitch);
    w->kernels->look_up[LG_LOOKUP_CURVES](&curves, from, to, count);
    w->kernels->look_up_in_context(&table, context, to, count);
}

static void apply_table(const lg_strip_kernels *kernels, const lg_table_stage *table,
                        const lg_strip *from, lg_strip *to, int count)
{
    if (table->edges)
        kernels->look_up_edges(&table->lattice, table->edges, from, to, count);
    else
        kernels->look_up[table->lattice.lookup](&table->lattice, from, to, count);
}

/* Grades `rgb` in place. SAVE copies nothing: the stages up to MIX write to `spare` instead. */
static void apply_stages(const walk *w, lg_strip *rgb, lg_strip *spare, int count)
{
    lg_strip *from = rgb, *to = rgb;
    for (int s = 0; s < w->program->stage_count; s++) {
        const lg_stage *stage = &w->program->stages[s];
        switch (stage->type) {
        case LG_STAGE_TABLE:
            apply_table(w->kernels, &stage->table, from, to, count);
            break;
        case LG_STAGE_MATRIX:
            w->kernels->matrix(&stage->matrix, from, to, count);
            break;
        case LG_STAGE_MODEL:
            apply_model(w, stage->model, from, to, count);
            break;
        case LG_STAGE_SAVE:
            to = spare;
            continue;
        case LG_STAGE_MIX:
            w->kernels->mix(rgb, spare, stage->strength, count);
            to = rgb;
            break;
        case LG_STAGE_HALF_TABLE:
            w->kernels->look_up_halves(&stage->table.lattice, from, to, count);
            break;
        default:
            for (int c = 0; c < 3 && from != to; c++)
                memcpy(to->channel[c], from->channel[c], count * sizeof(float));
            w->kernels->formula(stage, to, w->carry, count);
        }
        from = to;
    }
}

static void find_glow_alpha(float *restrict to, const lg_strip *restrict rgb,
                            const float *restrict alpha, bool floats, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = lg_glow_alpha((lg_rgb){rgb->channel[0][i], rgb->channel[1][i], rgb->channel[2][i]},
                              alpha[i], floats);
}

static void divide_by_alpha(lg_strip *restrict rgb, const float *restrict alpha, int count)
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < count; i++)
            rgb->channel[c][i] /= lg_coverage(alpha[i]);
}

static void multiply_by_alpha(lg_strip *restrict rgb, const float *restrict alpha, int count)
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < count; i++)
            rgb->channel[c][i] *= alpha[i];
}

/* The last chroma sample of an odd row covers one pixel, so that pixel counts twice. */
static void repeat_last_column(const walk *w, lg_strip *rgb)
{
    for (int c = 0; c < 3; c++)
        for (int end = w->width; end < w->shape.rows * w->shape.pitch; end += w->shape.pitch)
            rgb->channel[c][end] = rgb->channel[c][end - 1];
}

static void grade_strip(walk *w)
{
    static const lg_stage finite = {.type = LG_STAGE_CLAMP, .clamp = {-LG_LARGEST, LG_LARGEST}};
    const lg_program *program = w->program;
    const int count = w->shape.rows * w->shape.pitch;
    lg_strip *rgb = &w->strips[0], *spare = &w->strips[1];
    const bool floats = program->in.storage >= LG_STORAGE_F16;
    const bool keeps_glow = program->in.premultiplied && program->out.premultiplied;
    const float *alpha = keeps_glow ? w->glow_alpha : w->alpha;

    read_strip(w, program->in.ycbcr ? spare : rgb);
    if (program->in.ycbcr)
        w->kernels->to_rgb(&program->in, spare, rgb, w->shape);
    if (keeps_glow)
        find_glow_alpha(w->glow_alpha, rgb, w->alpha, floats, count);
    if (program->in.premultiplied)
        divide_by_alpha(rgb, alpha, count);
    if (program->has_formulas && floats)
        w->kernels->formula(&finite, rgb, w->carry, count);

    apply_stages(w, rgb, spare, count);

    if (program->out.premultiplied)
        multiply_by_alpha(rgb, alpha, count);
    if (w->width % 2)
        repeat_last_column(w, rgb);
    if (program->out.ycbcr)
        w->kernels->to_ycbcr(&program->out, rgb, spare, w->shape);
    write_strip(w, program->out.ycbcr ? spare : rgb);
}

static void grade_rows(walk *w)
{
    w->shape.rows = w->y[0] == w->y[1] ? 1 : 2;
    for (w->x = w->job->left; w->x < w->job->right; w->x += w->widest) {
        const int rest = w->job->right - w->x;
        w->width = rest < w->widest ? rest : w->widest;
        w->shape.pitch = (w->width + LG_STRIP_BLOCK - 1) / LG_STRIP_BLOCK * LG_STRIP_BLOCK;
        grade_strip(w);
    }
}

static void carry_nothing(lg_carry_strip *carry)
{
    const lg_carried nothing = lg_nothing_carried();
    for (int i = 0; i < LG_STRIP_PIXELS; i++) {
        carry->gain[i] = nothing.gain;
        carry->whiteness[i] = nothing.whiteness;
        carry->low[i] = nothing.low;
        carry->high[i] = nothing.high;
    }
}

static void grade_strips(const lg_strip_kernels *kernels, const lg_program *program,
                         const lg_job *job)
{
    /* Float strips are shorter, so that their prefetches fit the processor's queue. */
    const bool bulky = program->in.storage == LG_STORAGE_F32;
    const int pixels = bulky ? LG_STRIP_PIXELS / 4 : LG_STRIP_PIXELS;
    const int height = program->in.shift_y || program->out.shift_y ? 2 : 1;
    lg_carry_strip carry;
    if (program->has_formulas)
        carry_nothing(&carry);
    walk w = {.carry = &carry,
              .kernels = kernels,
              .program = program,
              .job = job,
              .height = height,
              .widest = pixels / height};
    for (int i = 0; i < LG_STRIP_PIXELS; i++)
        w.alpha[i] = 1;

    for (int y = job->top; y < job->bottom; y += height) {
        w.y[0] = w.y[1] = y;
        w.pair = y / 2;
        if (height == 2)
            lg_paired_rows(w.pair, job->height, program->interlaced, w.y);
        grade_rows(&w);
    }
}

void lg_grade_cpu(const lg_strip_kernels *kernels, const lg_program *program, const lg_job *job)
{
    if (program->folded.table)
        kernels->grade_folded(program, job);
    else
        grade_strips(kernels, program, job);
}
