#include "video/pipeline/transcoder.h"

#include "video/pipeline/device.h"
#include "video/pipeline/read_back.h"
#include "video/plan/planner.h"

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

bool transcoder_open(transcoder *t, job *j, const video_settings *settings, const container *c,
                     detours *way)
{
    *t = (transcoder){j, way,
                      .plan = {j, settings, &t->clip, c, j->run->settings.threads,
                               .changes_codec = way->changes_codec, way->converts_sound}};
    if (!plan_output(t, way->in_software))
        return false;
    /* Each such frame arrives in a new allocation. */
    if (codec_is(t->clip.video->codecpar->codec_id, "rawvideo,prores,dnxhd"))
        run_keep_freed_memory(j->run);
    j->width = t->plan.frames.width;
    j->height = t->plan.frames.height;
    report_detail(j->run->reporter, "%s: writing %s as %s with %s", job_output_name(j), c->name,
                  av_get_pix_fmt_name(t->plan.frames.coded_format), t->encoder.codec.name);
    return true;
}

void transcoder_close(transcoder *t)
{
    t->way->in_software |= t->job->failed && t->source.decoder.needs_software;
    muxer_close(&t->muxer);
    further_tracks_close(t->further);
    encoder_close(&t->encoder);
    source_close(&t->source);
    frame_renderer_close(&t->frame_renderer);
    renderer_close(&t->renderer); /* after everything that may use its stream */
    output_plan_free(&t->plan);
    clip_info_free(&t->clip);
}

bool transcoder_run(transcoder *t, const char *path)
{
    return open_on_best_device(&t->source, &t->encoder, &t->renderer, &t->frame_renderer) &&
           further_tracks_open(&t->further, &t->plan, &t->muxer) &&
           muxer_open(&t->muxer, &t->plan, path) &&
           pipeline_run(&t->source, &t->frame_renderer, &t->encoder, &t->muxer, t->further) &&
           (!path || transcoder_read_back(t, path, &t->encoder.first));
}

bool transcoder_read_back(transcoder *t, const char *path, const thumbnail *first)
{
    const read_back_result found = read_back(&t->plan, path, first);
    t->way->converts_sound |= found == SOUND_IS_UNREADABLE;
    t->way->changes_codec |= found == DOES_NOT_READ_BACK && keeps_unusual_codec(t);
    return found == READS_BACK;
}

bool take_detour(job *j, const detours *tried, const detours *way)
{
    if (memcmp(way, tried, sizeof *way) == 0)
        return false;
    report_detail(j->run->reporter, "starting again another way: %s", j->error.message);
    j->failed = false;
    j->frames = 0;
    return true;
}

bool finish_clip(job *j, const video_settings *settings, temp_output *out)
{
    if (!j->failed && settings->keeps_date)
        job_keep_date(j, out);
    return job_finish_output(j, out);
}
