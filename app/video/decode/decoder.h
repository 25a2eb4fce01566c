/* The decode stage: turns the video track's packets into frames with times and durations. */
#ifndef APP_VIDEO_DECODE_DECODER_H
#define APP_VIDEO_DECODE_DECODER_H

#include "video/codec/codec.h"
#include "video/demux/demuxer.h"

typedef struct decoder {
    job *job;
    demuxer *input;
    const decoder_ops *ops;
    void *state;
    int64_t usual_duration, last_pts, next_pts; /* in the track's time base */
    int failures;
    bool starts_in_mid_clip;
    bool started;  /* a key frame has been sent */
    bool lenient;  /* errors are expected, as just after a seek */
    bool on_trial; /* an error only means that another decoder is needed, and is not reported */
    bool takes_one_packet;    /* and then drains, which gives a key frame without those after it */
    bool needs_software;      /* the hardware gave up in mid-clip */
    lg_error reason;          /* why a trial failed */
    bool used_container_tags; /* for colours that the frames leave unspecified */
} decoder;

/* Does not fail the job. Close it even after a failure. */
bool decoder_open(decoder *d, demuxer *input, const decoder_ops *ops, const decoder_config *config,
                  lg_error *why);
void decoder_close(decoder *d);

/* Reads on until there is a frame, or a packet of another track. */
read_result decoder_read(decoder *d, clip_frame *frame, AVPacket *packet);

#endif
