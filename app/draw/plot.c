#include <math.h>

#include "draw/canvas.h"
#include "draw/draw.h"

enum {
    MARGIN = 20,
    GRAPH = 424, /* the curves' square */
    CHART_WIDTH = 480,
    CHART_HEIGHT = (GRAPH - LABEL_HEIGHT) / 2,
    TOP = MARGIN + LABEL_HEIGHT
};

/* Hues across and lightness down; then memory colours, such as skin and sky; then the grey ramp. */
static void paint_chart(const color_list *chart)
{
    static const float familiar[][3] = {
        {0.45f, 0.31f, 0.24f}, {0.63f, 0.45f, 0.34f}, {0.78f, 0.59f, 0.49f}, {0.93f, 0.78f, 0.69f},
        {0.38f, 0.56f, 0.80f}, {0.33f, 0.45f, 0.22f}, {0.85f, 0.74f, 0.52f}, {0.46f, 0.46f, 0.46f}};
    for (size_t i = 0; i < 3 * chart->count; i++) {
        const size_t c = i % 3, column = i / 3 % CHART_WIDTH, row = i / 3 / CHART_WIDTH;
        const double x = (double)column / CHART_WIDTH, y = (double)row / CHART_HEIGHT;
        const double hue = 0.5 + 0.5 * cos(2 * M_PI * (x - (double)c / 3)), lightness = 1 - y / 0.6;
        const double sweep = lightness + (2 * hue - 1) * 0.85 * fmin(lightness, 1 - lightness);
        chart->rgb[i / 3][c] = y < 0.6    ? (float)sweep
                               : y < 0.82 ? familiar[(int)(8 * x)][c]
                                          : (float)column / (CHART_WIDTH - 1);
    }
}

static void draw_curves(cairo_t *canvas, const color_list *ramp)
{
    static const double inks[3][3] = {{0.9, 0.15, 0.15}, {0.05, 0.7, 0.1}, {0.1, 0.2, 0.9}};
    cairo_save(canvas);
    cairo_translate(canvas, MARGIN + 0.5, TOP + GRAPH + 0.5);
    cairo_set_line_width(canvas, 1);
    cairo_set_source_rgb(canvas, 0.27, 0.27, 0.27);
    for (int at = 0; at <= GRAPH; at += GRAPH / 4) {
        cairo_rectangle(canvas, 0, 0, at, -GRAPH);
        cairo_rectangle(canvas, 0, 0, GRAPH, -at);
    }
    cairo_line_to(canvas, GRAPH, -GRAPH);
    cairo_stroke(canvas);

    /* Light adds up, so curves that coincide are white. */
    cairo_set_operator(canvas, CAIRO_OPERATOR_ADD);
    cairo_set_line_width(canvas, 2);
    for (int c = 0; c < 3; c++) {
        for (size_t i = 0; i < ramp->count; i++)
            cairo_line_to(canvas, GRAPH * (double)i / (double)(ramp->count - 1),
                          -GRAPH * fmin(fmax(ramp->rgb[i][c], -0.01), 1.01));
        cairo_set_source_rgb(canvas, inks[c][0], inks[c][1], inks[c][2]);
        cairo_stroke(canvas);
    }
    cairo_restore(canvas);
}

bool draw_plot(const lg_look *steps, const char *name, const lg_plan_options *how,
               const destination *to, lg_error *error)
{
    enum {
        CHART_LEFT = 2 * MARGIN + GRAPH,
        WIDTH = CHART_LEFT + CHART_WIDTH + MARGIN,
        AFTER_TOP = TOP + CHART_HEIGHT + LABEL_HEIGHT
    };
    color_list ramp, chart = {0};
    bool ok = colors_ramp(&ramp, 1024, error) && colors_grade(&ramp, steps, how, error) &&
              colors_create(&chart, (size_t)CHART_WIDTH * CHART_HEIGHT, error);
    cairo_t *canvas = canvas_create(WIDTH, TOP + GRAPH + LABEL_HEIGHT + MARGIN / 2);
    if (ok) {
        canvas_label(canvas, name, MARGIN, MARGIN - 6, WIDTH - 2 * MARGIN);
        canvas_label(canvas, "grey from 0 to 1, in red, green and blue", MARGIN, TOP + GRAPH,
                     GRAPH);
        canvas_label(canvas, "before", CHART_LEFT, TOP + CHART_HEIGHT, CHART_WIDTH);
        canvas_label(canvas, "after", CHART_LEFT, AFTER_TOP + CHART_HEIGHT, CHART_WIDTH);
        cairo_new_path(canvas);
        draw_curves(canvas, &ramp);
        paint_chart(&chart);
        canvas_put_colors(canvas, &chart, CHART_LEFT, TOP, CHART_WIDTH, CHART_HEIGHT);
        ok = colors_grade(&chart, steps, how, error);
    }
    if (ok) {
        canvas_put_colors(canvas, &chart, CHART_LEFT, AFTER_TOP, CHART_WIDTH, CHART_HEIGHT);
        ok = canvas_finish(canvas, to, error);
    } else {
        canvas_discard(canvas);
    }
    colors_free(&ramp);
    colors_free(&chart);
    return ok;
}
