/* The nodes that are formulas: Range, Log, Exponent and ASC_CDL. */
#include <math.h>

#include "base/error.h"
#include "cdl/list.h"
#include "clf/read.h"
#include "clf/styles.h"
#include "color/stage.h"
#include "text/number.h"

const char *const lg_clf_log_styles[] = {"log10",          "antiLog10",      "log2",
                                         "antiLog2",       "linToLog",       "logToLin",
                                         "cameraLinToLog", "cameraLogToLin", NULL};
const char *const lg_clf_exponent_styles[] = {"basicFwd",
                                              "basicRev",
                                              "basicMirrorFwd",
                                              "basicMirrorRev",
                                              "basicPassThruFwd",
                                              "basicPassThruRev",
                                              "monCurveFwd",
                                              "monCurveRev",
                                              "monCurveMirrorFwd",
                                              "monCurveMirrorRev",
                                              NULL};
const char *const lg_clf_cdl_styles[] = {"Fwd", "Rev", "FwdNoClamp", "RevNoClamp", NULL};

/* One end of a Range, on a scale where white is 1. */
typedef struct bound {
    bool stated;
    double in, out;
} bound;

static lg_status read_bound(const lg_clf_node *node, const char *in_name, const char *out_name,
                            bound *b)
{
    const lg_element *in = lg_element_child(node->element, in_name),
                     *out = lg_element_child(node->element, out_name);
    if (!in != !out)
        return lg_clf_fail(node, "a Range has both %s and %s, or neither", in_name, out_name);
    float from = 0, to = 0;
    if (in) {
        LG_TRY(lg_element_numbers(node->text, in, 1, &from));
        LG_TRY(lg_element_numbers(node->text, out, 1, &to));
    }
    *b = (bound){in != NULL, from / node->in_scale, to / node->out_scale};
    return LG_OK;
}

lg_status lg_clf_read_range(const lg_clf_node *node)
{
    int unclamped = 0;
    bound min, max;
    LG_TRY(lg_clf_choose(node->text, node->element, "style",
                         (const char *[]){"Clamp", "noClamp", NULL}, &unclamped));
    LG_TRY(read_bound(node, "minInValue", "minOutValue", &min));
    LG_TRY(read_bound(node, "maxInValue", "maxOutValue", &max));
    if (min.stated && max.stated) {
        if (min.in >= max.in || min.out > max.out)
            return lg_clf_fail(node, "a Range's minimum must be below its maximum");
        const double scale = (max.out - min.out) / (max.in - min.in);
        LG_TRY(lg_clf_add_formula(node, lg_scale_stage(scale, min.out - scale * min.in), false));
    } else {
        const bound *only = min.stated ? &min : &max;
        if (!only->stated || unclamped)
            return lg_clf_fail(node, "this Range neither scales nor clamps");
        if (fabs(only->in - only->out) > 1e-5 * fmax(1, fabs(only->in)))
            return lg_clf_fail(node, "a Range with one end only clamps, so its input and output "
                                     "must be the same");
    }
    const lg_stage clamp = lg_clamp_stage_of(min.stated ? (float)min.out : -INFINITY,
                                             max.stated ? (float)max.out : INFINITY);
    return unclamped ? LG_OK : lg_clf_add_formula(node, clamp, false);
}

/* Finds each channel's element of parameters; NULL where it has none. */
static lg_status find_parameters(const lg_clf_node *node, const char *name, const char *attributes,
                                 const lg_element *channels[3])
{
    EACH_CHILD (child, node->element) {
        if (!lg_element_is(child, name))
            continue;
        int channel = 3;
        LG_TRY(lg_clf_choose(node->text, child, "channel", (const char *[]){"R", "G", "B", NULL},
                             &channel));
        lg_clf_check_attributes(node->text, child, attributes);
        for (int c = 0; c < 3; c++)
            channels[c] = channel == c || channel == 3 ? child : channels[c];
    }
    return LG_OK;
}

/* Leaves *value as it is if the attribute, or the element, is absent. */
static lg_status read_parameter(const lg_clf_node *node, const lg_element *element,
                                const char *name, double *value)
{
    const char *text = element ? lg_element_attribute(element, name) : NULL;
    float number;
    if (!text)
        return LG_OK;
    if (!lg_scan_numbers(lg_span_of(text), 1, &number))
        return lg_text_fail(lg_text_at(node->text, element), LG_ERROR_DATA,
                            "%s must be a number, not \"%s\"", name,
                            lg_span_excerpt(lg_span_of(text)).text);
    *value = number;
    return LG_OK;
}

static lg_status read_log_channel(const lg_clf_node *node, const lg_element *element, int style,
                                  lg_log_params *p)
{
    double linear_slope = NAN;
    *p = (lg_log_params){.base = style == LG_CLF_LOG10 ? 10 : 2,
                         .log_slope = 1,
                         .lin_slope = 1,
                         .camera = style == LG_CLF_CAMERA,
                         .lin_break = NAN};
    if (element && style < LG_CLF_LIN_TO_LOG)
        return lg_clf_fail(node, "this style of Log takes no LogParams");
    LG_TRY(read_parameter(node, element, "base", &p->base));
    LG_TRY(read_parameter(node, element, "logSideSlope", &p->log_slope));
    LG_TRY(read_parameter(node, element, "logSideOffset", &p->log_offset));
    LG_TRY(read_parameter(node, element, "linSideSlope", &p->lin_slope));
    LG_TRY(read_parameter(node, element, "linSideOffset", &p->lin_offset));
    LG_TRY(read_parameter(node, element, "linSideBreak", &p->lin_break));
    LG_TRY(read_parameter(node, element, "linearSlope", &linear_slope));
    if (p->camera && isnan(p->lin_break))
        return lg_clf_fail(node, "a Log of a camera style needs linSideBreak for each channel");
    if (!p->camera && (!isnan(p->lin_break) || !isnan(linear_slope)))
        return lg_clf_fail(node, "only a Log of a camera style takes linSideBreak or linearSlope");
    if (p->base <= 0 || p->base == 1 || p->log_slope == 0 || p->lin_slope == 0 || linear_slope == 0)
        return lg_clf_fail(node,
                           "a Log needs a base above 0 other than 1, and slopes other than 0");
    p->linear_slope = isnan(linear_slope) ? 0 : linear_slope;
    return LG_OK;
}

lg_status lg_clf_read_log(const lg_clf_node *node)
{
    int style = -1;
    const lg_element *elements[3] = {NULL};
    lg_log_params channels[3];
    LG_TRY(lg_clf_choose(node->text, node->element, "style", lg_clf_log_styles, &style));
    LG_TRY(find_parameters(node, "LogParams",
                           "channel base logSideSlope logSideOffset linSideSlope linSideOffset "
                           "linSideBreak linearSlope",
                           elements));
    for (int c = 0; c < 3; c++)
        LG_TRY(read_log_channel(node, elements[c], style & ~1, &channels[c]));
    return lg_clf_add_formula(node, lg_log_stage(channels), style & 1);
}

static lg_status read_exponent_channel(const lg_clf_node *node, const lg_element *element,
                                       bool monitor, double *exponent, double *offset)
{
    *exponent = element ? NAN : 1;
    *offset = element && monitor ? NAN : 0;
    LG_TRY(read_parameter(node, element, "exponent", exponent));
    LG_TRY(read_parameter(node, element, "offset", offset));
    if (monitor && !(*exponent >= 1 && *exponent <= 10 && *offset >= 0 && *offset <= 0.9))
        return lg_clf_fail(
            node, "a monCurve needs an exponent from 1 to 10, and an offset from 0 to 0.9");
    if (!monitor && (!(*exponent > 0) || *offset != 0))
        return lg_clf_fail(node, "a basic Exponent needs an exponent above 0, and takes no offset");
    return LG_OK;
}

lg_status lg_clf_read_exponent(const lg_clf_node *node)
{
    int style = -1;
    const lg_element *elements[3] = {NULL};
    double exponents[3], offsets[3];
    LG_TRY(lg_clf_choose(node->text, node->element, "style", lg_clf_exponent_styles, &style));
    LG_TRY(find_parameters(node, "ExponentParams", "channel exponent offset", elements));
    if (!elements[0] && !elements[1] && !elements[2])
        return lg_clf_fail(node, "the Exponent has no ExponentParams");
    for (int c = 0; c < 3; c++)
        LG_TRY(read_exponent_channel(node, elements[c], style / 2 >= LG_EXPONENT_MONITOR,
                                     &exponents[c], &offsets[c]));
    return lg_clf_add_formula(node, lg_exponent_stage(style / 2, exponents, offsets), style & 1);
}

lg_status lg_clf_read_cdl(const lg_clf_node *node)
{
    int style = 0;
    lg_cdl cdl;
    LG_TRY(lg_clf_choose(node->text, node->element, "style", lg_clf_cdl_styles, &style));
    LG_TRY(lg_cdl_read_element(node->text, node->element, &cdl));
    return lg_clf_add_formula(node, lg_cdl_stage_of(&cdl, style < 2), style & 1);
}
