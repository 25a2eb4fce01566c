#include "lut/load.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "lut/colors.h"
#include "photo/picture_file.h"

static void pass_on_warning(void *warnings, const char *message)
{
    report_warning(warnings, "%s", message);
}

lg_read_options read_options(const reporter *warnings, int bits)
{
    return (lg_read_options){sizeof(lg_read_options), pass_on_warning, (void *)warnings, bits};
}

bool load_step_file(const char *path, size_t limit, look_digest *digest, buffer *content,
                    lg_error *error)
{
    struct stat status;
    lg_error why;
    if (!load_file_or_pipe(path, limit, content, &status, &why))
        return fail(error, "%s: %s", path, why.message);
    if (digest && S_ISREG(status.st_mode))
        hash_loaded_file(&digest->chain, span_of(content), status.st_mtime);
    else if (digest)
        digest->partial = true;
    return true;
}

/* The nodes a side of a Hald image, tiles or a strip of this size, or 0. */
static int nodes_of_shape(const lg_image *image)
{
    if (image->height > 1 && image->height <= LG_MAX_3D_SIZE &&
        image->width == image->height * image->height)
        return image->height;
    const int level = (int)lround(cbrt(image->width));
    return image->width == image->height && level > 1 && level <= 16 &&
                   level * level * level == image->width
               ? level * level
               : 0;
}

/* In each layout red starts again every `nodes` pixels, which leaves seams that no photo has. */
static bool has_seams(const color_list *pixels, int nodes)
{
    double within = 0, across = 0;
    for (size_t i = 1; i < pixels->count; i++)
        for (int c = 0; c < 3; c++)
            *(i % nodes ? &within : &across) += fabsf(pixels->rgb[i][c] - pixels->rgb[i - 1][c]);
    return across > within / 3;
}

/* Unless it is `named` as a LUT, an ordinary picture succeeds with no LUT. */
static bool read_picture(span file, const char *path, bool named, const reporter *warnings,
                         lg_lut **lut, lg_error *error)
{
    const photo_format *format = photo_format_of_bytes(file);
    picture stored;
    if (!picture_decode(&stored, file, path, error))
        return false;
    /* The library explains a wrong shape, and needs no pixels for that. */
    const int nodes = nodes_of_shape(&stored.image);
    color_list pixels = {0};
    bool ok =
        nodes ? colors_from_picture(&pixels, &stored, error) : colors_create(&pixels, 1, error);
    const bool ordinary = ok && nodes && !has_seams(&pixels, nodes);
    if (ok && (named || !ordinary))
        ok = lg_lut_read_pixels(*pixels.rgb, stored.image.width, stored.image.height, path, lut,
                                error) == LG_OK;
    if (ok && named && ordinary)
        report_warning(warnings,
                       "%s: this has the size of a Hald image, but looks like an ordinary picture",
                       path);
    else if (ok && !format_stores(format, STORES_LOSSLESSLY))
        report_warning(warnings, "%s: %s has blurred this table; use the %s if there is one", path,
                       format->name, list_photo_formats(LIST_NAMES, STORES_LOSSLESSLY).text);
    colors_free(&pixels);
    picture_free(&stored);
    return ok;
}

bool is_builtin_look(const char *name)
{
    struct stat status;
    if (stat(name, &status) == 0 && !S_ISDIR(status.st_mode))
        return false;
    for (int i = 0; lg_lut_builtin_name(i); i++)
        if (strcmp(name, lg_lut_builtin_name(i)) == 0)
            return true;
    return false;
}

static bool has_extension_among(const char *name, const char *const *extensions)
{
    while (*extensions && strcasecmp(extension_of(name), *extensions) != 0)
        extensions++;
    return *extensions != NULL;
}

bool names_cdl_file(const char *name)
{
    return has_extension_among(name,
                               (const char *const[]){".cc", ".ccc", ".cdl", ".ale", ".edl", NULL});
}

static bool has_lut_extension(const char *name)
{
    return names_cdl_file(name) ||
           has_extension_among(name,
                               (const char *const[]){".cube", ".3dl", ".csp", ".spi1d", ".spi3d",
                                                     ".spimtx", ".vlt", ".clf", NULL});
}

static bool load_picture(span file, const char *name, const lut_loader *loader, lg_look **step,
                         lg_error *error)
{
    lg_lut *lut = NULL;
    const bool ok = read_picture(file, name, !loader->skips_photos || has_lut_extension(name),
                                 loader->warnings, &lut, error) &&
                    (!lut || look_of_lut(lut, step, error));
    lg_lut_destroy(lut);
    return ok;
}

bool load_lut(const char *name, const lut_loader *loader, lg_look **step, lg_look_notes *notes,
              lg_error *error)
{
    struct stat status;
    *step = NULL;
    *notes = (lg_look_notes){.struct_size = sizeof *notes, .kind = LG_FILE_LUT};
    if (is_builtin_look(name)) {
        if (loader->digest)
            loader->digest->partial = true;
        return lg_look_create(step, error) == LG_OK &&
               lg_look_add_builtin(*step, name, 1, error) == LG_OK &&
               lg_builtin_notes(name, notes, error) == LG_OK;
    }
    if (!strpbrk(name, "./") && stat(name, &status) != 0 && errno == ENOENT)
        return fail(error, "%s: no such file or built-in look; lutgrade info --list names those",
                    name);
    const lg_read_options how = read_options(loader->warnings, loader->bits);
    buffer file = {0};
    bool ok = load_step_file(name, LG_MAX_LUT_BYTES, loader->digest, &file, error);
    if (ok && photo_format_of_bytes(span_of(&file)))
        ok = load_picture(span_of(&file), name, loader, step, error);
    else if (ok)
        ok = lg_look_create(step, error) == LG_OK &&
             lg_look_add_memory(*step, file.data, file.size, name, &how, 1, notes, error) == LG_OK;
    buffer_free(&file);
    return ok;
}

bool may_be_lut(const char *path)
{
    if (has_lut_extension(path))
        return true;
    picture header;
    lg_error ignored;
    return format_stores(photo_format_of_file(path), STORES_LOSSLESSLY) &&
           picture_read_header(&header, path, &ignored) && nodes_of_shape(&header.image);
}
