#include "video/video.h"

#include <string.h>

#include "system/gpu.h"
#include "system/heap.h"
#include "system/output.h"
#include "video/log.h"
#include "video/pipeline.h"

bool video_check_options(const video_options *o, lg_error *error)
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

bool video_can_use_nvdec(int index, lg_error *why)
{
    log_capture();
    card *c = card_open(index, why);
    const bool usable = c && card_nvdec(c, why);
    card_close(c);
    return usable;
}

/* CUDA takes as long to start as a clip to open, so the two overlap. card_open meets any failure.
 */
static void *start_cuda(void *argument)
{
    const task *t = argument;
    gpu_enter(t->options->device.index, &(lg_error){0});
    return NULL;
}

/* Opens the clip and any card that it calls for, and decodes the first frame. */
static bool open_source(task *t, source *s, card **gpu)
{
    pthread_t starter;
    const bool starting = t->options->device.kind == DEVICE_CUDA &&
                          pthread_create(&starter, NULL, start_cuda, t) == 0;
    const bool opened = source_open(s, t);
    if (starting)
        pthread_join(starter, NULL);
    if (!opened || !grader_wants_card(s))
        return opened && source_probe(s, NULL);

    lg_error why = {.message = "it does not take this kind of stream"};
    *gpu = card_open(t->options->device.index, &why);
    if (!*gpu)
        return grader_do_without_card(t, &why) && source_probe(s, NULL);
    if (!source_probe(s, source_suits_nvdec(s) ? card_nvdec(*gpu, &why) : NULL))
        return false;
    if (!s->held->hw_frames_ctx)
        report_detail("%s: decoding in software, not on NVDEC: %s", task_input_name(t),
                      why.message);
    return true;
}

/* `path` is NULL for stdout. */
static bool transcode(task *t, const container *c, const char *path)
{
    source s;
    delivery d = {0};
    grader g = {0};
    writer w = {0};
    card *gpu = NULL;
    bool ok = open_source(t, &s, &gpu) && delivery_plan(&d, &s, c);
    /* Each raw frame arrives in a new allocation. */
    if (ok && s.input.video->codecpar->codec_id == AV_CODEC_ID_RAWVIDEO &&
        !t->options->folder.memory)
        heap_keep_freed_memory();
    if (ok) {
        t->width = d.encoder.spec.width;
        t->height = d.encoder.spec.height;
        report_detail("%s: writing %s as %s with %s", task_output_name(t), c->name,
                      av_get_pix_fmt_name(d.encoder.spec.format), d.encoder.codec->codec->name);
    }
    ok = ok && grader_open(&g, &s, &d.encoder.spec, gpu);
    if (ok && g.card && s.held->hw_frames_ctx)
        av_strlcat(t->device, " with NVDEC", sizeof t->device);
    ok = ok && source_start(&s, g.card != NULL) && writer_open(&w, &d, path) &&
         pipeline_run(&s, &g, &w);
    /* The card goes last: the others may hold its frames. */
    writer_close(&w);
    delivery_close(&d);
    source_close(&s);
    grader_close(&g);
    card_close(gpu);
    return ok;
}

bool video_grade(task *t)
{
    log_capture();
    const container *c = container_for_output(t);
    if (!c)
        return false;
    if (strcmp(t->output, "-") == 0)
        return transcode(t, c, NULL);

    output out;
    lg_error error;
    if (!output_begin(&out, t->output, t->options, &error))
        return task_fail(t, "%s", error.message);
    if (transcode(t, c, out.draft))
        return task_commit(t, &out);
    output_abandon(&out);
    return false;
}
