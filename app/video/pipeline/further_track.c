#include "video/pipeline/further_track.h"

#include "video/decode/source.h"
#include "video/plan/planner.h"
#include "video/render/frame_renderer.h"

struct further_track {
    job job, *whole;
    clip_info clip;
    output_plan plan;
    source source;
    renderer renderer;
    frame_renderer frame_renderer;
    encoder encoder;
    muxer *muxer;
    int64_t reached;
    further_track *next;
};

static bool pass_on_failure(const further_track *f)
{
    return !f->job.failed || job_fail(f->whole, "%s (track %d)", f->job.error.message,
                                      f->source.demuxer.options.track - 1);
}

static bool write_packet(void *m, AVPacket *packet)
{
    return muxer_put_video(m, packet);
}

static bool open_track(further_track *f, const output_plan *whole, track *t)
{
    job_init_helper(&f->job, f->whole, f->whole->input);
    f->job.range = f->whole->range;
    f->plan = (output_plan){&f->job, whole->settings, &f->clip, whole->container,
                            .threads = whole->threads};
    renderer_open(&f->renderer, f->job.run, LG_DEVICE_CPU, &(lg_error){0});
    frame_renderer_init(&f->frame_renderer, &f->plan, &f->renderer, false);
    const demuxer_options how = {whole->settings->salvage, .track = t->in->index + 1};
    if (!source_open(&f->source, &f->job, whole->settings, how, &f->clip) ||
        !source_probe(&f->source)) {
        if (!f->source.is_out_of_range)
            return pass_on_failure(f);
        t->action = TRACK_DROPPED;
        f->job.failed = false;
        f->reached = INT64_MAX;
        return true;
    }
    f->clip.origin = whole->clip->origin;
    if (!plan_picture(&f->plan, &f->encoder))
        return pass_on_failure(f);
    t->picture = &f->plan;
    f->encoder.write = write_packet;
    f->encoder.context = f->muxer;
    source_start(&f->source, f->plan.rate);
    return true;
}

bool further_tracks_open(further_track **list, output_plan *plan, muxer *m)
{
    for (track *t = plan->tracks; t < plan->tracks + plan->track_count; t++) {
        if (t->action != TRACK_GRADED || t->picture)
            continue;
        further_track *f = av_malloc(sizeof *f);
        if (!f)
            return job_fail_memory(plan->job);
        *f = (further_track){.whole = plan->job, .muxer = m, .reached = INT64_MIN, .next = *list};
        *list = f;
        if (!open_track(f, plan, t))
            return false;
    }
    return true;
}

void further_tracks_close(further_track *list)
{
    for (further_track *f; (f = list); av_free(f)) {
        list = f->next;
        encoder_close(&f->encoder);
        source_close(&f->source);
        frame_renderer_close(&f->frame_renderer);
        renderer_close(&f->renderer);
        output_plan_free(&f->plan);
        clip_info_free(&f->clip);
        job_destroy(&f->job);
    }
}

static bool advance(further_track *f, int64_t time, AVPacket *packet)
{
    for (bool ok = true; ok && f->reached < time; av_packet_unref(packet)) {
        clip_frame frame = {0};
        const read_result result = source_read(&f->source, &frame, packet);
        if (result == READ_FRAME) {
            f->reached = av_rescale_q(frame.av->pts, f->plan.tick, AV_TIME_BASE_Q);
            ok = frame_renderer_run(&f->frame_renderer, &frame) && encoder_put(&f->encoder, &frame);
        } else if (result != READ_PACKET) {
            f->reached = INT64_MAX;
            ok = result == READ_END && encoder_put(&f->encoder, NULL);
        }
        frame_free(&frame);
    }
    return pass_on_failure(f) && !f->whole->failed;
}

bool further_tracks_advance(further_track *list, int64_t time)
{
    AVPacket *packet = list ? av_packet_alloc() : NULL;
    bool ok = !list || packet || job_fail_memory(list->whole);
    for (further_track *f = list; ok && f; f = f->next)
        ok = advance(f, time, packet);
    av_packet_free(&packet);
    return ok;
}
