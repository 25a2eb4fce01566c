#include "video/demux/feed_reader.h"

#include <math.h>

#include <libavutil/imgutils.h>
#include <libavutil/timecode.h>

#include "video/frame/pixels.h"

enum {
    MOST_AHEAD = 32,
    COPIES_IN_READING = 4 /* the file, its pixels, an upright copy and the packet */
};

typedef struct slot {
    AVBufferRef *bytes;
    int code;
    lg_error why;
} slot;

struct feed_reader {
    run *run;
    const frame_feed *feed;
    enum AVPixelFormat format;
    int frame_bytes;
    AVBufferPool *pool;
    int next, end; /* the frames that are left of the job's range */
    int most_ahead;
    int first, count; /* the frames in the slots */
    slot slots[MOST_AHEAD];
};

static enum AVPixelFormat format_for(const frame_view *first)
{
    const lg_format *pixels = &first->picture.format;
    const bool alpha = has_alpha(pixels);
    if (is_float(pixels))
        return alpha ? AV_PIX_FMT_GBRAPF32 : AV_PIX_FMT_GBRPF32;
    if (pixels->sample == LG_SAMPLE_U8)
        return alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
    return first->depth == 10   ? (alpha ? AV_PIX_FMT_GBRAP10 : AV_PIX_FMT_GBRP10)
           : first->depth == 12 ? (alpha ? AV_PIX_FMT_GBRAP12 : AV_PIX_FMT_GBRP12)
                                : (alpha ? AV_PIX_FMT_GBRAP16 : AV_PIX_FMT_GBRP16);
}

/* A timecode that cannot be counted at this rate is left out. */
static bool add_timecode(AVStream *track, packed_timecode start, AVRational rate)
{
    char text[AV_TIMECODE_STR_SIZE];
    const bool drops = start.packed & TIMECODE_DROPS_FRAMES && rate.den == 1001;
    snprintf(text, sizeof text, "%02x:%02x:%02x%c%02x", start.packed >> 24 & 0x3f,
             start.packed >> 16 & 0x7f, start.packed >> 8 & 0x7f, drops ? ';' : ':',
             start.packed & 0x3f);
    return !start.is_set || strpbrk(text, "abcdef") ||
           av_timecode_init_from_string(&(AVTimecode){0}, rate, text, NULL) < 0 ||
           av_dict_set(&track->metadata, "timecode", text, 0) >= 0;
}

static bool describe(const feed_reader *r, AVRational rate, AVFormatContext *header)
{
    const frame_view *first = &r->feed->first;
    AVStream *track = avformat_new_stream(header, NULL);
    if (!track)
        return false;
    track->time_base = av_inv_q(rate);
    track->avg_frame_rate = track->r_frame_rate = rate;
    track->duration = track->nb_frames = r->feed->count;
    track->disposition = AV_DISPOSITION_DEFAULT;
    track->sample_aspect_ratio = av_d2q(first->aspect, 1000);
    header->iformat = av_find_input_format("rawvideo");
    header->start_time = track->start_time = 0;
    header->duration = file_time(track, track->duration);
    header->duration_estimation_method = AVFMT_DURATION_FROM_STREAM;

    AVCodecParameters *video = track->codecpar;
    video->codec_type = AVMEDIA_TYPE_VIDEO;
    video->codec_id = AV_CODEC_ID_RAWVIDEO;
    video->format = r->format;
    video->width = first->picture.image.width;
    video->height = first->picture.image.height;
    video->field_order = AV_FIELD_PROGRESSIVE;
    if (first->picture.space.origin != SPACE_ASSUMED) {
        const lg_color_space_info space = color_space_info(&first->picture.space);
        video->color_primaries = space.primaries;
        video->color_trc = space.transfer;
    }
    return header->iformat && add_timecode(track, first->timecode, rate);
}

feed_reader *feed_reader_open(const job *j, AVRational rate, AVFormatContext **header)
{
    const lg_image *size = &j->feed->first.picture.image;
    const double until = ceil((j->range.start + j->range.duration) * av_q2d(rate) - 1e-6);
    feed_reader *r = av_mallocz(sizeof *r);
    *header = avformat_alloc_context();
    if (r) {
        *r = (feed_reader){j->run, j->feed, format_for(&j->feed->first),
                           .end =
                               (int)fmin(j->range.duration > 0 ? until : INT_MAX, j->feed->count)};
        /* A frame that is too large is refused before any is read. */
        r->frame_bytes =
            FFMAX(av_image_get_buffer_size(r->format, size->width, size->height, 1), 1);
        r->pool = av_buffer_pool_init((size_t)r->frame_bytes + AV_INPUT_BUFFER_PADDING_SIZE,
                                      av_buffer_allocz);
        r->most_ahead = (int)av_clipd(j->run->memory.limit / 2 / COPIES_IN_READING / r->frame_bytes,
                                      1, FFMIN(j->run->settings.threads, MOST_AHEAD));
    }
    if (r && r->pool && *header && describe(r, rate, *header))
        return r;
    feed_reader_close(r);
    return NULL;
}

static void empty_slots(feed_reader *r)
{
    for (; r->count > 0; r->count--)
        av_buffer_unref(&r->slots[r->count - 1].bytes);
}

void feed_reader_close(feed_reader *r)
{
    if (!r)
        return;
    empty_slots(r);
    av_buffer_pool_uninit(&r->pool);
    av_free(r);
}

static void fill_slot(void *context, int index)
{
    feed_reader *r = context;
    slot *s = &r->slots[index];
    const lg_image *size = &r->feed->first.picture.image;
    AVFrame *frame = av_frame_alloc();
    s->bytes = av_buffer_pool_get(r->pool);
    s->code = AVERROR(ENOMEM);
    if (frame && s->bytes) {
        frame->format = r->format;
        frame->width = size->width;
        frame->height = size->height;
        av_image_fill_arrays(frame->data, frame->linesize, s->bytes->data, r->format, size->width,
                             size->height, 1);
        const picture into = {pixels_describe(r->format), .image = pixels_image(frame)};
        s->code =
            r->feed->read(r->feed, r->first + index, &into, &s->why) ? 0 : AVERROR_INVALIDDATA;
    }
    av_frame_free(&frame);
}

int feed_reader_read(feed_reader *r, AVPacket *packet, lg_error *why)
{
    if (r->next >= r->end)
        return AVERROR_EOF;
    if (r->next >= r->first + r->count) {
        /* Whoever wants only one frame does not wait for more. */
        const int count = FFMIN(r->count ? r->most_ahead : 1, r->end - r->next);
        empty_slots(r);
        r->first = r->next;
        r->count = count;
        run_parallel(r->run, fill_slot, r, count);
    }
    slot *s = &r->slots[r->next++ - r->first];
    *why = s->why;
    if (s->code < 0)
        return s->code;
    packet->buf = s->bytes;
    packet->data = s->bytes->data;
    packet->size = r->frame_bytes;
    packet->pts = packet->dts = r->next - 1;
    packet->duration = 1;
    packet->flags = AV_PKT_FLAG_KEY;
    s->bytes = NULL;
    return 0;
}

void feed_reader_seek(feed_reader *r, int64_t index)
{
    empty_slots(r);
    r->first = r->next = (int)av_clip64(index, 0, r->end - 1);
}
