#include "video/pipeline/pipeline.h"

#include <math.h>
#include <string.h>

#include "video/pipeline/queue.h"

enum {
    LONGEST_QUEUE = 3 /* pictures */
};

typedef struct pipeline {
    job *job;
    const clip_info *clip;
    gpu *gpu; /* NULL if the CPU grades */
    source *source;
    frame_renderer *renderer;
    encoder *encoder;
    muxer *muxer;
    further_track *further;
    part_writer *parts; /* in place of those two */
    queue decoded, graded, encoded;
    progress progress;
    double start, seconds; /* of what is to be graded, in the output; 0 seconds if unknown */
} pipeline;

static void bind_thread(const pipeline *p)
{
    lg_error error;
    if (LG_HAVE_CUDA && p->gpu && !gpu_bind(p->gpu, &error))
        job_set_error(p->job, "%s: %s", job_input_name(p->job), error.message);
}

static void *demux_and_decode(void *argument)
{
    pipeline *p = argument;
    bind_thread(p);
    for (bool more = true; more && !p->job->failed;) {
        queue_item item = {.packet = av_packet_alloc()};
        if (!item.packet) {
            (void)job_fail_memory(p->job);
            break;
        }
        const read_result result = source_read(p->source, &item.frame, item.packet);
        item.is_picture = result == READ_FRAME;
        if (result != READ_PACKET)
            av_packet_free(&item.packet);
        more = (result == READ_FRAME || result == READ_PACKET) && queue_push(&p->decoded, item);
    }
    queue_close(&p->decoded);
    source_stop(p->source);
    return NULL;
}

static void render_frames(pipeline *p)
{
    for (queue_item item; !p->job->failed && queue_pop(&p->decoded, &item);) {
        if (item.frame.av && !frame_renderer_run(p->renderer, &item.frame))
            queue_item_free(&item);
        else if (!queue_push(&p->graded, item))
            break;
    }
    queue_close(&p->decoded);
    queue_close(&p->graded);
}

static void show_progress(const pipeline *p, const AVFrame *frame)
{
    const double time = (double)frame->pts * av_q2d(p->encoder->plan->tick);
    if (p->job->sharers == 1)
        report_progress(p->job->run->reporter, &p->progress, p->job->frames,
                        p->seconds > 0 ? fmax(time - p->start, 0) / p->seconds : -1);
}

static bool queue_packet(void *context, AVPacket *packet)
{
    pipeline *p = context;
    const queue_item item = {.packet = av_packet_alloc(), .is_picture = true};
    if (!item.packet)
        return job_fail_memory(p->job);
    av_packet_move_ref(item.packet, packet);
    return queue_push(&p->encoded, item);
}

static void note_sound(const pipeline *p, const AVPacket *packet)
{
    const track *t = &p->encoder->plan->tracks[packet->stream_index];
    if (t->in->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && track_is_written(t) &&
        packet->pts != AV_NOPTS_VALUE && p->clip->end == INT64_MAX)
        p->encoder->sound_end =
            FFMAX(p->encoder->sound_end, file_time(t->in, packet->pts + packet->duration));
}

static void *encode(void *argument)
{
    pipeline *p = argument;
    bind_thread(p);
    p->encoder->write = queue_packet;
    p->encoder->context = p;
    for (queue_item item; !p->job->failed && queue_pop(&p->graded, &item);) {
        if (item.is_picture) {
            p->job->frames++;
            show_progress(p, item.frame.av);
            encoder_put(p->encoder, &item.frame);
            queue_item_free(&item);
        } else {
            note_sound(p, item.packet);
            queue_push(&p->encoded, item);
        }
    }
    queue_close(&p->graded);
    if (!p->job->failed)
        encoder_put(p->encoder, NULL);
    queue_close(&p->encoded);
    return NULL;
}

static void *encode_parts(void *argument)
{
    pipeline *p = argument;
    bind_thread(p);
    bool wants_more = true;
    for (queue_item item; wants_more && !p->job->failed && queue_pop(&p->graded, &item);
         queue_item_free(&item)) {
        if (item.is_picture) {
            show_progress(p, item.frame.av);
            wants_more = part_writer_put(p->parts, &item.frame);
        } else {
            note_sound(p, item.packet);
        }
    }
    queue_close(&p->graded);
    if (wants_more && !p->job->failed)
        part_writer_put(p->parts, NULL);
    return NULL;
}

static void *mux(void *argument)
{
    pipeline *p = argument;
    bind_thread(p);
    for (queue_item item; !p->job->failed && queue_pop(&p->encoded, &item); queue_item_free(&item))
        if ((item.is_picture ? muxer_put_video : muxer_put_other)(p->muxer, item.packet))
            further_tracks_advance(p->further, p->muxer->picture_time);
    queue_close(&p->encoded);
    /* Finishing on this thread overlaps with the closing of the decoder. */
    if (!p->job->failed && further_tracks_advance(p->further, INT64_MAX))
        muxer_finish(p->muxer);
    return NULL;
}

/* The host memory of the frames in flight. Each queue's frames are joined by one at either end. */
static double bytes_in_flight(const pipeline *p, int queue_length)
{
    const AVFrame *first = p->clip->first;
    const frame_spec *spec = &p->encoder->plan->frames;
    const double in = p->source->first.device == LG_DEVICE_CPU
                          ? FFMAX(frame_bytes(first->format, first->width, first->height), 0)
                          : 0,
                 out = p->renderer->gpu_pool.gpu
                           ? 0
                           : FFMAX(frame_bytes(spec->format, spec->width, spec->height), 0);
    /* A frame from the GPU holds its input too. */
    return (queue_length + 2) * (in + out + (p->gpu ? in : 0));
}

static void run_threads(pipeline *p)
{
    void *(*const bodies[])(void *) = {demux_and_decode, p->parts ? encode_parts : mux, encode};
    const int count = COUNT(bodies) - (p->parts != NULL);
    pthread_t threads[COUNT(bodies)];
    int started = 0, code = 0;
    while (started < count &&
           (code = pthread_create(&threads[started], NULL, bodies[started], p)) == 0)
        started++;
    if (code)
        job_set_error(p->job, "%s: cannot start a thread: %s", job_input_name(p->job),
                      strerror(code));
    render_frames(p);
    if (code)
        queue_close(&p->encoded);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

static bool run_stages(pipeline *p)
{
    job *j = p->job;
    p->progress = progress_start("frames");
    int length = LONGEST_QUEUE;
    while (length > 1 && bytes_in_flight(p, length) > j->run->memory.limit)
        length--;
    if (length < LONGEST_QUEUE)
        report_detail(j->run->reporter, "%s: queues are cut to %d of %d frames, to save memory",
                      job_input_name(j), length, LONGEST_QUEUE);
    const double reserved = bytes_in_flight(p, length);
    budget_reserve(&j->run->memory, reserved);
    queue_init(&p->decoded, length);
    queue_init(&p->graded, length);
    /* y4m's packets are whole frames. */
    queue_init(&p->encoded, p->encoder->codec.id == AV_CODEC_ID_WRAPPED_AVFRAME ? 1 : length);

    source_start(p->source, p->encoder->plan->rate);
    run_threads(p);

    queue_destroy(&p->decoded);
    queue_destroy(&p->graded);
    queue_destroy(&p->encoded);
    budget_release(&j->run->memory, reserved);
    if (j->sharers == 1)
        report_progress_end(j->run->reporter);
    return !j->failed;
}

bool pipeline_run(source *s, frame_renderer *f, encoder *e, muxer *m, further_track *further)
{
    pipeline p = {s->job,
                  s->clip,
                  f->renderer->gpu,
                  s,
                  f,
                  e,
                  m,
                  further,
                  .start = clip_lead_in(s->clip),
                  .seconds = clip_seconds(s->clip)};
    return run_stages(&p);
}

bool pipeline_run_parts(source *s, frame_renderer *f, part_writer *w)
{
    const double start = (double)part_start(w->store, w->left.first) / AV_TIME_BASE,
                 end = w->left.end < w->store->count
                           ? (double)part_start(w->store, w->left.end) / AV_TIME_BASE
                           : clip_lead_in(s->clip) + clip_seconds(s->clip);
    pipeline p = {s->job,     s->clip,        f->renderer->gpu,      s, f, w->encoder,
                  .parts = w, .start = start, .seconds = end - start};
    return run_stages(&p);
}
