#include "lut/load.h"

#include <errno.h>
#include <math.h>

#include <string.h>
#include <sys/stat.h>

#include "cli/report.h"
#include "lut/colours.h"
#include "photo/picture.h"

static void print_warning(void *opaque, const char *message)
{
    (void)opaque;
    report_warning("%s", message);
}

/* The nodes a side of a Hald image or tiles of this size, or 0. */
static int nodes_of_shape(const lg_image *image)
{
    const int level = (int)lround(cbrt(image->width));
    return image->width == image->height && level > 1 && level <= 16 &&
                   level * level * level == image->width
               ? level * level
               : 0;
}

/* In either layout red starts again every `nodes` pixels, which leaves seams that no photo has. */
static bool has_seams(const colour_list *pixels, int nodes)
{
    double within = 0, across = 0;
    for (size_t i = 1; i < pixels->count; i++)
        for (int c = 0; c < 3; c++)
            *(i % nodes ? &within : &across) += fabsf(pixels->rgb[i][c] - pixels->rgb[i - 1][c]);
    return across > within / 3;
}

/* Unless it is `named` as a LUT, an ordinary picture succeeds with no LUT. */
static bool load_picture(const char *path, bool named, lg_lut **lut, lg_error *error)
{
    picture stored;
    if (!picture_read(&stored, path, 0, error))
        return false;
    /* The library explains a wrong shape, and needs no pixels for that. */
    const int nodes = nodes_of_shape(&stored.image);
    colour_list pixels = {0};
    bool ok =
        nodes ? colours_from_picture(&pixels, &stored, error) : colours_create(&pixels, 1, error);
    const bool ordinary = ok && nodes && !has_seams(&pixels, nodes);
    if (ok && (named || !ordinary))
        ok = lg_lut_read_pixels(*pixels.rgb, stored.image.width, stored.image.height, path, lut,
                                error) == LG_OK;
    if (ok && named && ordinary)
        report_warning("%s: this has the size of a Hald image, but looks like an ordinary picture",
                       path);
    else if (ok && picture_type_of_file(path) == PICTURE_JPEG)
        report_warning("%s: JPEG has blurred this table; use the PNG or TIFF if there is one",
                       path);
    colours_free(&pixels);
    picture_free(&stored);
    return ok;
}

bool is_builtin_look(const char *name)
{
    struct stat facts;
    if (stat(name, &facts) == 0 && !S_ISDIR(facts.st_mode))
        return false;
    for (int i = 0; lg_lut_builtin_name(i); i++)
        if (strcmp(name, lg_lut_builtin_name(i)) == 0)
            return true;
    return false;
}

static bool has_lut_extension(const char *name)
{
    static const char *const extensions[] = {".cube", ".3dl", ".csp", ".spi1d", ".spi3d"};
    const char *dot = strrchr(name, '.');
    for (int i = 0; dot && i < COUNT(extensions); i++)
        if (strcasecmp(dot, extensions[i]) == 0)
            return true;
    return false;
}

bool load_lut(const char *name, const options *o, lg_lut **lut, lg_error *error)
{
    struct stat facts;
    *lut = NULL;
    if (is_builtin_look(name))
        return lg_lut_create_builtin(name, lut, error) == LG_OK;
    if (!strpbrk(name, "./") && stat(name, &facts) != 0 && errno == ENOENT)
        return fail(error, "%s: no such file or built-in look; lutgrade info --list names those",
                    name);
    if (picture_type_of_file(name) != PICTURE_NONE)
        return load_picture(name, true, lut, error);
    const lg_read_options how = {sizeof how, print_warning, NULL, o->lut.bits};
    return lg_lut_read_file(name, &how, lut, error) == LG_OK;
}

bool may_be_lut(const char *path)
{
    if (has_lut_extension(path))
        return true;
    const picture_type type = picture_type_of_file(path);
    picture header;
    lg_error ignored;
    return (type == PICTURE_PNG || type == PICTURE_TIFF) &&
           picture_read_header(&header, path, &ignored) && nodes_of_shape(&header.image);
}

bool load_if_lut(const char *name, const options *o, lg_lut **lut, lg_error *error)
{
    *lut = NULL;
    return has_lut_extension(name) || picture_type_of_file(name) == PICTURE_NONE
               ? load_lut(name, o, lut, error)
               : load_picture(name, false, lut, error);
}
