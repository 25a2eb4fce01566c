/* What becomes of each of the source's tracks. */
#ifndef APP_VIDEO_TRACK_H
#define APP_VIDEO_TRACK_H

#include "video/libav.h"

typedef enum fate {
    TRACK_DROPPED,
    TRACK_GRADED,
    TRACK_COPIED,
    TRACK_CONVERTED, /* sound or subtitles in a codec that the container refuses */
    TRACK_REBUILT    /* timecode and chapter tracks, which the muxer makes from metadata */
} fate;

typedef struct track {
    const AVStream *in;
    fate fate;
    AVStream *out; /* in the muxer that was built last */
    int64_t last_dts;

    /* For conversion. */
    AVCodecContext *decoder, *encoder;
    struct SwrContext *resampler;
    struct AVAudioFifo *samples;
    int64_t next_pts; /* of the first of those samples; in a copied track, of the next packet */
    bool relabelled;  /* its channels had to take other names */
} track;

/* Receives each converted packet, timed in the encoder's time base. Returns an AVERROR. */
typedef int packet_sink(void *context, track *t, AVPacket *packet);

typedef struct conversion {
    bool global_header;
    bool usual_layout; /* call the channels by the usual names for their number */
    bool from_zero;    /* fill a late start with silence */
    int sample_rate;   /* 0 for the nearest to the source's */
} conversion;

/* Prepares to convert with the named encoder. Needs track_close even after a failure. */
bool track_open_conversion(track *t, const char *encoder_name, const conversion *how);
void track_close(track *t);

/* Converts a packet; NULL drains what is left. Both return an AVERROR, which is
 * AVERROR_INVALIDDATA for a damaged packet. */
int convert_audio(track *t, const AVPacket *packet, packet_sink *sink, void *context);
int convert_subtitle(track *t, const AVPacket *packet, packet_sink *sink, void *context);

/* Decoders report damage by many codes, some of them their own. This makes them all one. */
int decoding_result(int code);

#endif
