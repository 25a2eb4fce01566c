#include "video/parts/part_writer.h"

#include <glib.h>

static bool check_write(const part_writer *w, bool ok)
{
    return ok || job_fail(w->store->job, "%s: cannot write it: %s", w->path, strerror(errno));
}

static bool write_packet(void *context, AVPacket *packet)
{
    part_writer *w = context;
    const bool ok = check_write(w, part_file_write(&w->part, packet));
    av_packet_unref(packet);
    return ok;
}

static bool begin_part(part_writer *w)
{
    job *j = w->store->job;
    lg_error error;
    g_free(w->path);
    w->path = part_path(w->store, w->left.first);
    w->to = (destination){w->path, .overwrite = true, .source = j->input};
    if (!temp_output_open(&w->out, &w->to, &error))
        return job_fail(j, "%s", error.message);
    FILE *file = fopen(w->out.path, "r+be");
    const bool ok = check_write(w, file && part_file_begin(&w->part, file));
    if (!file)
        temp_output_abandon(&w->out);
    w->part.header.before = w->last;
    return ok;
}

static bool end_part(part_writer *w)
{
    job *j = w->store->job;
    lg_error error;
    part_header *h = &w->part.header;
    h->stream = part_stream_hash(w->encoder);
    h->last = w->last;
    h->first = w->encoder->first;
    bool ok = check_write(w, part_file_end(&w->part));
    ok &= check_write(w, fclose(w->part.file) == 0);
    w->part.file = NULL;
    w->left.first++;
    if (ok && job_check_input(j) && !j->failed)
        return temp_output_commit(&w->out, &error) || job_fail(j, "%s", error.message);
    temp_output_abandon(&w->out);
    return false;
}

bool part_writer_open(part_writer *w, const part_store *store, encoder *e, part_range range)
{
    *w = (part_writer){store, e, .left = range};
    e->write = write_packet;
    e->context = w;
    return part_store_prepare(store) && begin_part(w);
}

void part_writer_close(part_writer *w)
{
    if (w->part.file) {
        fclose(w->part.file);
        temp_output_abandon(&w->out);
    }
    g_free(w->path);
}

/* A pause in the picture leaves parts with no frames. Returns whether `number` is in the range. */
static bool advance_to(part_writer *w, int number, bool has_ended)
{
    const bool was_used = w->part.header.frames > 0;
    if (was_used && !(has_ended ? encoder_put(w->encoder, NULL) : encoder_drain(w->encoder)))
        return false;
    while (w->left.first < number)
        if (!end_part(w) || w->left.first == w->left.end || !begin_part(w))
            return false;
    return !was_used || encoder_restart(w->encoder);
}

bool part_writer_put(part_writer *w, clip_frame *frame)
{
    encoder *e = w->encoder;
    if (!frame)
        return advance_to(w, w->left.end, true);
    const int64_t pts = frame->av->pts;
    const int number = part_at(w->store, av_rescale_q(pts, e->plan->tick, AV_TIME_BASE_Q));
    const bool is_preroll = number < w->left.first;
    if ((number > w->left.first && !advance_to(w, number, false)) ||
        !(is_preroll ? encoder_skip : encoder_put)(e, frame))
        return false;
    w->last = (frame_times){pts, e->clock.last_pts};
    if (is_preroll)
        w->part.header.before = w->last;
    w->part.header.frames += !is_preroll;
    w->store->job->frames += !is_preroll;
    return true;
}
