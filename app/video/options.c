#include "cli/options.h"

#include <string.h>

#include "cli/report.h"

#define LONGEST_TIME 1e8 /* seconds: three years */

static bool parse_bitrate(const option *o, const char *text, void *field, lg_error *error)
{
    double *rate = field;
    const char *unit = scan_number(text, rate);
    if (unit && *unit && strchr("kKmMgG", *unit)) {
        *rate *= strchr("kK", *unit) ? 1e3 : strchr("mM", *unit) ? 1e6 : 1e9;
        unit++;
    }
    if (!unit || *unit || *rate < o->low || *rate > o->high)
        return fail(error, "bits a second from 1k to 100G, such as 800k or 25M");
    return true;
}

static bool parse_encoder_option(const option *o, const char *text, void *field, lg_error *error)
{
    (void)o;
    encoder_option_list *list = field;
    if (list->count == MOST_ENCODER_OPTIONS)
        return fail(error, "at most %d of these", MOST_ENCODER_OPTIONS);
    list->pairs[list->count++] = text;
    return (text[0] != '=' && strchr(text, '=')) || fail(error, "KEY=VALUE, such as tune=film");
}

enum {
    CLIPS = COMMAND_GRADE | COMMAND_INFO,
    READS = CLIPS | COMMAND_PREVIEW
};

const option video_option_table[] = {
    {"--codec", "NAME", CLIPS, parse_text, FIELD(video.codec),
     .help = "h264 hevc av1 vp9 prores dnxhr ffv1, or an encoder"},
    {"--crf", "N", CLIPS, parse_real, FIELD(video.crf),
     "lower is better; default: visually transparent", 0, 63},
    {"--bitrate", "R", CLIPS, parse_bitrate, FIELD(video.bitrate), "such as 25M, in place of --crf",
     1e3, 1e11},
    {"--preset", "ultrafast|superfast|veryfast|faster|fast|medium|slow|slower|veryslow|placebo",
     CLIPS, parse_choice, FIELD(video.preset),
     .help = "encoding speed against size; default: medium"},
    {"--encoder-opt", "K=V", CLIPS, parse_encoder_option, FIELD(video.encoder_options),
     .help = "any option of the libavcodec encoder"},
    {"--pix-fmt", "NAME", CLIPS, parse_text, FIELD(video.pixel_format),
     .help = "default: the source's depth, sampling and alpha"},
    {"--in-matrix", "bt601|bt709|bt2020|smpte240m|fcc", READS, parse_choice, FIELD(video.in_matrix),
     .help = "override the source's tag"},
    {"--in-range", "limited|full|tv|pc", READS, parse_choice, FIELD(video.in_range),
     .help = "override the source's tag"},
    {"--out-range", "limited|full|tv|pc", CLIPS, parse_choice, FIELD(video.out_range),
     .help = "default: the source's"},
    {"--out-color", "bt709|hlg|pq", CLIPS, parse_choice, FIELD(video.out_color),
     .help = "the colour space that the look produces"},
    {"--start", "T", CLIPS, parse_time, FIELD(video.start), "begin this far into the clip", 0,
     LONGEST_TIME},
    {"--duration", "T", CLIPS, parse_time, FIELD(video.duration), "grade this much", 1e-6,
     LONGEST_TIME},
    {"--salvage", NULL, CLIPS, parse_switch, FIELD(video.salvage),
     .help = "keep what can be read of a damaged clip"},
    {0},
};
