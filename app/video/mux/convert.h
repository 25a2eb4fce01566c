/* Converts sound and subtitles whose codec the container refuses. */
#ifndef APP_VIDEO_MUX_CONVERT_H
#define APP_VIDEO_MUX_CONVERT_H

#include "video/clip/output_plan.h"

/* Receives each converted packet, timed in the encoder's time base. Returns an AVERROR. */
typedef int packet_sink(void *context, track *t, AVPacket *packet);

typedef struct conversion {
    bool global_header;
    bool usual_layout; /* call the channels by the usual names for their number */
    bool from_zero;    /* fill a late start with silence */
    int sample_rate;   /* 0 for the nearest to the source's */
    double gain;
    bool makes_stereo;
} conversion;

/* Prepares to convert with the named encoder. Close it even after a failure. */
bool conversion_open(track *t, const char *encoder_name, const conversion *how);
void conversion_close(track *t);

/* Converts a packet; NULL drains what is left. Both return an AVERROR, which is
 * AVERROR_INVALIDDATA for a damaged packet. */
int convert_audio(track *t, const AVPacket *packet, packet_sink *sink, void *context);
int convert_subtitle(track *t, const AVPacket *packet, packet_sink *sink, void *context);

/* Adds silence up to `time`, in AV_TIME_BASE units. */
int pad_audio(track *t, int64_t time, packet_sink *sink, void *context);

/* Maps a decoder's result to 0, ENOMEM, or AVERROR_INVALIDDATA for its many kinds of damage. */
int decoding_result(int code);

#endif
