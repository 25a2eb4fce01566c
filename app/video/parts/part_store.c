#include "video/parts/part_store.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

#include <glib.h>

#include "base/hash.h"
#include "video/feed.h"

#define LOCK_NAME "/join.lock"

enum {
    MOST_PARTS = 100000
};

static bool compute_key(part_store *s, const output_plan *plan)
{
    job *j = s->job;
    lg_error error;
    s->key = j->recipe;
    hash_bytes(&s->key, &j->look_additions, sizeof j->look_additions);
    hash_numbers(&s->key, s->count, (double)s->start, (double)s->length);
    hash_text(&s->key, plan->settings->burn ? j->name + folder_length(j->name) : NULL);
    if (j->feed)
        j->feed->hash(j->feed, &s->key);
    return j->feed || hash_file(&s->key, j->input, &error) || job_fail(j, "%s", error.message);
}

/* 1 for a clip that cannot be divided. */
static double count_parts(const output_plan *plan)
{
    const double seconds = clip_seconds(plan->clip);
    const char *obstacle = plan->video.parameters->codec_id == AV_CODEC_ID_WRAPPED_AVFRAME
                               ? "y4m is not written in parts"
                           : seconds > 0 ? NULL
                                         : "it does not state its length";
    if (obstacle)
        job_warn(plan->job, "%s, so it is graded in one pass, despite --segment or --shard",
                 obstacle);
    return obstacle ? 1 : fmax(round(seconds / plan->settings->segment), 1);
}

bool part_store_open(part_store *s, const output_plan *plan)
{
    job *j = plan->job;
    const char *name = j->output.name;
    const double count = count_parts(plan);
    *s = (part_store){j,
                      g_strdup_printf("%.*s.lutgrade-parts-%016" PRIx64, (int)folder_length(name),
                                      name, hash_of_name(name + folder_length(name))),
                      .count = (int)fmin(count, MOST_PARTS),
                      .start = llround(clip_lead_in(plan->clip) * AV_TIME_BASE),
                      .length = llround(plan->settings->segment * AV_TIME_BASE),
                      .lock = -1};
    if (count > MOST_PARTS)
        return job_fail(j, "%s: --segment %g makes over %d parts, which is the limit",
                        job_input_name(j), plan->settings->segment, MOST_PARTS);
    return s->count == 1 || compute_key(s, plan);
}

static void unlock(part_store *s)
{
    if (s->lock >= 0)
        close(s->lock);
    s->lock = -1;
}

void part_store_close(part_store *s)
{
    unlock(s);
    /* Only if it is empty. Another shard may be about to fill it. */
    if (s->job && s->job->failed && !s->job->shard.count)
        rmdir(s->folder);
    g_free(s->folder);
}

int part_at(const part_store *s, int64_t time)
{
    return (int)av_clip64((time - s->start) / s->length, 0, s->count - 1);
}

int64_t part_start(const part_store *s, int number)
{
    return s->start + number * s->length;
}

uint64_t part_stream_hash(const encoder *e)
{
    const coded_stream *stream = &e->plan->video;
    const AVCodecParameters *p = stream->parameters;
    span header = {p->extradata, p->extradata_size};
    /* x265 ends its header with a note of its settings, the number of threads among them. */
    if (p->codec_id == AV_CODEC_ID_HEVC)
        header.size = span_find(header, LITERAL("\0\0\1\x4e\1"));
    uint64_t hash = 0;
    hash_text(&hash, e->codec.name);
    hash_text(&hash, av_get_pix_fmt_name(p->format));
    hash_numbers(&hash, LIBAVCODEC_VERSION_MAJOR, p->width, p->height, p->field_order,
                 stream->time_base.num, stream->time_base.den);
    hash_bytes(&hash, header.data, header.size);
    return hash;
}

char *part_path(const part_store *s, int number)
{
    return g_strdup_printf("%s/%016" PRIx64 "-%06d.lgpart", s->folder, s->key, number + 1);
}

bool part_open(const part_store *s, int number, part_file *p)
{
    char *path = part_path(s, number);
    FILE *file = fopen(path, "rbe");
    g_free(path);
    const bool is_whole = file && part_file_open(p, file);
    if (file && !is_whole)
        fclose(file);
    return is_whole;
}

bool fail_for_missing_part(const part_store *s, int number)
{
    return job_fail(s->job, "%s: part %d has gone from %s; run this again", job_output_name(s->job),
                    number + 1, s->folder);
}

bool part_store_prepare(const part_store *s)
{
    temp_output_sweep(s->folder);
    return mkdir(s->folder, 0777) == 0 || (errno == EEXIST && is_folder(s->folder)) ||
           job_fail(s->job, "%s: cannot make %s for its parts: %s", job_output_name(s->job),
                    s->folder, strerror(errno));
}

/* The lock has a file of its own, since on SMB it bars every other reader. Without locks a second
 * join only wastes time. */
bool part_store_lock(part_store *s)
{
    if (s->lock >= 0)
        return true;
    char *path = g_strconcat(s->folder, LOCK_NAME, NULL);
    s->lock = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    g_free(path);
    const bool is_taken =
        s->lock >= 0 && flock(s->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (is_taken)
        unlock(s);
    return !is_taken;
}

void part_store_remove(part_store *s)
{
    DIR *listing = opendir(s->folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (av_match_ext(entry->d_name, "lgpart,part"))
            unlinkat(dirfd(listing), entry->d_name, 0);
    if (listing)
        closedir(listing);
    unlock(s); /* a shared disk keeps a file for as long as it is open */
    char *path = g_strconcat(s->folder, LOCK_NAME, NULL);
    unlink(path);
    g_free(path);
    rmdir(s->folder);
    char *parent = g_path_get_dirname(s->folder);
    temp_output_sweep(parent);
    g_free(parent);
}
