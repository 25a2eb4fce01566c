#include "cli/options.h"

#include "cli/report.h"
#include "photo/picture.h"

static bool parse_format(const option *o, const char *text, void *field, lg_error *error)
{
    char extension[8];
    snprintf(extension, sizeof extension, ".%s", text + (*text == '.'));
    *(int *)field = picture_type_of_name(extension);
    return *(int *)field || fail(error, "one of %s", o->value);
}

enum {
    PHOTOS = COMMAND_GRADE | COMMAND_INFO
};

const option photo_option_table[] = {
    {"--format", "jpg|png|tif", PHOTOS, parse_format, FIELD(photo.format),
     .help = "default: the output's extension, or the source's"},
    {"--quality", "N", PHOTOS, parse_int, FIELD(photo.quality),
     "of a JPEG, 1 to 100; default: the source's, or 95", 1, 100},
    {"--sampling", "444|422|420", PHOTOS, parse_choice, FIELD(photo.sampling),
     .help = "of a JPEG's chroma; default: the source's, or 444"},
    {"--lut-space", "srgb|FILE.icc", PHOTOS, parse_text, FIELD(photo.lut_space),
     .help = "convert into the space the look was made for, and back"},
    {0},
};
