#include "look/look.h"

#include "base/error.h"
#include "base/hash.h"
#include "color/icc.h"

void look_free(loaded_look *l)
{
    lg_look_destroy(l->steps);
    buffer_free(&l->lut_profile);
}

bool look_has_model(const look_settings *settings)
{
    for (int i = 0; i < settings->list.count; i++)
        if (settings->list.steps[i].is_model)
            return true;
    return false;
}

/* Makes the conversions into the space that the steps expect and back. Either is NULL if the two
 * spaces are the same. */
static bool convert_there_and_back(const loaded_look *l, const color_space *input, lg_look **there,
                                   lg_look **back, lg_error *error)
{
    const span expected = span_of(&l->lut_profile);
    if (color_space_is_hdr(input))
        return fail(error, "it is HDR, which --lut-space does not convert; use a LUT made for it");
    if (!icc_describe(input->icc).usable)
        return fail(error, "its colour profile is unusable, so --lut-space cannot convert it");
    return icc_conversion(input->icc, expected, there, error) &&
           (!*there || icc_conversion(expected, input->icc, back, error));
}

bool look_resolve(const loaded_look *l, medium kind, const color_space *input,
                  resolved_look *resolved, lg_error *error)
{
    static const color_space outputs[] = {
        [OUT_COLOR_BT709] = {.primaries = PRIMARIES_BT709, .transfer = TRANSFER_BT709},
        [OUT_COLOR_HLG] = {.primaries = PRIMARIES_BT2020, .transfer = TRANSFER_HLG},
        [OUT_COLOR_PQ] = {.primaries = PRIMARIES_BT2020, .transfer = TRANSFER_PQ}};
    const look_settings *settings = l->settings;
    const bool retagged = kind == MEDIUM_CLIP && settings->out_color;
    *resolved =
        (resolved_look){settings, .output = retagged ? outputs[settings->out_color] : *input,
                        .retagged = retagged, .hash = l->digest.chain};
    buffer_add(&resolved->profile, resolved->output.icc);
    resolved->output.icc = span_of(&resolved->profile);
    if (resolved->profile.failed)
        return fail(error, "out of memory");
    for (int i = 0; i < settings->list.count; i++)
        hash_text(&resolved->hash, settings->list.steps[i].name);

    lg_look *there = NULL, *back = NULL;
    bool ok = kind != MEDIUM_PHOTO || !settings->lut_space ||
              convert_there_and_back(l, input, &there, &back, error);
    resolved->converts = ok && back;
    if (resolved->converts)
        hash_bytes(&resolved->hash, input->icc.data, input->icc.size);
    const lg_look *const parts[] = {there, l->steps, back};
    ok = ok && lg_look_join(parts + !back, back ? 3 : 1, &resolved->steps, error) == LG_OK;
    lg_look_destroy(there);
    lg_look_destroy(back);
    return ok;
}

void resolved_look_free(resolved_look *resolved)
{
    lg_look_destroy(resolved->steps);
    buffer_free(&resolved->profile);
    *resolved = (resolved_look){0};
}
