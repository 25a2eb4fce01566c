/* Grades one clip: opens the stages, and runs them. */
#include "video/libav/log.h"
#include "video/pipeline/device.h"
#include "video/pipeline/pipeline.h"
#include "video/pipeline/read_back.h"
#include "video/plan/planner.h"
#include "video/video.h"

typedef struct transcoder {
    job *job;
    clip_info clip;
    output_plan plan;
    source source;
    renderer renderer;
    frame_renderer frame_renderer;
    encoder encoder;
    muxer muxer;
    further_track *further;
} transcoder;

/* Ways round the failures that may show only late in a clip, which then starts again. */
typedef struct detours {
    bool in_software;                   /* NVDEC gave up */
    bool changes_codec, converts_sound; /* the source's did not read back from this container */
} detours;

static void *start_gpu(void *r)
{
    run_gpu(r, &(lg_error){0}); /* renderer_open reports any failure */
    return NULL;
}

/* CUDA takes as long to start as a clip to plan, so the two overlap if it will be wanted. */
static bool plan_output(transcoder *t, bool in_software)
{
    run *r = t->job->run;
    pthread_t starter;
    const demuxer_options how = {.salvage = t->plan.settings->salvage};
    bool ok = source_open(&t->source, t->job, t->plan.settings, how, &t->clip);
    t->source.stays_in_software = in_software;
    t->source.only_samples = ok && is_worth_a_gpu(&t->source, NULL);
    const bool starting =
        t->source.only_samples && !r->gpu && pthread_create(&starter, NULL, start_gpu, r) == 0;
    ok = ok && source_probe(&t->source) && output_plan_make(&t->plan, &t->encoder);
    if (starting)
        pthread_join(starter, NULL);
    return ok;
}

static bool keeps_unusual_codec(const transcoder *t)
{
    const enum AVCodecID id = t->encoder.codec.id;
    return !t->plan.settings->codec && id == t->clip.video->codecpar->codec_id &&
           !codec_is(id, *t->plan.container->video_codecs);
}

/* `path` is NULL for stdout. After a failure, `way` gains any detour that may help. */
static bool transcode(job *j, const video_settings *settings, const container *c, const char *path,
                      detours *way)
{
    transcoder t = {j, .plan = {j, settings, &t.clip, c, j->run->settings.threads,
                                .changes_codec = way->changes_codec, way->converts_sound}};
    bool ok = plan_output(&t, way->in_software);
    if (ok) {
        /* Each such frame arrives in a new allocation. */
        if (codec_is(t.clip.video->codecpar->codec_id, "rawvideo,prores,dnxhd"))
            run_keep_freed_memory(j->run);
        j->width = t.plan.frames.width;
        j->height = t.plan.frames.height;
        report_detail(j->run->reporter, "%s: writing %s as %s with %s", job_output_name(j), c->name,
                      av_get_pix_fmt_name(t.plan.frames.coded_format), t.encoder.codec.name);
    }
    ok = ok && open_on_best_device(&t.source, &t.encoder, &t.renderer, &t.frame_renderer) &&
         further_tracks_open(&t.further, &t.plan, &t.muxer) &&
         muxer_open(&t.muxer, &t.plan, path) &&
         pipeline_run(&t.source, &t.frame_renderer, &t.encoder, &t.muxer, t.further);
    way->in_software |= !ok && t.source.decoder.needs_software;
    const read_back_result found =
        ok && path ? read_back(&t.plan, path, &t.encoder.first) : READS_BACK;
    way->converts_sound |= found == SOUND_IS_UNREADABLE;
    way->changes_codec |= found == DOES_NOT_READ_BACK && keeps_unusual_codec(&t);

    muxer_close(&t.muxer);
    further_tracks_close(t.further);
    encoder_close(&t.encoder);
    source_close(&t.source);
    frame_renderer_close(&t.frame_renderer);
    renderer_close(&t.renderer); /* after everything that may use its stream */
    output_plan_free(&t.plan);
    clip_info_free(&t.clip);
    return ok && found == READS_BACK;
}

static bool write_file(job *j, const video_settings *settings, const container *c, const char *path)
{
    for (detours way = {0};;) {
        const detours tried = way;
        if (transcode(j, settings, c, path, &way) || memcmp(&way, &tried, sizeof way) == 0)
            return !j->failed;
        report_detail(j->run->reporter, "starting again another way: %s", j->error.message);
        j->failed = false;
        j->frames = 0;
    }
}

bool video_grade(job *j, const video_settings *settings)
{
    log_capture(j->run->reporter);
    const container *c = container_for_output(j);
    if (!c)
        return false;
    if (is_stream(j->output.name))
        return transcode(j, settings, c, NULL, &(detours){0}) && job_check_input(j);

    temp_output out;
    if (!job_open_output(j, &out))
        return false;
    if (write_file(j, settings, c, out.path)) {
        if (settings->keeps_date)
            job_keep_date(j, &out);
        return job_finish_output(j, &out);
    }
    temp_output_abandon(&out);
    return false;
}
