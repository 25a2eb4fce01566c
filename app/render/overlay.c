/* Draws a label on a picture, where the picture is. */
#include "render/devices.h"
#include "render/kernels.h"

/* White at 203 nits in HDR, and well below the top of a log curve. */
static float level_of_letters(const color_space *space)
{
    const lg_transfer curve = space->formula.transfer;
    return curve == LG_TRANSFER_PQ                                   ? 0.58f
           : curve == LG_TRANSFER_HLG || color_space_is_scene(space) ? 0.75f
                                                                     : 1;
}

static void set_levels(stamp *s, const picture *p, const picture_channel *c)
{
    const bool is_integer = !is_float(&p->format);
    const float top = is_integer ? (float)((1 << c->depth) - 1) : 1,
                unit = is_integer ? (float)(1 << (c->depth - 8)) : 0;
    const bool is_limited = is_integer && p->format.range == LG_RANGE_LIMITED;
    s->dark = c->is_alpha ? top : c->is_chroma ? 128 * unit : is_limited ? 16 * unit : 0;
    s->light = c->is_alpha || c->is_chroma
                   ? s->dark
                   : s->dark + level_of_letters(&p->space) * (is_limited ? 219 * unit : top);
}

/* Where the label lies as the picture is stored, and the way through its ink. */
static stamp place_label(const text_label *l, const uint8_t *ink, int x, int y, turning turn,
                         const picture *p)
{
    const int width = turn.transposes ? p->image.height : p->image.width,
              height = turn.transposes ? p->image.width : p->image.height;
    ptrdiff_t across = 1, down = l->stride;
    if (turn.flips_across) {
        x = width - x - l->width;
        ink += l->width - 1;
        across = -across;
    }
    if (turn.flips_down) {
        y = height - y - l->height;
        ink += (l->height - 1) * down;
        down = -down;
    }
    x &= ~1;
    y &= ~1;
    return turn.transposes ? (stamp){ink, down, across, .place = {y, x, l->height, l->width}}
                           : (stamp){ink, across, down, .place = {x, y, l->width, l->height}};
}

static void stamp_on_cpu(const stamp *s, const picture_channel *c)
{
    for (int y = 0; y < s->place.height >> c->halved_y; y++)
        for (int x = 0; x < s->place.width >> c->halved_x; x++)
            stamp_sample(s, c, x, y);
}

bool render_label(renderer *r, const text_label *l, int x, int y, turning turn, const picture *onto,
                  lg_error *error)
{
    const bool on_gpu = onto->device == LG_DEVICE_CUDA;
    const size_t size = l->ink.size;
    if (!(LG_HAVE_CUDA && on_gpu ? renderer_reserve(r, &r->scratch, size, error) &&
                                       gpu_copy_rows(r->scratch->data, size, l->ink.data, size,
                                                     size, 1, r->stream, error)
                                 : picture_wait(onto, error)))
        return false;
    stamp s = place_label(l, on_gpu ? r->scratch->data : l->ink.data, x, y, turn, onto);
    bool ok = true;
    for (int i = 0; ok && i < channel_count(&onto->format); i++) {
        const picture_channel c = channel_of(onto, i);
        set_levels(&s, onto, &c);
        if (LG_HAVE_CUDA && on_gpu)
            ok = gpu_check(stamp_on_cuda(&s, &c, r->stream), "draw a label", error);
        else
            stamp_on_cpu(&s, &c);
    }
    return LG_HAVE_CUDA && on_gpu ? renderer_finish(r, onto, ok, error) : ok;
}
