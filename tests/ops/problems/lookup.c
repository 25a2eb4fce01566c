#include <math.h>

#include "ops/problems/problems.h"

/* One pixel's place in the table. Axis 3 is the context. */
typedef struct pixel {
    int axes;
    int64_t color, context; /* its offsets in the image and in the context */
    int64_t plane;
    int64_t origin, pitch[4];
    double u[4][2], slope[4];
} pixel;

static pixel find_pixel(const problem *p, int64_t number)
{
    const operand *o = p->operands;
    const lg_tensor *table = &o[LUT_TABLE].tensor, *image = &o[LUT_IMAGE].tensor;
    pixel x = {
        .axes = table->rank - 1, .context = number, .plane = image->shape[2] * image->shape[3]};
    x.color = number + number / x.plane * 2 * x.plane;
    for (int64_t a = 0, pitch = 1; a < x.axes; pitch *= table->shape[x.axes - a], a++) {
        const int64_t last = table->shape[x.axes - a] - 1;
        const double density = a == 3 ? (double)last : 1.0 / p->binsize;
        double t = a == 3 ? o[LUT_CONTEXT].values[number] * density
                          : o[LUT_IMAGE].values[x.color + a * x.plane] / p->binsize;
        x.slope[a] = isnan(t) ? NAN : t < 0 || t > (double)last ? 0 : density;
        t = t < 0 ? 0 : t > (double)last ? (double)last : t;
        const int64_t node = t < (double)last ? (int64_t)t : last - 1;
        x.u[a][1] = t - (double)node;
        x.u[a][0] = 1 - x.u[a][1];
        x.pitch[a] = pitch;
        x.origin += node * pitch;
    }
    return x;
}

static int64_t node_of(const pixel *x, int corner)
{
    int64_t node = x->origin;
    for (int a = 0; a < x->axes; a++)
        node += (corner >> a & 1) * x->pitch[a];
    return node;
}

/* A corner's weight, or with `along` >= 0 its derivative along that axis. */
static double weight_of(const pixel *x, int corner, int along)
{
    double weight = 1;
    for (int a = 0; a < x->axes; a++)
        weight *= a == along ? (2 * (corner >> a & 1) - 1) * x->slope[a] : x->u[a][corner >> a & 1];
    return weight;
}

static void oracle_forward(problem *p)
{
    const operand *o = p->operands;
    const int64_t size = o[LUT_TABLE].count / 3;
    for (int64_t i = 0; i < o[LUT_CONTEXT].count; i++) {
        const pixel x = find_pixel(p, i);
        for (int corner = 0; corner < 1 << x.axes; corner++) {
            const double weight = weight_of(&x, corner, -1),
                         *node = o[LUT_TABLE].values + node_of(&x, corner);
            for (int c = 0; c < 3; c++)
                o[LUT_OUT].values[x.color + c * x.plane] += weight * node[c * size];
        }
    }
}

static void oracle_backward(problem *p)
{
    const operand *o = p->operands;
    const int64_t size = o[LUT_TABLE].count / 3;
    for (int64_t i = 0; i < o[LUT_CONTEXT].count; i++) {
        const pixel x = find_pixel(p, i);
        for (int corner = 0; corner < 1 << x.axes; corner++) {
            const int64_t node = node_of(&x, corner);
            const double weight = weight_of(&x, corner, -1);
            double pull = 0;
            for (int c = 0; c < 3; c++) {
                const double dout = o[LUT_DOUT].values[x.color + c * x.plane];
                o[LUT_DTABLE].values[c * size + node] += weight * dout;
                pull += dout * o[LUT_TABLE].values[c * size + node];
            }
            for (int a = 0; a < 3 && !o[LUT_DIMAGE].omitted; a++)
                o[LUT_DIMAGE].values[x.color + a * x.plane] += weight_of(&x, corner, a) * pull;
            if (!o[LUT_DCONTEXT].omitted)
                o[LUT_DCONTEXT].values[x.context] += weight_of(&x, corner, 3) * pull;
        }
    }
}

static lg_status run_forward(const problem *p, lg_error *error)
{
    const lg_tensor *out = argument(p, LUT_OUT), *context = argument(p, LUT_CONTEXT);
    const lg_tensor *image = argument(p, LUT_IMAGE), *table = argument(p, LUT_TABLE);
    if (context)
        return lg_quadrilinear_forward(out, context, image, table, p->binsize, &p->options, error);
    return lg_trilinear_forward(out, image, table, p->binsize, &p->options, error);
}

static lg_status run_backward(const problem *p, lg_error *error)
{
    const lg_tensor *dimage = argument(p, LUT_DIMAGE), *dtable = argument(p, LUT_DTABLE);
    const lg_tensor *dout = argument(p, LUT_DOUT), *context = argument(p, LUT_CONTEXT);
    const lg_tensor *image = argument(p, LUT_IMAGE), *table = argument(p, LUT_TABLE);
    if (context)
        return lg_quadrilinear_backward(argument(p, LUT_DCONTEXT), dimage, dtable, dout, context,
                                        image, table, p->binsize, &p->options, error);
    return lg_trilinear_backward(dimage, dtable, dout, image, table, p->binsize, &p->options,
                                 error);
}

/* From a little below the table to a little above. Never next to a node, where the slope jumps
 * and f32 may fairly choose the other cell. */
static void fill_inputs(problem *p, operand *o, double spacing)
{
    for (int64_t i = 0; i < o->count; i++) {
        const double t = rng_uniform(&p->rng, -0.05, 1.05) / spacing;
        o->values[i] = (float)((fabs(t - round(t)) < 0.01 ? t + 0.5 : t) * spacing);
    }
}

void lookup_problem(problem *p, lookup_shape s)
{
    const int d = s.nodes, k = s.contexts;
    const lg_tensor image = LG_TENSOR(NULL, LG_DTYPE_F32, s.batch, 3, s.height, s.width);
    const lg_tensor plane = LG_TENSOR(NULL, LG_DTYPE_F32, s.batch, 1, s.height, s.width);
    const lg_tensor table = k ? LG_TENSOR(NULL, LG_DTYPE_F32, 3, k, d, d, d)
                              : LG_TENSOR(NULL, LG_DTYPE_F32, 3, d, d, d);
    p->binsize = 1.000001f / (float)(d - 1);
    fill_inputs(p, add_input(p, LUT_IMAGE, "image", image, 2), p->binsize);
    operand *context = add_input(p, LUT_CONTEXT, "context", plane, 2);
    if (k)
        fill_inputs(p, context, 1.0 / (k - 1));
    fill_uniform(p, add_input(p, LUT_TABLE, "table", table, 1), 0, 1);

    /* A position is rounded to f32, so a weight is off by up to this much. */
    const double blur = 0x1p-23 * (d + k + 2);
    add_result(p, LUT_OUT, "out", image, 2, FORWARD, 2 * blur);
    add_cotangent(p, LUT_DOUT, "dout", LUT_OUT, 2);
    add_gradient(p, LUT_DIMAGE, "dimage", LUT_IMAGE, 2, 8 * blur * d);
    add_gradient(p, LUT_DCONTEXT, "dcontext", LUT_CONTEXT, 2, 8 * blur * k)->omitted =
        context->omitted = !k;
    /* That, and the rounding of each addition, wander over all the pixels. */
    const double drift = (blur + 0x1p-19) * (2 + sqrt((double)context->count));
    add_gradient(p, LUT_DTABLE, "dtable", LUT_TABLE, 1, drift)->adds = true;
    p->run[FORWARD] = run_forward, p->run[BACKWARD] = run_backward;
    p->oracle[FORWARD] = oracle_forward, p->oracle[BACKWARD] = oracle_backward;
}
