/* Finds the parts of a file, and the file beside it, in which a camera may describe it. */
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/macros.h"
#include "video/camera/camera.h"

enum {
    LARGEST_EVIDENCE = 1 << 20 /* bytes read of each */
};

static void read_part(int file, int64_t offset, size_t size, buffer *to)
{
    size = FFMIN(size, LARGEST_EVIDENCE - to->size);
    uint8_t *room = buffer_reserve(to, size);
    const ssize_t got = room ? pread(file, room, size, offset) : 0;
    to->size += FFMAX(got, 0);
}

static void read_first_samples(int file, const AVFormatContext *format, buffer *all, buffer *dji)
{
    for (unsigned i = 0; i < format->nb_streams; i++) {
        const AVCodecParameters *codec = format->streams[i]->codecpar;
        const AVIndexEntry *first = avformat_index_get_entry(format->streams[i], 0);
        if (codec->codec_type == AVMEDIA_TYPE_DATA && first)
            read_part(file, first->pos, first->size,
                      codec->codec_tag == MKTAG('d', 'j', 'm', 'd') ? dji : all);
    }
}

/* C0001M01.XML describes C0001.MP4 or C0001.MXF. Copying a card can change the letter case. */
static void read_sidecar(const char *path, buffer *to)
{
    static const char *const endings[] = {"M01.XML", "M01.xml", "m01.xml"};
    for (int i = 0; av_match_ext(path, "mp4,mxf") && i < COUNT(endings) && !to->size; i++) {
        char name[PATH_MAX];
        snprintf(name, sizeof name, "%.*s%s", (int)(strrchr(path, '.') - path), path, endings[i]);
        load_file(name, LARGEST_EVIDENCE, to, &(lg_error){0});
    }
}

camera_info camera_read(const char *path, const AVFormatContext *format, const AVStream *video,
                        span movie_header)
{
    buffer mxf = {0}, timed = {0}, dji = {0}, sidecar = {0};
    const int file =
        format->pb->seekable & AVIO_SEEKABLE_NORMAL ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0) {
        if (strcmp(format->iformat->name, "mxf") == 0)
            read_part(file, 0, LARGEST_EVIDENCE, &mxf);
        else if (movie_header.size)
            read_first_samples(file, format, &timed, &dji);
        read_sidecar(path, &sidecar);
        close(file);
    }
    const camera_info found = camera_identify(
        &(camera_evidence){format->metadata, video->metadata, movie_header, video->id,
                           span_of(&mxf), span_of(&timed), span_of(&dji), span_of(&sidecar)});
    buffer_free(&mxf);
    buffer_free(&timed);
    buffer_free(&dji);
    buffer_free(&sidecar);
    return found;
}
