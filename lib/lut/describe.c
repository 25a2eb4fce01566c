#include "base/error.h"
#include "base/sized.h"
#include "lut/lut.h"
#include "text/notes.h"

lg_status lg_lut_describe(const lg_lut *lut, lg_lut_info *info, lg_error *error)
{
    LG_REQUIRE(lut, error);
    const lg_stored_table *first = &lut->tables[0], *last = &lut->tables[lut->table_count - 1];
    lg_lut_info ours = {
        .format = lut->format,
        .quirks = lut->quirks,
        .bits = lut->bits,
        .shaper_size = first != last ? first->size[0] : 0,
        .dimensions = last->dimensions,
        .uneven = first->positions != NULL,
    };
    const size_t count = (size_t)last->size[0] * last->size[1] * last->size[2];
    for (int c = 0; c < 3; c++) {
        ours.size[c] = last->size[last->dimensions == 3 ? c : 0];
        ours.domain_min[c] = first->positions ? first->positions[0].rgb[c] : first->domain_min[c];
        ours.domain_max[c] =
            first->positions ? first->positions[first->size[0] - 1].rgb[c] : first->domain_max[c];
        ours.value_min[c] = ours.value_max[c] = last->nodes[0].rgb[c];
        for (size_t i = 1; i < count; i++) {
            ours.value_min[c] = lg_min(ours.value_min[c], last->nodes[i].rgb[c]);
            ours.value_max[c] = lg_max(ours.value_max[c], last->nodes[i].rgb[c]);
        }
    }
    return lg_sized_write(info, &ours, sizeof ours, "lg_lut_info", error);
}

lg_status lg_lut_get_notes(const lg_lut *lut, lg_look_notes *notes, lg_error *error)
{
    LG_REQUIRE(lut, error);
    LG_REQUIRE(notes, error);
    return lg_notes_export(notes, &lut->notes, error);
}

lg_status lg_lut_set_notes(lg_lut *lut, const lg_look_notes *notes, lg_error *error)
{
    LG_REQUIRE(lut, error);
    lg_look_notes ours;
    LG_TRY(lg_notes_import(&ours, notes, error));
    ours.kind = LG_FILE_LUT;
    lut->notes = ours;
    return LG_OK;
}
