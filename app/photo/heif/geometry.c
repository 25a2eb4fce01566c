#include "photo/heif/geometry.h"

#include <math.h>

/* Any orientation is some quarter turns anticlockwise, and then perhaps a swap of left and right.
 */
typedef struct turn {
    int quarters;
    bool is_mirrored;
} turn;

static const int orientations[2][4] = {{1, 8, 3, 6}, {2, 7, 4, 5}};

void item_size(const item *it, uint64_t *width, uint64_t *height)
{
    const span ispe = item_property_after(it, "ispe", LITERAL(""));
    *width = span_number(ispe, 4, 4, BIG);
    *height = span_number(ispe, 8, 4, BIG);
}

void item_add_size(item_list *list, item *it, int width, int height)
{
    uint8_t ispe[12] = {0};
    store_number(ispe + 4, width, 4, BIG);
    store_number(ispe + 8, height, 4, BIG);
    item_add_property(list, it, "ispe", (span){ispe, sizeof ispe}, false);
}

void item_resize(item_list *list, item *it, int width, int height)
{
    uint64_t old_width, old_height;
    item_size(it, &old_width, &old_height);
    const bool is_turned = (old_width > old_height) != (width > height);
    item sized = {0};
    item_add_size(list, &sized, is_turned ? height : width, is_turned ? width : height);
    for (int i = 0; i < it->property_count && sized.property_count; i++)
        if (box_is(&it->properties[i].box, "ispe"))
            it->properties[i] = sized.properties[0];
}

/* "imir" has 0 for a swap of top and bottom, and 1 for left and right. */
static void apply_to_turn(turn *t, const box *b)
{
    const int value = (int)span_number(b->content, 0, 1, BIG);
    if (box_is(b, "irot")) {
        t->quarters += t->is_mirrored ? -value : value;
    } else if (box_is(b, "imir")) {
        t->quarters += value & 1 ? 0 : 2;
        t->is_mirrored = !t->is_mirrored;
    }
    t->quarters &= 3;
}

static double fraction(span clap, int index)
{
    const double below = (double)span_number(clap, 8 * index + 4, 4, BIG);
    return below > 0 ? (int32_t)span_number(clap, 8 * index, 4, BIG) / below : NAN;
}

/* "clap" has a size, and how far its centre is from that of the picture as turned so far. */
static bool apply_crop(geometry *g, turn t, span clap)
{
    double width = round(fraction(clap, t.quarters % 2)),
           height = round(fraction(clap, 1 - t.quarters % 2));
    double right = t.is_mirrored ? -fraction(clap, 2) : fraction(clap, 2), down = fraction(clap, 3);
    for (int i = 0; i < t.quarters; i++) {
        const double was_right = right;
        right = -down;
        down = was_right;
    }
    const double x = floor((g->crop.width - width) / 2 + right),
                 y = floor((g->crop.height - height) / 2 + down);
    if (!(x >= 0 && y >= 0 && width >= 1 && height >= 1 && x + width <= g->crop.width &&
          y + height <= g->crop.height))
        return false;
    g->crop.x += (int)x;
    g->crop.y += (int)y;
    g->crop.width = (int)width;
    g->crop.height = (int)height;
    return true;
}

bool geometry_read(const item *it, geometry *g)
{
    *g = (geometry){g->width, g->height, .crop = {0, 0, (int)g->width, (int)g->height}};
    turn t = {0};
    for (int i = 0; i < it->property_count; i++) {
        const box *b = &it->properties[i].box;
        if (box_is(b, "clap") && !apply_crop(g, t, b->content))
            return false;
        apply_to_turn(&t, b);
    }
    g->orientation = orientations[t.is_mirrored][t.quarters];
    return true;
}

static void add_orientation(item_list *list, item *it, int orientation)
{
    for (int i = 0; i < 8; i++) {
        if (orientations[i / 4][i % 4] != orientation)
            continue;
        if (i % 4)
            item_add_property(list, it, "irot", (span){&(uint8_t){i % 4}, 1}, true);
        if (i / 4)
            item_add_property(list, it, "imir", LITERAL("\1"), true);
    }
}

void geometry_write(item_list *list, item *it, const geometry *g)
{
    const int spare_width = (int)g->width - g->crop.width,
              spare_height = (int)g->height - g->crop.height;
    const int32_t fractions[] = {g->crop.width,
                                 1,
                                 g->crop.height,
                                 1,
                                 2 * g->crop.x - spare_width,
                                 2,
                                 2 * g->crop.y - spare_height,
                                 2};
    uint8_t clap[sizeof fractions];
    for (int i = 0; i < COUNT(fractions); i++)
        store_number(clap + 4 * i, (uint32_t)fractions[i], 4, BIG);
    if (spare_width || spare_height)
        item_add_property(list, it, "clap", (span){clap, sizeof clap}, true);
    add_orientation(list, it, g->orientation);
}

void geometry_restate(item_list *list, item *it)
{
    if (item_property_after(it, "clap", LITERAL("")).data)
        return;
    turn t = {0};
    int kept = 0;
    for (int i = 0; i < it->property_count; i++) {
        const box *b = &it->properties[i].box;
        apply_to_turn(&t, b);
        if (!box_is(b, "irot") && !box_is(b, "imir"))
            it->properties[kept++] = it->properties[i];
    }
    it->property_count = kept;
    add_orientation(list, it, orientations[t.is_mirrored][t.quarters]);
}
