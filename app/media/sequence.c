#include "media/sequence.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

#include <glib.h>

#include "base/hash.h"
#include "photo/formats.h"
#include "photo/to_clip.h"

bool is_photo_pattern(const char *path)
{
    return pattern_parse(path, &(name_pattern){0}) && photo_format_of_name(path);
}

static bool exists(const char *path)
{
    return lstat(path, &(struct stat){0}) == 0;
}

bool names_sequence(const char *path)
{
    return is_photo_pattern(path) && !exists(path);
}

static bool report_gap(const sequence *s, int last, lg_error *error)
{
    int number = s->first;
    while (number < last && exists(pattern_path(&s->pattern, number).text))
        number++;
    return fail(error, "%s is missing; the sequence has %d of the %d frames from %d to %d",
                pattern_path(&s->pattern, number).text, s->count, last - s->first + 1, s->first,
                last);
}

bool sequence_open(sequence *s, const char *pattern, lg_error *error)
{
    *s = (sequence){.first = HIGHEST_FRAME_NUMBER};
    pattern_parse(pattern, &s->pattern);
    DIR *listing = opendir(pattern_folder(&s->pattern).text);
    if (!listing)
        return fail(error, "%s: %s", pattern, strerror(errno));
    int last = -1;
    for (const struct dirent *entry; errno = 0, (entry = readdir(listing));) {
        const int number = pattern_number(&s->pattern, entry->d_name);
        s->count += number >= 0;
        s->first = number >= 0 && number < s->first ? number : s->first;
        last = MAX(last, number);
    }
    const int code = errno;
    closedir(listing);
    if (code)
        return fail(error, "%s: %s", pattern, strerror(code));
    if (!s->count)
        return fail(error, "%s: there is no such file, and no frame such as %s", pattern,
                    pattern_path(&s->pattern, 1).text);
    return s->count == last - s->first + 1 || report_gap(s, last, error);
}

frame_path sequence_shot(const char *pattern)
{
    name_pattern p;
    frame_path shot;
    pattern_parse(pattern, &p);
    const int folder = (int)folder_length(pattern);
    while (p.start > folder && strchr("._- ", pattern[p.start - 1]))
        p.start--;
    char *whole = g_canonicalize_filename(pattern_folder(&p).text, NULL);
    const bool is_nameless = p.start == folder && pattern + p.end == extension_of(pattern);
    snprintf(shot.text, sizeof shot.text, "%.*s%s%s", p.start, pattern,
             is_nameless ? whole + folder_length(whole) : "", pattern + p.end);
    g_free(whole);
    return shot;
}

static bool read_frame(const frame_feed *feed, int index, const picture *into, lg_error *error)
{
    const sequence_feed *f = (const sequence_feed *)feed;
    return photo_read_frame(f->job, &feed->first,
                            pattern_path(&f->sequence.pattern, f->sequence.first + index).text,
                            into, error);
}

static void hash_frames(const frame_feed *self, uint64_t *chain)
{
    const sequence *s = &((const sequence_feed *)self)->sequence;
    hash_text(chain, ((const sequence_feed *)self)->job->name);
    for (int i = 0; i < s->count; i++) {
        struct stat file = {0};
        stat(pattern_path(&s->pattern, s->first + i).text, &file);
        hash_numbers(chain, s->first + i, (double)file.st_size, (double)file.st_mtim.tv_sec,
                     (double)file.st_mtim.tv_nsec);
    }
}

bool sequence_feed_open(sequence_feed *f, job *j)
{
    lg_error error;
    *f = (sequence_feed){.feed = {.read = read_frame, .hash = hash_frames},
                         .shot = sequence_shot(j->input),
                         .job = j};
    if (!sequence_open(&f->sequence, j->input, &error))
        return job_fail(j, "%s", error.message);
    f->feed.count = f->sequence.count;
    f->feed.first_number = f->sequence.first;
    f->first_path = pattern_path(&f->sequence.pattern, f->sequence.first);
    j->feed = &f->feed;
    j->known_as = f->shot.text;
    j->name = f->shot.text + folder_length(f->shot.text);
    j->output.source = f->first_path.text;
    stat_input(f->first_path.text, &j->input_status);
    return photo_describe_frame(&f->feed.first, f->first_path.text, &error) ||
           job_fail(j, "%s", error.message);
}

void sequence_feed_close(sequence_feed *f)
{
    picture_free(&f->feed.first.picture);
}
