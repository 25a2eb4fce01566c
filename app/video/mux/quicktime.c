#include "video/mux/quicktime.h"

#include "run/strip.h"
#include "video/mux/metadata.h"
#include "video/quicktime/finish.h"

enum {
    INDEX_BYTES_A_PACKET = 40,
    SOUND_PACKETS_A_SECOND = 100,
    INDEX_BYTES_A_TRACK = 16 << 10
};

/* The muxer puts the index first by moving all else, which for an editing codec takes as long as
 * writing it did. There a generous gap costs little. 0 leaves it to the muxer. */
static int64_t room_for_index(const output_plan *plan)
{
    const clip_info *clip = plan->clip;
    if (!codec_is(plan->video.parameters->codec_id, "prores,dnxhd,v210,rawvideo") ||
        clip_seconds(clip) <= 0)
        return 0;
    const double packets =
        (clip_seconds(clip) + 1) * plan->track_count *
        FFMAX(av_q2d(plan->rate), plan->track_count > 1 ? SOUND_PACKETS_A_SECOND : 0);
    double bytes = packets * INDEX_BYTES_A_PACKET + (plan->track_count + 1.0) * INDEX_BYTES_A_TRACK;
    for (int i = 0; i < plan->track_count; i++)
        bytes += 2 * plan->tracks[i].in->attached_pic.size;
    return bytes < LARGEST_MOVIE_HEADER / 4.0 ? (int64_t)bytes : 0;
}

int quicktime_set_options(const output_plan *plan, AVFormatContext *format, AVDictionary **options)
{
    const video_color *c = &plan->frames.color;
    /* By itself the muxer writes colour tags only if all three are given. */
    const bool tagged = c->primaries_tag != AVCOL_PRI_UNSPECIFIED ||
                        c->transfer_tag != AVCOL_TRC_UNSPECIFIED ||
                        (c->matrix && c->matrix_tag != AVCOL_SPC_UNSPECIFIED);
    char flags[80];
    snprintf(flags, sizeof flags, "0%s%s%s", room_for_index(plan) ? "" : "+faststart",
             tagged ? "+write_colr" : "", metadata_needs_keys(plan) ? "+use_metadata_tags" : "");
    int code = av_dict_set(options, "movflags", flags, 0);
    if (code >= 0 && plan->container->brand)
        code = av_dict_set(options, "brand", plan->container->brand, 0);
    /* The default rounds to 1 ms. */
    if (code >= 0 && av_opt_find(format->priv_data, "movie_timescale", NULL, 0, 0))
        code = av_dict_set(options, "movie_timescale", "90000", 0);
    return code;
}

/* `tracks` has room for each of the plan's. */
static carry carry_of(const output_plan *plan, carried_track *tracks)
{
    carry c = {span_of(&plan->clip->movie_header), plan->frames.keeps_space, .tracks = tracks,
               .is_cropped = reshaping_moves_pixels(&plan->frames.shape),
               .only_picture = plan->settings->strip & STRIP_LOCATION};
    for (const track *t = plan->tracks; t < plan->tracks + plan->track_count; t++)
        if (track_is_written(t) && !is_cover_art(t->in))
            tracks[c.track_count++] =
                (carried_track){t->in->id, t->out_index + 1, t->action == TRACK_GRADED,
                                t->in->codecpar->codec_type == AVMEDIA_TYPE_DATA};
    return c;
}

int64_t quicktime_gap(const output_plan *plan)
{
    carried_track tracks[MOST_TRACKS];
    const carry c = carry_of(plan, tracks);
    return room_for_index(plan) + (int64_t)carry_growth(&c);
}

bool quicktime_finish(const output_plan *plan, const char *path, int64_t gap, lg_error *error)
{
    carried_track tracks[MOST_TRACKS];
    const carry c = carry_of(plan, tracks);
    return !gap || finish_movie(path, gap, &c, error);
}

void quicktime_describe_boxes(const output_plan *plan, char *text, size_t size)
{
    carried_track tracks[MOST_TRACKS];
    const carry c = carry_of(plan, tracks);
    carry_describe(&c, text, size);
}
