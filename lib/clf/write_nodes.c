/* Stages as CLF's nodes, all at the depth 32f. */
#include <math.h>

#include "clf/styles.h"
#include "clf/write.h"
#include "color/stage.h"

#define DEPTHS "inBitDepth=\"32f\" outBitDepth=\"32f\""

static void put_numbers(lg_writer *w, const char *before, const float *numbers, int count,
                        const char *after)
{
    for (int i = 0; i < count; i++) {
        lg_put(w, "%s", i ? " " : before);
        lg_put_exact(w, numbers[i]);
    }
    lg_put(w, "%s", after);
}

static void put_attribute(lg_writer *w, const char *name, double value)
{
    lg_put(w, " %s=", name);
    put_numbers(w, "\"", &(float){(float)value}, 1, "\"");
}

static void write_matrix(lg_writer *w, const lg_affine *m)
{
    const int columns = m->rows[0][3] != 0 || m->rows[1][3] != 0 || m->rows[2][3] != 0 ? 4 : 3;
    lg_put(w, "  <Matrix " DEPTHS ">\n    <Array dim=\"3 %d\">\n", columns);
    for (int c = 0; c < 3; c++)
        put_numbers(w, "      ", m->rows[c], columns, "\n");
    lg_put(w, "    </Array>\n  </Matrix>\n");
}

/* CLF's tables take 0..1, so any other domain is a node before them. Returns how many it wrote. */
static int write_domain(lg_writer *w, const lg_lattice *lattice)
{
    lg_affine m = {{{0}}};
    bool needed = false;
    for (int c = 0; c < 3; c++) {
        m.rows[c][c] = lattice->scale[c];
        m.rows[c][3] = lattice->offset[c];
        needed |= lattice->scale[c] != 1 || lattice->offset[c] != 0;
    }
    if (needed)
        write_matrix(w, &m);
    return needed;
}

static void write_lut1d(lg_writer *w, const lg_stored_table *table, bool half_domain)
{
    const lg_node *end = table->nodes + table->size[0];
    int columns = 1;
    for (const lg_node *node = table->nodes; node < end; node++)
        columns = node->rgb[0] != node->rgb[1] || node->rgb[0] != node->rgb[2] ? 3 : columns;
    lg_put(w, "  <LUT1D " DEPTHS "%s>\n    <Array dim=\"%d %d\">\n",
           half_domain ? " halfDomain=\"true\"" : "", table->size[0], columns);
    for (const lg_node *node = table->nodes; node < end && !w->failed; node++)
        put_numbers(w, "", node->rgb, columns, "\n");
    lg_put(w, "    </Array>\n  </LUT1D>\n");
}

static void write_lut3d(lg_writer *w, const lg_stored_table *table, lg_lookup lookup)
{
    const int n = table->size[0];
    lg_put(w, "  <LUT3D " DEPTHS " interpolation=\"%s\">\n    <Array dim=\"%d %d %d 3\">\n",
           lookup == LG_LOOKUP_TRILINEAR ? "trilinear" : "tetrahedral", n, n, n);
    for (int i = 0; i < n * n * n && !w->failed; i++)
        put_numbers(w, "", table->nodes[(i % n * n + i / n % n) * n + i / n / n].rgb, 3, "\n");
    lg_put(w, "    </Array>\n  </LUT3D>\n");
}

static void write_range(lg_writer *w, const lg_clamp_stage *clamp)
{
    lg_put(w, "  <Range " DEPTHS ">\n");
    if (isfinite(clamp->low))
        put_numbers(w, "    <minInValue>", &clamp->low, 1, "</minInValue>\n");
    if (isfinite(clamp->high))
        put_numbers(w, "    <maxInValue>", &clamp->high, 1, "</maxInValue>\n");
    if (isfinite(clamp->low))
        put_numbers(w, "    <minOutValue>", &clamp->low, 1, "</minOutValue>\n");
    if (isfinite(clamp->high))
        put_numbers(w, "    <maxOutValue>", &clamp->high, 1, "</maxOutValue>\n");
    lg_put(w, "  </Range>\n");
}

static void write_cdl(lg_writer *w, const lg_cdl_stage *cdl)
{
    lg_put(w, "  <ASC_CDL " DEPTHS " style=\"%s\">\n    <SOPNode>\n",
           lg_clf_cdl_styles[2 * !cdl->clamp + cdl->reverse]);
    put_numbers(w, "      <Slope>", cdl->slope, 3, "</Slope>\n");
    put_numbers(w, "      <Offset>", cdl->offset, 3, "</Offset>\n");
    put_numbers(w, "      <Power>", cdl->power, 3, "</Power>\n    </SOPNode>\n    <SatNode>\n");
    put_numbers(w, "      <Saturation>", &cdl->saturation, 1, "</Saturation>\n");
    lg_put(w, "    </SatNode>\n  </ASC_CDL>\n");
}

/* A curve as a Log or an Exponent node. */
typedef struct curve_node {
    bool is_log;
    int style;
    lg_log_params logs[3];
    double exponents[3], offsets[3];
} curve_node;

static bool is_near(double a, double b, double share)
{
    return a == b || fabs(a - b) <= share * fabs(b);
}

/* sRGB's rounded constants put its toe a little off the tangent that CLF takes. */
static bool is_same_curve(const lg_curve_stage *a, const lg_curve_stage *b)
{
    bool same = a->function == b->function && a->mirror == b->mirror;
    for (int c = 0; c < 3; c++) {
        const lg_curve_channel *x = &a->channels[c], *y = &b->channels[c];
        same &=
            is_near(x->in_scale, y->in_scale, 1e-6) && is_near(x->in_offset, y->in_offset, 1e-6) &&
            is_near(x->out_scale, y->out_scale, 1e-6) &&
            is_near(x->out_offset, y->out_offset, 1e-6) && isinf(x->toe_end) == isinf(y->toe_end);
        same &= isinf(x->toe_end) || (is_near(x->toe_end, y->toe_end, 0.04) &&
                                      is_near(x->toe_slope, y->toe_slope, 3e-4) &&
                                      fabsf(x->toe_offset - y->toe_offset) <= 1e-5f);
    }
    return same;
}

static bool match_log(const lg_curve_stage *curve, curve_node *node)
{
    const bool camera = isfinite(curve->channels[0].toe_end);
    for (int c = 0; c < 3; c++) {
        const lg_curve_channel *k = &curve->channels[c];
        node->logs[c] =
            (lg_log_params){2,      k->out_scale, k->out_offset, k->in_scale, k->in_offset,
                            camera, k->toe_end,   k->toe_slope};
    }
    node->is_log = true;
    node->style = camera ? LG_CLF_CAMERA : LG_CLF_LIN_TO_LOG;
    const lg_stage built = lg_log_stage(node->logs);
    return is_same_curve(&built.curve, curve);
}

static bool match_exponent(const lg_curve_stage *curve, curve_node *node)
{
    bool basic = true, monitor = true;
    for (int c = 0; c < 3; c++) {
        const double exponent = node->exponents[c] = curve->channels[c].exponent;
        const double offset = node->offsets[c] =
            (double)curve->channels[c].in_offset / curve->channels[c].in_scale;
        basic &= exponent >= 0.01 && exponent <= 100; /* OpenColorIO takes no more */
        monitor &= exponent >= 1 && exponent <= 10 && offset >= 0 && offset <= 0.9;
    }
    node->is_log = false;
    for (lg_exponent_style style = 0; style <= LG_EXPONENT_MONITOR_MIRROR; style++) {
        const lg_stage built = lg_exponent_stage(style, node->exponents, node->offsets);
        node->style = 2 * (int)style;
        if ((style >= LG_EXPONENT_MONITOR ? monitor : basic) && is_same_curve(&built.curve, curve))
            return true;
    }
    return false;
}

static bool match_forward(const lg_curve_stage *curve, curve_node *node)
{
    return curve->function == LG_CURVE_LOG2 ? match_log(curve, node) : match_exponent(curve, node);
}

static bool match_curve(const lg_stage *stage, curve_node *node)
{
    lg_stage inverse;
    if (match_forward(&stage->curve, node))
        return true;
    if (!lg_stage_invert(stage, &inverse) || !match_forward(&inverse.curve, node))
        return false;
    node->style++;
    return true;
}

static void write_log_params(lg_writer *w, const lg_log_params *p)
{
    put_attribute(w, "base", p->base);
    put_attribute(w, "logSideSlope", p->log_slope);
    put_attribute(w, "logSideOffset", p->log_offset);
    put_attribute(w, "linSideSlope", p->lin_slope);
    put_attribute(w, "linSideOffset", p->lin_offset);
    if (p->camera) {
        put_attribute(w, "linSideBreak", p->lin_break);
        put_attribute(w, "linearSlope", p->linear_slope);
    }
}

static void write_curve(lg_writer *w, const lg_stage *stage)
{
    curve_node node = {0};
    match_curve(stage, &node);
    const char *name = node.is_log ? "Log" : "Exponent";
    lg_put(w, "  <%s " DEPTHS " style=\"%s\">\n", name,
           (node.is_log ? lg_clf_log_styles : lg_clf_exponent_styles)[node.style]);
    for (int c = 0; c < 3; c++) {
        lg_put(w, "    <%sParams channel=\"%c\"", name, "RGB"[c]);
        if (node.is_log)
            write_log_params(w, &node.logs[c]);
        else
            put_attribute(w, "exponent", node.exponents[c]);
        if (!node.is_log && node.style / 2 >= LG_EXPONENT_MONITOR)
            put_attribute(w, "offset", node.offsets[c]);
        lg_put(w, "/>\n");
    }
    lg_put(w, "  </%s>\n", name);
}

bool lg_clf_has_nodes(const lg_stage_list *list, int s)
{
    const lg_stage *stage = &list->stages[s];
    const lg_stored_table *table = list->infos[s].table;
    if (table)
        return table->dimensions == 1
                   ? !table->positions
                   : table->size[0] == table->size[1] && table->size[0] == table->size[2];
    if (stage->type == LG_STAGE_CURVE)
        return match_curve(stage, &(curve_node){0});
    if (stage->type == LG_STAGE_CLAMP)
        return stage->clamp.low < stage->clamp.high &&
               (isfinite(stage->clamp.low) || isfinite(stage->clamp.high));
    return stage->type == LG_STAGE_MATRIX || stage->type == LG_STAGE_CDL;
}

int lg_clf_write_nodes(lg_writer *w, const lg_stage_list *list, int s)
{
    const lg_stage *stage = &list->stages[s];
    const lg_stored_table *table = list->infos[s].table;
    const int before = table ? write_domain(w, &stage->table.lattice) : 0;
    if (table && table->dimensions == 1)
        write_lut1d(w, table, stage->type == LG_STAGE_HALF_TABLE);
    else if (table)
        write_lut3d(w, table, stage->table.lattice.lookup);
    else if (stage->type == LG_STAGE_MATRIX)
        write_matrix(w, &stage->matrix);
    else if (stage->type == LG_STAGE_CLAMP)
        write_range(w, &stage->clamp);
    else if (stage->type == LG_STAGE_CDL)
        write_cdl(w, &stage->cdl);
    else
        write_curve(w, stage);
    return before + 1;
}
