#include "video/pipeline/device.h"

#include "video/codec/parallel_decoder.h"

/* Rough costs of one pixel on one core, in seconds, for --device auto. */
#define GRADE_VECTOR 2e-9
#define GRADE_PLAIN 17e-9
#define MODEL_STEPS 4 /* a model costs as much as this many LUTs */
#define BUS_CROSSING 0.2e-9

enum {
    LANES_FOR_SOFTWARE = 2 /* as many as an encoder on the cores can keep up with */
};

static double seconds_saved_by_gpu(const source *s, const encoder_info *codec)
{
    const AVCodecParameters *video = s->demuxer.video->codecpar;
    const run_settings *machine = &s->job->run->settings;
    const step_list *list = &s->job->look->settings->list;
    const decoder_ops *on_gpu = find_gpu_decoder(video);
    double work = (on_gpu ? on_gpu->cpu_cost : 0) + codec->cpu_cost;
    for (int i = 0; i < list->count; i++)
        work += (machine->cpu_level == LG_CPU_C ? GRADE_PLAIN : GRADE_VECTOR) *
                (list->steps[i].kind == STEP_MODEL ? MODEL_STEPS : 1);
    const int crossings = !on_gpu + !codec->takes_gpu_frames;
    return (work / machine->threads - crossings * BUS_CROSSING) *
           clip_seconds_after(s->clip, FFMAX(s->clip->start, s->clip->zero)) *
           av_q2d(s->clip->rate) * video->width * video->height;
}

bool is_worth_a_gpu(const source *s, const encoder *e)
{
    const char *asked = s->settings->codec ? s->settings->codec
                                           : avcodec_get_name(s->demuxer.video->codecpar->codec_id);
    const double saved =
        seconds_saved_by_gpu(s, e ? &e->codec : find_encoders(asked, s->settings).encoders);
    return run_wants_gpu(s->job->run, saved, s->job->jobs_to_come);
}

/* Grading the first frame shows whether the GPU works, while the CPU can still take over. */
static bool try_gpu(source *s, const encoder *e, renderer *r, frame_renderer *f, lg_error *why)
{
    const bool is_fast = e->codec.takes_gpu_frames || e->codec.id == AV_CODEC_ID_WRAPPED_AVFRAME;
    if (!renderer_open(r, s->job->run, LG_DEVICE_CUDA, why))
        return false;
    s->config.most_lanes = is_fast ? MOST_LANES : LANES_FOR_SOFTWARE;
    /* The first of a folder's clips must leave room for those that will join it. */
    const job *j = s->job;
    const bool may_be_joined =
        j->on_idle_cores && e->codec.takes_gpu_frames && !e->codec.is_hardware;
    s->config.sharers =
        may_be_joined ? av_clip(j->jobs_to_come, 1, MOST_CLIPS_AT_ONCE) : j->sharers;
    frame_renderer_init(f, e->plan, r, e->codec.takes_gpu_frames);
    return source_settle(s, r->gpu) && frame_renderer_test(f, &s->first, why);
}

bool open_on_best_device(source *s, const encoder *e, renderer *r, frame_renderer *f)
{
    job *j = s->job;
    lg_error why, error;
    const bool wants_gpu = is_worth_a_gpu(s, e);
    if (!wants_gpu || !try_gpu(s, e, r, f, &why)) {
        if (j->failed || (wants_gpu && !run_fall_back_to_cpu(j->run, &why, &error)))
            return j->failed ? false : job_fail(j, "%s", error.message);
        frame_renderer_close(f);
        renderer_close(r);
        renderer_open(r, j->run, LG_DEVICE_CPU, &error);
        frame_renderer_init(f, e->plan, r, false);
        if (!source_settle(s, NULL))
            return false;
    }
    run_describe_device(j->run, r->device, j->device);
    if (s->decoder.ops->hardware)
        av_strlcatf(j->device, sizeof j->device, " with %s", s->decoder.ops->hardware);
    /* Not with NVENC, of which a GeForce allows only a few sessions at once. */
    if (j->on_idle_cores && s->first.device == LG_DEVICE_CUDA && f->gpu_pool.gpu &&
        !e->codec.is_hardware)
        j->on_idle_cores(j);
    return true;
}
