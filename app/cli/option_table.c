/* Every option of every command. */
#include "base/pattern.h"
#include "cli/options.h"
#include "cli/steps.h"
#include "cli/values.h"

#define FIELD(name) offsetof(options, name)
#define LONGEST_TIME 1e8 /* seconds: three years */

enum {
    TAKES_MODELS = COMMAND_GRADE | COMMAND_BAKE | COMMAND_PREVIEW,
    RESOLVES = TAKES_MODELS | COMMAND_EVAL, /* fits the look to an input */
    TAKES_STEPS = RESOLVES | COMMAND_TRAIN,
    MEDIA = COMMAND_GRADE | COMMAND_INFO,
    READS_CLIPS = MEDIA | COMMAND_PREVIEW,
    MAKES_LUTS = COMMAND_BAKE | COMMAND_FIT | COMMAND_MATCH,
    WRITES = EVERY_COMMAND & ~(COMMAND_EVAL | COMMAND_DEVICES)
};

#define STEP(name, value, commands, parser) \
    name, value, commands, IN_RECIPE, parser, FIELD(look.list)

static const option step_options[] = {
    {STEP("--lut", "FILE|NAME|DIR", TAKES_STEPS, parse_lut),
     .help = "a LUT, a CLF or a built-in look; DIR has one for each input"},
    {STEP("--model", "FILE|auto", TAKES_MODELS | COMMAND_FIT, parse_model),
     .help = "a look that adapts to each picture"},
    {STEP("--convert", "FROM:TO", RESOLVES, parse_convert),
     .help = "between colour spaces; FROM may be auto"},
    {STEP("--cdl", "FILE[#ID]|DIR|NUMBERS", RESOLVES, parse_cdl),
     .help = "an ASC CDL; an ALE or EDL has one for each input"},
    {STEP("--exposure", "STOPS", RESOLVES, parse_exposure), .help = "a gain in linear light", -32,
     32},
    {STEP("--temperature", "T", RESOLVES, parse_temperature),
     .help = "-100 to 100; positive is warmer", -100, 100},
    {STEP("--tint", "T", RESOLVES, parse_tint), .help = "-100 to 100; positive is more magenta",
     -100, 100},
    {STEP("--contrast", "C", RESOLVES, parse_contrast), .help = "about 18% grey; 1 changes nothing",
     0.01, 100},
    {STEP("--saturation", "S", RESOLVES, parse_saturation), .help = "0 is grey; 1 changes nothing",
     0, 100},
    {0},
};

static const option look_options[] = {
    {STEP("--strength", "S", TAKES_STEPS | COMMAND_FIT, parse_strength),
     .help = "0 to 1, or 60%, for the step before it"},
    {STEP("--invert", NULL, TAKES_STEPS, parse_invert),
     .help = "undo the step before it, in place of applying it"},
    {STEP("--cdl-clamp", NULL, RESOLVES, parse_cdl_clamp),
     .help = "after --cdl: clamp to 0..1, as ASC 1.2 does"},
    {"--in-space", "[GLOB=]NAME", EVERY_COMMAND & ~COMMAND_DEVICES, IN_RECIPE, parse_in_space,
     FIELD(look.in_spaces), .help = "the colour space of all inputs, or of those that match"},
    {"--lut-space", "NAME|FILE.icc|input", RESOLVES | COMMAND_INFO, IN_RECIPE, parse_text,
     FIELD(look.lut_space), .help = "the space that LUTs expect; input gives them stored values"},
    {"--out-color", "bt709|hlg|pq", MEDIA | COMMAND_PREVIEW, IN_RECIPE, parse_choice,
     FIELD(look.out_color), .help = "convert to it, or after an unknown LUT tag as it"},
    {"--interp", "tetrahedral|trilinear", RESOLVES, IN_RECIPE, parse_choice,
     FIELD(look.interpolation), .help = "default: tetrahedral"},
    {"--dither", NULL, COMMAND_GRADE, IN_RECIPE, parse_switch, FIELD(look.dither),
     .help = "hide banding with an ordered dither"},
    {0},
};

static const option lut_options[] = {
    {"--lut-bits", "N", EVERY_COMMAND & ~COMMAND_DEVICES, IN_RECIPE, parse_int,
     FIELD(look.lut_bits), .help = "the depth of .3dl files, in place of a guess", 8, 16},
    {"--size", "N", MAKES_LUTS, AFFECTS_NONE, parse_int, FIELD(lut_size), .help = "nodes a side", 2,
     LG_MAX_3D_SIZE},
    {"--layout", "hald|strip|tiles", MAKES_LUTS, AFFECTS_NONE, parse_choice, FIELD(lut_layout),
     .help = "of a LUT that is written as a picture; default: hald"},
    {"--lut-dir", "FOLDER", COMMAND_PREVIEW, AFFECTS_NONE, parse_lut_pack, FIELD(look.list),
     .help = "show every LUT in it, each after any steps"},
    {"--list", NULL, COMMAND_INFO, AFFECTS_NONE, parse_switch, FIELD(list),
     .help = "list the looks that work by name"},
    {0},
};

static const option learn_options[] = {
    {"--from", "FILE", COMMAND_BAKE, AFFECTS_NONE, parse_text, FIELD(from),
     .help = "the photo or clip to freeze a model for"},
    {"--to", "FILE|FOLDER", COMMAND_MATCH, AFFECTS_NONE, parse_text, FIELD(match.reference),
     .help = "the photo, clip or folder to look like"},
    {"--each", NULL, COMMAND_MATCH, AFFECTS_NONE, parse_switch, FIELD(match.each),
     .help = "a LUT for each input, in a folder that --lut takes"},
    {"--time", "SECONDS", COMMAND_TRAIN, AFFECTS_NONE, parse_time, FIELD(train.seconds),
     .help = "train for this long, or stop --steps early", 1e-3, 1e7},
    {"--steps", "N", COMMAND_TRAIN, AFFECTS_NONE, parse_int, FIELD(train.steps),
     .help = "batches of 32; default without --time: 10000", 1, 1e8},
    {"--seed", "N", COMMAND_TRAIN, AFFECTS_NONE, parse_int, FIELD(train.seed),
     .help = "on the CPU, one seed and --steps give one file", 0, 2147483647},
    {"--resume", NULL, COMMAND_TRAIN, AFFECTS_NONE, parse_switch, FIELD(train.resume),
     .help = "go on from the output, and replace it if it improves"},
    {"--without", "attention|local|taps", COMMAND_TRAIN, AFFECTS_NONE, parse_flag,
     FIELD(train.without), .help = "leave a part out, to measure its worth"},
    {0},
};

static const option video_options[] = {
    {"--codec", "NAME", MEDIA, IN_RECIPE, parse_text, FIELD(video.codec),
     .help = "h264 hevc av1 vp9 ffv1 prores[-PROFILE] dnxhr[-PROFILE]..."},
    {"--crf", "N", MEDIA, IN_RECIPE, parse_real, FIELD(video.crf),
     .help = "lower is better; default: visually transparent", 0, 63},
    {"--bitrate", "R", MEDIA, IN_RECIPE, parse_bitrate, FIELD(video.bitrate),
     .help = "such as 25M, in place of --crf", 1e3, 1e11},
    {"--preset", "ultrafast|superfast|veryfast|faster|fast|medium|slow|slower|veryslow|placebo",
     MEDIA, IN_RECIPE, parse_choice, FIELD(video.preset),
     .help = "speed against size; default: medium, or faster for x264"},
    {"--encoder-opt", "K=V", MEDIA, IN_RECIPE, parse_encoder_option, FIELD(video.encoder_options),
     .help = "any option of the libavcodec encoder"},
    {"--pix-fmt", "NAME", MEDIA, IN_RECIPE, parse_text, FIELD(video.pixel_format),
     .help = "default: the source's depth, sampling and alpha"},
    {"--in-matrix", "bt601|bt709|bt2020|smpte240m|fcc", READS_CLIPS, IN_RECIPE, parse_choice,
     FIELD(video.in_matrix), .help = "override the source's tag"},
    {"--in-range", "limited|full|tv|pc", READS_CLIPS, IN_RECIPE, parse_choice,
     FIELD(video.in_range), .help = "override the source's tag"},
    {"--out-range", "limited|full|tv|pc", MEDIA, IN_RECIPE, parse_choice, FIELD(video.out_range),
     .help = "default: the source's"},
    {"--rate", "R", MEDIA, AFFECTS_CLIPS, parse_rate, FIELD(video.rate),
     .help = "a constant rate; of a sequence, 24 by default", 0.1, 1000},
    {"--audio", "copy|aac|pcm|none", MEDIA, AFFECTS_CLIPS, parse_choice, FIELD(video.audio),
     .help = "default: copy where players can play it"},
    {"--burn", "timecode|name|reel|frame", MEDIA, AFFECTS_CLIPS, parse_flags, FIELD(video.burn),
     .help = "draw these on the picture, as in timecode,name"},
    {"--keep-date", NULL, COMMAND_GRADE, AFFECTS_CLIPS, parse_switch, FIELD(video.keeps_date),
     .help = "give a clip its source's file date"},
    {"--start", "T", MEDIA, IN_RECIPE, parse_time, FIELD(range.start),
     .help = "begin this far into the clip", 0, LONGEST_TIME},
    {"--duration", "T", MEDIA, IN_RECIPE, parse_time, FIELD(range.duration),
     .help = "grade this much", 1e-6, LONGEST_TIME},
    {"--segment", "T", COMMAND_GRADE, AFFECTS_NONE, parse_time, FIELD(video.segment),
     .help = "grade in parts this long, so that a stopped run resumes", 1e-6, LONGEST_TIME},
    {"--salvage", NULL, MEDIA, IN_RECIPE, parse_switch, FIELD(video.salvage),
     .help = "keep what can be read of a damaged clip"},
    {0},
};

static const option photo_options[] = {
    {"--quality", "N", MEDIA, IN_RECIPE, parse_int, FIELD(photo.quality),
     .help = "1 to 100, which is lossless in HEIC, AVIF and WebP", 1, 100},
    {"--sampling", "444|422|420", MEDIA, IN_RECIPE, parse_choice, FIELD(photo.sampling),
     .help = "of a JPEG, HEIC or AVIF; default: the source's"},
    {0},
};

static const option media_options[] = {
    {"--for", "web|edit|proxy", MEDIA, AFFECTS_ALL, parse_choice, FIELD(media.purpose),
     .help = "the defaults for a kind of copy; other options win"},
    {"--format", "EXT", MEDIA, IN_RECIPE, parse_formats, FIELD(media.formats),
     .help = "or one of each kind, as in mov,jpg; default: the source's",
     .choices = format_choices},
    {"--scale", "50%|N|WxH", MEDIA, AFFECTS_ALL, parse_scale, FIELD(media.scale),
     .help = "a fraction, the longest side, or a box to fit within", 1, LG_MAX_IMAGE_SIDE},
    {"--strip", "location|gain-map|all", MEDIA, AFFECTS_ALL, parse_strip, FIELD(media.strip),
     .help = "leave that out; colour tags and orientation stay"},
    {"--at", "T", COMMAND_GRADE | COMMAND_PREVIEW | COMMAND_BAKE, AFFECTS_NONE, parse_time,
     FIELD(at), .help = "the time of a clip's frame, as for a still", 0, LONGEST_TIME},
    {"--first", "N", COMMAND_GRADE, AFFECTS_NONE, parse_int, FIELD(first_number),
     .help = "number a clip's frames from this; default: 1", 0, HIGHEST_FRAME_NUMBER},
    {"--report", "FILE.csv", COMMAND_GRADE, AFFECTS_NONE, parse_text, FIELD(report),
     .help = "list each input, and what was delivered for it"},
    {0},
};

static const option folder_options[] = {
    {"--dry-run", NULL, COMMAND_GRADE, AFFECTS_NONE, parse_switch, FIELD(batch.dry_run),
     .help = "list the work, and write nothing"},
    {"--shard", "K/N", COMMAND_GRADE, AFFECTS_NONE, parse_shard, FIELD(batch.shard),
     .help = "grade the Kth of N shares of a folder, or of one clip", 1, 100000},
    {"--memory", "SIZE", COMMAND_GRADE, AFFECTS_NONE, parse_size, FIELD(run.memory),
     .help = "a limit, such as 4G; default: half of the machine's", 0x1p20, 0x1p50},
    {"--sync", NULL, COMMAND_GRADE, AFFECTS_NONE, parse_switch, FIELD(batch.sync),
     .help = "name each photo only once the disk has it"},
    {0},
};

static const option general_options[] = {
    {"--output", "FILE", WRITES, AFFECTS_NONE, parse_text, FIELD(output.name),
     .help = "also -o; the extension picks the format"},
    {"--overwrite", NULL, WRITES, AFFECTS_NONE, parse_switch, FIELD(output.overwrite),
     .help = "replace an existing output, but never an input"},
    {"--device", "auto|cpu|cuda[:N]", COMMAND_GRADE | COMMAND_FIT | COMMAND_MATCH | COMMAND_TRAIN,
     AFFECTS_NONE, parse_device, FIELD(run.device),
     .help = "default: whichever should finish first", 0, 1023},
    {"--cpu-level", "c|avx2|avx512|neon", EVERY_COMMAND, AFFECTS_NONE, parse_choice,
     FIELD(run.cpu_level), .help = "default: $LUTGRADE_CPU_LEVEL, or the best"},
    {"--threads", "N", EVERY_COMMAND, AFFECTS_NONE, parse_int, FIELD(run.threads),
     .help = "default: the cores this process may use", 1, 1024},
    {"--json", NULL, EVERY_COMMAND & ~COMMAND_EVAL, AFFECTS_NONE, parse_switch, FIELD(json),
     .help = "print results as JSON"},
    {"--quiet", NULL, EVERY_COMMAND, AFFECTS_NONE, parse_switch, FIELD(quiet),
     .help = "print only warnings and errors"},
    {"--verbose", NULL, EVERY_COMMAND, AFFECTS_NONE, parse_switch, FIELD(verbose),
     .help = "explain each choice"},
    {"--help", NULL, EVERY_COMMAND, AFFECTS_NONE, parse_switch, FIELD(help), .help = "also -h"},
    {"--version", NULL, EVERY_COMMAND, AFFECTS_NONE, parse_switch, FIELD(version),
     .help = "print the version"},
    {0},
};

const option_group option_groups[] = {
    {"Steps, which apply left to right", step_options, FOR_ANY_INPUT},
    {"The look", look_options, FOR_ANY_INPUT},
    {"LUT files", lut_options, FOR_ANY_INPUT},
    {"Learning", learn_options, FOR_ANY_INPUT},
    {"Clips and photos", media_options, FOR_ANY_INPUT},
    {"Video", video_options, FOR_CLIPS},
    {"Photos", photo_options, FOR_PHOTOS},
    {"Folders", folder_options, FOR_ANY_INPUT},
    {"General", general_options, FOR_ANY_INPUT},
    {0},
};
