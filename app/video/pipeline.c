#include "video/pipeline.h"

#include <string.h>

#include "video/queue.h"

typedef struct pipeline {
    job *job;
    source *source;
    grader *grader;
    writer *writer;
    queue decoded, graded;
    progress progress;
    double begin, length; /* in seconds */
} pipeline;

static void *read_all(void *argument)
{
    pipeline *p = argument;
    for (bool more = true; more;) {
        item i = {av_frame_alloc(), av_packet_alloc()};
        if (!i.frame || !i.packet)
            (void)job_fail_memory(p->job);
        const read_result result =
            p->job->failed ? READ_FAILED : source_read(p->source, i.frame, i.packet);
        if (result != READ_FRAME)
            av_frame_free(&i.frame);
        if (result != READ_PACKET)
            av_packet_free(&i.packet);
        more = (i.frame || i.packet) && queue_push(&p->decoded, i);
    }
    queue_close(&p->decoded);
    source_stop(p->source);
    return NULL;
}

static void grade_all(pipeline *p)
{
    item i;
    for (bool more = true; more && !p->job->failed && queue_pop(&p->decoded, &i);) {
        if (i.frame) {
            AVFrame *graded = grader_run(p->grader, i.frame);
            av_frame_free(&i.frame);
            i.frame = graded;
        }
        more = (i.frame || i.packet) && queue_push(&p->graded, i);
    }
    queue_close(&p->decoded);
    queue_close(&p->graded);
}

static void count_frame(pipeline *p, const AVFrame *frame)
{
    const double time = (double)frame->pts * av_q2d(p->source->input.video->time_base);
    p->job->frames++;
    report_progress(p->job->run->reporter, &p->progress, p->job->frames,
                    p->length > 0 ? (time - p->begin) / p->length : -1);
}

static void *write_all(void *argument)
{
    pipeline *p = argument;
    for (item i; !p->job->failed && queue_pop(&p->graded, &i); item_free(&i)) {
        if (i.frame) {
            count_frame(p, i.frame);
            writer_put_frame(p->writer, i.frame);
        } else {
            writer_put_packet(p->writer, i.packet);
        }
    }
    queue_close(&p->graded);
    if (!p->job->failed) /* here, so as not to wait while the reader closes its decoder */
        writer_finish(p->writer);
    return NULL;
}

bool pipeline_run(source *s, grader *g, writer *w)
{
    pipeline p = {s->job, s, g, w, .progress = progress_start("frames")};
    source_span(s, &p.begin, &p.length);
    queue_init(&p.decoded);
    queue_init(&p.graded);

    void *(*const stages[])(void *) = {read_all, write_all};
    pthread_t threads[COUNT(stages)];
    int started = 0, code = 0;
    while (started < COUNT(stages) &&
           (code = pthread_create(&threads[started], NULL, stages[started], &p)) == 0)
        started++;
    if (code)
        job_set_error(p.job, "%s: cannot start a thread: %s", job_input_name(p.job),
                      strerror(code));
    grade_all(&p);
    while (started > 0)
        pthread_join(threads[--started], NULL);

    queue_destroy(&p.decoded);
    queue_destroy(&p.graded);
    report_progress_end(p.job->run->reporter);
    return !p.job->failed;
}
