/* Grades one clip: picks the device, opens the stages and runs them. */
#include "video/libav/log.h"
#include "video/pipeline/pipeline.h"
#include "video/plan/planner.h"
#include "video/video.h"

/* Rough costs of one pixel on one core, in seconds, for --device auto. */
#define GRADE_VECTOR 2e-9
#define GRADE_PLAIN 17e-9
#define MODEL_STEPS 4 /* a model costs as much as this many LUTs */
#define DECODE 4e-9
#define UPLOAD 0.4e-9

typedef struct transcoder {
    job *job;
    clip_info clip;
    output_plan plan;
    source source;
    renderer renderer;
    frame_renderer frame_renderer;
    encoder encoder;
    muxer muxer;
} transcoder;

static bool has_gpu_decoder(const AVCodecParameters *video)
{
    for (const decoder_ops *const *row = decoders; *row; row++)
        if ((*row)->needs_gpu && (*row)->takes(video))
            return true;
    return false;
}

/* By what the container claims, which is all that is known before the first frame. */
static double seconds_saved_by_gpu(const transcoder *t)
{
    const AVCodecParameters *video = t->source.demuxer.video->codecpar;
    const run_settings *machine = &t->job->run->settings;
    const step_list *list = &t->job->look->settings->list;
    double grading = 0;
    for (int i = 0; i < list->count; i++)
        grading += (machine->cpu_level == LG_CPU_C ? GRADE_PLAIN : GRADE_VECTOR) *
                   (list->steps[i].kind == STEP_MODEL ? MODEL_STEPS : 1);
    const double saved = has_gpu_decoder(video) ? (grading + DECODE) / machine->threads
                                                : grading / machine->threads - UPLOAD;
    const double seconds = clip_seconds_after(&t->clip, FFMAX(t->clip.start, t->clip.zero));
    return saved * seconds * av_q2d(t->clip.rate) * video->width * video->height;
}

static void *start_gpu(void *r)
{
    run_gpu(r, &(lg_error){0}); /* renderer_open reports any failure */
    return NULL;
}

/* CUDA takes as long to start as a clip to open, so the two overlap if the GPU is sure to be used.
 */
static bool open_source(transcoder *t)
{
    run *r = t->job->run;
    pthread_t starter;
    const bool starting =
        r->settings.device.kind == DEVICE_CUDA && pthread_create(&starter, NULL, start_gpu, r) == 0;
    const bool opened = source_open(&t->source, t->job, t->plan.settings, &t->clip);
    if (starting)
        pthread_join(starter, NULL);
    return opened;
}

/* Fails the job instead if the user insisted on the GPU. */
static bool fall_back_to_cpu(transcoder *t, const lg_error *why)
{
    lg_error error;
    if (!run_fall_back_to_cpu(t->job->run, why, &error))
        return job_fail(t->job, "%s", error.message);
    if (!source_leave_gpu(&t->source)) /* first, since its decoder uses the renderer's stream */
        return false;
    renderer_close(&t->renderer);
    return renderer_open(&t->renderer, t->job->run, LG_DEVICE_CPU, &error);
}

static bool choose_device_and_probe(transcoder *t)
{
    source *s = &t->source;
    run *r = t->job->run;
    lg_error why;
    const bool wants_gpu = run_wants_gpu(r, seconds_saved_by_gpu(t));
    if (!renderer_open(&t->renderer, r, wants_gpu ? LG_DEVICE_CUDA : LG_DEVICE_CPU, &why) &&
        !fall_back_to_cpu(t, &why))
        return false;
    s->config.gpu = t->renderer.gpu;
    s->config.stream = t->renderer.stream;
    s->config.gpu_frames_held = GPU_FRAMES_HELD;
    if (!source_probe(s))
        return false;
    if (t->renderer.gpu && s->first.device == LG_DEVICE_CPU)
        report_detail(r->reporter, "%s: decoding in software, not on NVDEC: %s",
                      job_input_name(t->job), s->passed_over.message);
    return true;
}

/* Grading the first frame shows whether the GPU works, while the CPU can still take over. */
static bool open_render_stage(transcoder *t)
{
    frame_renderer *f = &t->frame_renderer;
    lg_error why;
    frame_renderer_init(f, &t->plan, &t->renderer, t->encoder.codec.takes_gpu_frames);
    if (t->renderer.gpu && !frame_renderer_test(f, &t->source.first, &why)) {
        if (!fall_back_to_cpu(t, &why))
            return false;
        frame_renderer_close(f);
        frame_renderer_init(f, &t->plan, &t->renderer, false);
    }
    run_describe_device(t->job->run, t->renderer.device, t->job->device);
    if (t->source.decoder.ops->hardware)
        av_strlcatf(t->job->device, sizeof t->job->device, " with %s",
                    t->source.decoder.ops->hardware);
    return true;
}

/* `path` is NULL for stdout. */
static bool transcode(job *j, const video_settings *settings, const container *c, const char *path)
{
    transcoder t = {j, .plan = {j, settings, &t.clip, c, .threads = j->run->settings.threads}};
    bool ok =
        open_source(&t) && choose_device_and_probe(&t) && output_plan_make(&t.plan, &t.encoder);
    if (ok) {
        /* Each raw frame arrives in a new allocation. */
        if (t.clip.video->codecpar->codec_id == AV_CODEC_ID_RAWVIDEO)
            run_keep_freed_memory(j->run);
        j->width = t.plan.frames.width;
        j->height = t.plan.frames.height;
        report_detail(j->run->reporter, "%s: writing %s as %s with %s", job_output_name(j), c->name,
                      av_get_pix_fmt_name(t.plan.frames.format), t.encoder.codec.name);
    }
    ok = ok && open_render_stage(&t) && muxer_open(&t.muxer, &t.plan, path) &&
         pipeline_run(&t.source, &t.frame_renderer, &t.encoder, &t.muxer);

    muxer_close(&t.muxer);
    encoder_close(&t.encoder);
    source_close(&t.source);
    frame_renderer_close(&t.frame_renderer);
    renderer_close(&t.renderer); /* after everything that may use its stream */
    output_plan_free(&t.plan);
    clip_info_free(&t.clip);
    return ok;
}

bool video_grade(job *j, const video_settings *settings)
{
    log_capture(j->run->reporter);
    const container *c = container_for_output(j);
    if (!c)
        return false;
    if (is_stream(j->output.name))
        return transcode(j, settings, c, NULL);

    temp_output out;
    if (!job_open_output(j, &out))
        return false;
    if (transcode(j, settings, c, out.path))
        return job_finish_output(j, &out);
    temp_output_abandon(&out);
    return false;
}
