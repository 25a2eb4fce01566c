#include "cli/options.h"

const option lut_option_table[] = {
    {"--lut-bits", "N", EVERY_COMMAND & ~COMMAND_DEVICES, parse_int, FIELD(lut.bits),
     "the depth of .3dl files, in place of a guess", 8, 16},
    {"--size", "N", COMMAND_BAKE | COMMAND_FIT, parse_int, FIELD(lut.size), "nodes a side", 2,
     LG_MAX_3D_SIZE},
    {"--lut-dir", "FOLDER", COMMAND_PREVIEW, parse_text, FIELD(lut.folder),
     .help = "show every LUT in it, each after any steps"},
    {"--at", "T", COMMAND_PREVIEW | COMMAND_BAKE, parse_time, FIELD(lut.at),
     "the time of a clip's frame; default: 0", 0, 1e8},
    {"--list", NULL, COMMAND_INFO, parse_switch, FIELD(lut.list),
     .help = "list the looks that work by name"},
    {0},
};
