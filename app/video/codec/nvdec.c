#include "video/codec/nvdec.h"

#include "video/codec/nvdec_engine.h"
#include "video/codec/parallel_decoder.h"

enum {
    /* With one decoder for each engine, the driver leaves a third of their time unused. */
    LANES_AN_ENGINE = 2,
    FEWEST_FRAMES = 4, /* waiting in each lane */
    MOST_FRAMES = 256
};

bool nvdec_is_usable(lg_error *why)
{
    return nvdec_load(why);
}

static bool takes(const AVCodecParameters *video)
{
    return codec_is(video->codec_id, "h264,hevc,av1,vp9");
}

static bool open_engines(void **state, const decoder_config *config, lg_error *why)
{
    const AVFrame *like = config->first;
    const int engines = nvdec_load(why) ? nvdec_engines_for(config, why) : 0;
    if (!engines)
        return false;
    /* Half of the free memory is left to the other stages, and to other programs. */
    const double frames = gpu_free_memory(config->gpu) / 2 / config->sharers /
                          frame_bytes(like->format, like->width, like->height);
    const int wanted =
        FFMIN((LANES_AN_ENGINE * engines - 1) / config->sharers + 1, config->most_lanes);
    const int lanes = (int)av_clipd(frames / (NVDEC_SURFACES + FEWEST_FRAMES), 1, wanted);
    const int each = (int)av_clipd(frames / lanes - NVDEC_SURFACES, FEWEST_FRAMES,
                                   lanes > 1 ? MOST_FRAMES : FEWEST_FRAMES);
    report_detail(config->run->reporter,
                  "NVDEC: %d decoders on %d engines, each up to %d frames ahead", lanes, engines,
                  each);
    return parallel_decoder_open(state, &nvdec_engine, config, lanes, each, why);
}

const decoder_ops nvdec_decoder = {
    .hardware = "NVDEC",
    .cpu_cost = 4e-9,
    .takes = takes,
    .open = open_engines,
    .send = parallel_decoder_send,
    .receive = parallel_decoder_receive,
    .close = parallel_decoder_close,
};
