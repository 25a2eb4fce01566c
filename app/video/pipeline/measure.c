/* What a finished clip says of itself. */
#include "video/decode/source.h"
#include "video/libav/log.h"
#include "video/video.h"

/* Only a clip that does not state their number is read through. */
static long count_frames(demuxer *d)
{
    if (d->video->nb_frames > 0)
        return d->video->nb_frames;
    AVPacket *packet = av_packet_alloc();
    long frames = 0;
    read_result result = READ_FAILED;
    demuxer_replay(d, true);
    d->recording = false;
    for (; packet && (result = demuxer_read(d, packet)) == READ_PACKET; av_packet_unref(packet))
        frames += packet->stream_index == d->video->index;
    av_packet_free(&packet);
    return result == READ_END ? frames : 0;
}

bool video_measure(const job *owner, const char *path, clip_facts *facts)
{
    log_capture(owner->run->reporter);
    const video_settings plain = VIDEO_SETTINGS_DEFAULT;
    job reader;
    source s;
    clip_info clip;
    job_init_helper(&reader, owner, path);
    bool ok = source_open(&s, &reader, &plain, (demuxer_options){0}, &clip);
    s.config.threads = 1;
    s.only_samples = true;
    ok = ok && source_probe(&s);
    if (ok) {
        *facts = (clip_facts){count_frames(&s.demuxer), av_q2d(clip.rate),
                              .width = clip.first->width, .height = clip.first->height};
        av_strlcpy(facts->timecode, clip_timecode(&clip, clip.rate).text, sizeof facts->timecode);
        av_strlcpy(facts->reel, clip_reel(&clip) ? clip_reel(&clip) : "", sizeof facts->reel);
    }
    source_close(&s);
    clip_info_free(&clip);
    job_destroy(&reader);
    return ok;
}
