#include "video/video.h"

#include <string.h>

#include "video/cuda_frames.h"
#include "video/log.h"
#include "video/pipeline.h"

bool video_check_settings(const video_settings *o, lg_error *error)
{
    if (o->codec && !codec_is_known(o->codec))
        return fail(error,
                    "--codec %s: this FFmpeg has no such encoder; try h264, hevc, av1, vp9, "
                    "prores, dnxhr or ffv1",
                    o->codec);
    if (o->pixel_format && av_get_pix_fmt(o->pixel_format) == AV_PIX_FMT_NONE)
        return fail(error,
                    "--pix-fmt %s: no such pixel format; try yuv420p, yuv420p10 or yuv422p10",
                    o->pixel_format);
    if (o->crf >= 0 && o->bitrate > 0)
        return fail(error, "--crf and --bitrate each set the quality; give one of them");
    return true;
}

bool video_writes(const char *name)
{
    return container_for_name(name) != NULL;
}

bool video_can_use_nvdec(run *r, lg_error *why)
{
    log_capture(r->reporter);
    AVBufferRef *nvdec = run_gpu(r, why) && LG_HAVE_CUDA ? nvdec_open(NULL, why) : NULL;
    const bool usable = nvdec != NULL;
    av_buffer_unref(&nvdec);
    return usable;
}

/* CUDA takes as long to start as a clip to open, so the two overlap. card_open meets any failure.
 */
static void *start_cuda(void *argument)
{
    run_gpu(argument, &(lg_error){0});
    return NULL;
}

/* Opens the clip and any card that it calls for, and decodes the first frame. */
static bool open_source(job *t, const video_settings *settings, source *s, renderer *on_gpu,
                        AVBufferRef **nvdec)
{
    pthread_t starter;
    const bool starting = t->run->settings.device.kind == DEVICE_CUDA &&
                          pthread_create(&starter, NULL, start_cuda, t->run) == 0;
    const bool opened = source_open(s, t, settings);
    if (starting)
        pthread_join(starter, NULL);
    if (!opened || !grader_wants_gpu(s))
        return opened && source_probe(s, NULL);

    lg_error why = {.message = "it does not take this kind of stream"};
    if (!renderer_open(on_gpu, t->run, LG_DEVICE_CUDA, &why))
        return grader_do_without_gpu(t, &why) && source_probe(s, NULL);
    if (LG_HAVE_CUDA && source_suits_nvdec(s))
        *nvdec = nvdec_open(on_gpu->stream, &why);
    if (!source_probe(s, *nvdec))
        return false;
    if (!s->held->hw_frames_ctx)
        report_detail(t->run->reporter, "%s: decoding in software, not on NVDEC: %s",
                      job_input_name(t), why.message);
    return true;
}

/* `path` is NULL for stdout. */
static bool transcode(job *t, const video_settings *settings, const container *c, const char *path)
{
    source s;
    delivery d = {0};
    grader g = {0};
    writer w = {0};
    renderer on_gpu = {0};
    AVBufferRef *nvdec = NULL;
    bool ok = open_source(t, settings, &s, &on_gpu, &nvdec) && delivery_plan(&d, &s, c);
    /* Each raw frame arrives in a new allocation. */
    if (ok && s.input.video->codecpar->codec_id == AV_CODEC_ID_RAWVIDEO)
        run_keep_freed_memory(t->run);
    if (ok) {
        t->width = d.encoder.spec.width;
        t->height = d.encoder.spec.height;
        report_detail(t->run->reporter, "%s: writing %s as %s with %s", job_output_name(t), c->name,
                      av_get_pix_fmt_name(d.encoder.spec.format), d.encoder.codec->codec->name);
    }
    ok = ok && grader_open(&g, &s, &d.encoder.spec, on_gpu.stream ? &on_gpu : NULL);
    if (ok && g.renderer == &on_gpu && s.held->hw_frames_ctx)
        av_strlcat(t->device, " with NVDEC", sizeof t->device);
    ok = ok && source_start(&s, g.renderer == &on_gpu) && writer_open(&w, &d, path) &&
         pipeline_run(&s, &g, &w);
    /* The card goes last: the others may hold its frames. */
    writer_close(&w);
    delivery_close(&d);
    source_close(&s);
    grader_close(&g);
    av_buffer_unref(&nvdec);
    renderer_close(&on_gpu);
    return ok;
}

bool video_grade(job *t, const video_settings *settings)
{
    log_capture(t->run->reporter);
    const container *c = container_for_output(t);
    if (!c)
        return false;
    if (is_stream(t->output.name))
        return transcode(t, settings, c, NULL);

    temp_output out;
    if (!job_open_output(t, &out))
        return false;
    if (transcode(t, settings, c, out.path))
        return job_finish_output(t, &out);
    temp_output_abandon(&out);
    return false;
}
