#include "profile.h"

// clang-format off
static const uint8_t proxy_luma[64] = {
     4,  7,  9, 11, 13, 14, 15, 63,
     7,  7, 11, 12, 14, 15, 63, 63,
     9, 11, 13, 14, 15, 63, 63, 63,
    11, 11, 13, 14, 63, 63, 63, 63,
    11, 13, 14, 63, 63, 63, 63, 63,
    13, 14, 63, 63, 63, 63, 63, 63,
    13, 63, 63, 63, 63, 63, 63, 63,
    63, 63, 63, 63, 63, 63, 63, 63,
};
static const uint8_t proxy_chroma[64] = {
     4,  7,  9, 11, 13, 14, 63, 63,
     7,  7, 11, 12, 14, 63, 63, 63,
     9, 11, 13, 14, 63, 63, 63, 63,
    11, 11, 13, 14, 63, 63, 63, 63,
    11, 13, 14, 63, 63, 63, 63, 63,
    13, 14, 63, 63, 63, 63, 63, 63,
    13, 63, 63, 63, 63, 63, 63, 63,
    63, 63, 63, 63, 63, 63, 63, 63,
};
static const uint8_t light[64] = {
     4,  5,  6,  7,  9, 11, 13, 15,
     5,  5,  7,  8, 11, 13, 15, 17,
     6,  7,  9, 11, 13, 15, 15, 17,
     7,  7,  9, 11, 13, 15, 17, 19,
     7,  9, 11, 13, 14, 16, 19, 23,
     9, 11, 13, 14, 16, 19, 23, 29,
     9, 11, 13, 15, 17, 21, 28, 35,
    11, 13, 16, 17, 21, 28, 35, 41,
};
static const uint8_t standard[64] = {
     4,  4,  5,  5,  6,  7,  7,  9,
     4,  4,  5,  6,  7,  7,  9,  9,
     5,  5,  6,  7,  7,  9,  9, 10,
     5,  5,  6,  7,  7,  9,  9, 10,
     5,  6,  7,  7,  8,  9, 10, 12,
     6,  7,  7,  8,  9, 10, 12, 15,
     6,  7,  7,  9, 10, 11, 14, 17,
     7,  7,  9, 10, 11, 14, 17, 21,
};
static const uint8_t high[64] = {
     4,  4,  4,  4,  4,  4,  4,  4,
     4,  4,  4,  4,  4,  4,  4,  4,
     4,  4,  4,  4,  4,  4,  4,  4,
     4,  4,  4,  4,  4,  4,  4,  5,
     4,  4,  4,  4,  4,  4,  5,  5,
     4,  4,  4,  4,  4,  5,  5,  6,
     4,  4,  4,  4,  5,  5,  6,  7,
     4,  4,  4,  4,  5,  6,  7,  7,
};
// clang-format on

/* Smaller frames get more bits for each macroblock. These are the most macroblocks of each class
 * but the last: 720x576, 960x720 and 1440x1080. */
static const int size_classes[] = {1620, 2700, 6075};

static const struct {
    const char *name, *tag;
    int bits_per_mb[4]; /* by class */
    int finest_scale, usual_scale;
    const uint8_t *luma, *chroma;
} profiles[PRORES_PROFILES] = {
    [PRORES_PROXY] = {"proxy", "apco", {300, 242, 220, 194}, 4, 8, proxy_luma, proxy_chroma},
    [PRORES_LT] = {"lt", "apcs", {720, 560, 490, 440}, 1, 4, light, light},
    [PRORES_422] = {"422", "apcn", {1050, 808, 710, 632}, 1, 4, standard, standard},
    [PRORES_HQ] = {"hq", "apch", {1566, 1216, 1070, 950}, 1, 4, high, high},
    [PRORES_4444] = {"4444", "ap4h", {2350, 1828, 1600, 1425}, 1, 4, high, high},
    [PRORES_XQ] = {"xq", "ap4x", {3525, 2742, 2400, 2137}, 1, 3, high, high},
};

const char *prores_profile_name(prores_profile profile)
{
    return profiles[profile].name;
}

const char *prores_profile_tag(prores_profile profile)
{
    return profiles[profile].tag;
}

lg_chroma prores_profile_chroma(prores_profile profile)
{
    return profile >= PRORES_4444 ? LG_CHROMA_444 : LG_CHROMA_422;
}

profile_settings prores_profile_settings(prores_profile profile, int macroblocks, int depth)
{
    int size_class = 0;
    while (size_class < 3 && macroblocks > size_classes[size_class])
        size_class++;
    profile_settings settings = {.bits_per_mb = profiles[profile].bits_per_mb[size_class],
                                 .finest_scale = profiles[profile].finest_scale,
                                 .usual_scale = profiles[profile].usual_scale};
    /* A weight of 4 is one step of 10 bits. XQ has the rate to go finer, if the samples do. */
    const int halve = profile == PRORES_XQ && depth > 10;
    for (int i = 0; i < 64; i++) {
        settings.weights[0][i] = (uint8_t)((profiles[profile].luma[i] + halve) >> halve);
        settings.weights[1][i] = (uint8_t)((profiles[profile].chroma[i] + halve) >> halve);
    }
    return settings;
}
