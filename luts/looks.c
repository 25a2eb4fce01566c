#include "looks.h"

#include <stddef.h>

const lg_formula lg_formulas[] = {
    {"identity", "changes nothing", 2, NULL, NULL},
    {"teal-orange", "cool shadows and warm skin, with more contrast", 33, lg_teal_orange, NULL},
    {"golden", "late sunlight: warm and soft", 33, lg_golden, NULL},
    {"faded", "an old print: lifted blacks and muted colour", 33, lg_faded, NULL},
    {"bleach-bypass", "hard contrast and little colour", 33, lg_bleach_bypass, NULL},
    {"mono", "black and white, as through a yellow filter", 33, lg_mono, NULL},
    {"slog3-to-709", "Sony S-Log3 in S-Gamut3.Cine to Rec.709", 65, NULL, &lg_slog3},
    {"vlog-to-709", "Panasonic V-Log in V-Gamut to Rec.709", 65, NULL, &lg_vlog},
    {"clog3-to-709", "Canon Log 3 in Cinema Gamut to Rec.709", 65, NULL, &lg_clog3},
    {"logc3-to-709", "ARRI LogC3 (EI 800) in Wide Gamut 3 to Rec.709", 65, NULL, &lg_logc3},
    {"apple-log-to-709", "Apple Log in BT.2020 to Rec.709", 65, NULL, &lg_apple_log},
    {"hlg-to-709", "HLG in BT.2020 to Rec.709", 65, NULL, &lg_hlg},
    {NULL, NULL, 0, NULL, NULL},
};

void lg_formula_sample(const lg_formula *formula, float *values)
{
    const int n = formula->size;
    if (formula->camera) {
        lg_camera_sample(formula->camera, n, values);
        return;
    }
    for (int i = 0; i < n * n * n; i++) {
        const int node[3] = {i % n, i / n % n, i / n / n};
        double rgb[3] = {node[0] / (n - 1.0), node[1] / (n - 1.0), node[2] / (n - 1.0)};
        if (formula->style)
            formula->style(rgb);
        for (int c = 0; c < 3; c++)
            values[3 * i + c] = (float)rgb[c];
    }
}
