#include "cpu/cpu.h"

typedef struct row_state {
    uint32_t offset; /* of its first slice */
    uint32_t damage;
} row_state;

/* The decoder's scratch. The table is filled when it is allocated. */
typedef struct workspace {
    short_codes codes;
    row_state rows[2 * PRORES_MAX_SIDE / 32];
} workspace;

typedef struct job {
    const decoding *d;
    const cpu_kernels *kernels;
    const uint8_t *packet;
    size_t size;
    const lg_image *image;
    const short_codes *codes;
    row_state *rows;
} job;

static int slice_size(const job *j, int index)
{
    const int count = j->d->layout.picture_slices;
    return (int)get_be16(j->packet + j->d->slice_table[index >= count] + 2 * (index % count));
}

/* Fills the region even if the data is damaged, and returns false then. */
static bool decode_component(const job *j, slice s, int component, component_data data, float scale)
{
    const decoding *d = j->d;
    const region r = slice_region(&d->layout, j->image, s, component);
    if (component == ALPHA)
        return j->kernels->decode_alpha(data, d->alpha_bits, &r, d->dct->depth);
    _Alignas(32) int16_t levels[MAX_SAMPLES + LEVEL_PADDING];
    memset(levels, 0, ((64 << r.block_log2) + LEVEL_PADDING) * sizeof *levels);
    const bool read = is_gray(data, component) ||
                      j->kernels->read_levels(j->codes, data, 1 << r.block_log2, levels);
    j->kernels->inverse(&d->dct[component != LUMA], scale, levels, &r);
    return read;
}

/* Returns the slice's damage code, or 0. */
static uint32_t decode_slice(const job *j, slice s, const uint8_t *bytes, int size)
{
    const decoding *d = j->d;
    uint32_t damage = 0;
    for (int component = 0; component < ALPHA + d->fill_alpha; component++) {
        component_data data;
        const bool found = find_component(bytes, size, component, &data);
        const bool read = decode_component(j, s, component, data, slice_scale(bytes));
        if (!damage && !(found && read))
            damage = damage_code(&d->layout, s, found ? component : SLICE_HEADER);
    }
    return damage;
}

/* For the slices that end too near the end of the packet. */
__attribute__((noinline)) static uint32_t decode_padded(const job *j, slice s, const uint8_t *bytes,
                                                        int size)
{
    uint8_t padded[UINT16_MAX + READ_PADDING];
    memcpy(padded, bytes, size);
    memset(padded + size, 0, READ_PADDING);
    return decode_slice(j, s, padded, size);
}

static void decode_row(void *context, int row)
{
    const job *j = context;
    const frame_layout *layout = &j->d->layout;
    size_t at = j->rows[row].offset;
    for (int i = row * layout->row_slices; i < (row + 1) * layout->row_slices; i++) {
        const int size = slice_size(j, i);
        const uint32_t damage = (at + size + READ_PADDING <= j->size
                                     ? decode_slice
                                     : decode_padded)(j, slice_at(layout, i), j->packet + at, size);
        if (damage > j->rows[row].damage)
            j->rows[row].damage = damage;
        at += size;
    }
}

static void find_rows(const job *j)
{
    const frame_layout *layout = &j->d->layout;
    for (int picture = 0, row = 0, i = 0; picture < layout->pictures; picture++) {
        uint32_t at = j->d->slice_table[picture] + 2 * layout->picture_slices;
        for (int y = 0; y < layout->mb_rows; y++) {
            j->rows[row++] = (row_state){.offset = at};
            for (int x = 0; x < layout->row_slices; x++)
                at += slice_size(j, i++);
        }
    }
}

lg_status prores_cpu_decode(const prores_device *device, const decoding *d, scratch *s,
                            const uint8_t *packet, size_t size, const lg_image *image,
                            prores_damage *damage, lg_error *error)
{
    const int rows = d->layout.pictures * d->layout.mb_rows;
    if (!s->memory) {
        TRY(prores_cpu_reserve(device, s, sizeof(workspace), error));
        prores_fill_short_codes(&((workspace *)s->memory)->codes);
    }
    workspace *w = s->memory;
    job j = {d, prores_cpu_kernels(device), packet, size, image, &w->codes, w->rows};
    find_rows(&j);
    prores_each_row(device, &d->layout, decode_row, &j);
    damage->code = 0;
    for (int row = 0; row < rows; row++)
        if (j.rows[row].damage > damage->code)
            damage->code = j.rows[row].damage;
    return LG_OK;
}
