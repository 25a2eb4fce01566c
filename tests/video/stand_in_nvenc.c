/* Stands in for libnvidia-encode.so.1, for one session at a time. It encodes nothing, but replays
 * the packets h264-N or hevc-N, in groups of I P B B B, with the caller's times.
 *
 * $NVENC lists what the hardware has (444, 422, 10bit, fields, lossless) and what is wrong with it
 * (narrow, busy, backwards). Settings are recorded in nvenc.log, and the pixels in nvenc.yuv, as
 * planar samples of 16 bits. The fields that it uses lie alike in versions 11 to 13 of the API. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FFNV_LOG_FUNC(context, ...) ((void)(context))
#define FFNV_DEBUG_LOG_FUNC(context, ...) ((void)(context))
#include <ffnvcodec/dynlink_loader.h>

enum {
    GROUP = 4, /* three B-frames, and the frame that they wait for */
    MOST_FRAMES = 64,
    LARGEST_PACKET = 1 << 16,
    CAPS_422 = 59, /* these three came with version 13 */
    FORMAT_NV16 = 0x40000001,
    FORMAT_P210 = 0x40000002
};

typedef struct surface {
    NV_ENC_BUFFER_FORMAT format;
    uint32_t pitch;
    uint8_t *host;
    CUdeviceptr device;
} surface;

static struct session {
    CudaFunctions *cuda;
    CUcontext context;
    bool is_hevc;
    uint32_t width, height;
    int sent, received;
    const surface *inputs[MOST_FRAMES];
    uint64_t times[MOST_FRAMES];
    uint8_t packet[LARGEST_PACKET];
} session;

static bool has(const char *word)
{
    const char *words = getenv("NVENC");
    return words && strstr(words, word);
}

static FILE *open_file(const char *name, const char *mode)
{
    FILE *file = fopen(name, mode);
    if (!file)
        abort();
    return file;
}

#define RECORD(...)                               \
    do {                                          \
        FILE *log_ = open_file("nvenc.log", "a"); \
        fprintf(log_, __VA_ARGS__);               \
        fclose(log_);                             \
    } while (0)

static bool is_guid(GUID a, GUID b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

/* ---- The session ---- */

static bool is_primary(CUcontext context)
{
    CUdevice device;
    CUcontext primary;
    return session.cuda->cuDeviceGet(&device, 0) == CUDA_SUCCESS &&
           session.cuda->cuDevicePrimaryCtxRetain(&primary, device) == CUDA_SUCCESS &&
           session.cuda->cuDevicePrimaryCtxRelease(device) == CUDA_SUCCESS && context == primary;
}

static NVENCSTATUS close_session(void *encoder)
{
    cuda_free_functions(&((struct session *)encoder)->cuda);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS open_session(NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS *p, void **encoder)
{
    session = (struct session){.context = p->device};
    if (cuda_load_functions(&session.cuda, NULL) != 0)
        abort();
    RECORD("context=%s\n", is_primary(p->device) ? "primary" : "other");
    *encoder = &session;
    if (!has("busy"))
        return NV_ENC_SUCCESS;
    close_session(&session);
    return NV_ENC_ERR_INCOMPATIBLE_CLIENT_KEY; /* as when too many sessions are open */
}

/* NOLINTBEGIN(misc-unused-parameters): the API fixes the signatures */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static NVENCSTATUS count_codecs(void *encoder, uint32_t *count)
{
    *count = 2;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS list_codecs(void *encoder, GUID *codecs, uint32_t room, uint32_t *count)
{
    codecs[0] = NV_ENC_CODEC_H264_GUID;
    codecs[1] = NV_ENC_CODEC_HEVC_GUID;
    return count_codecs(encoder, count);
}

static NVENCSTATUS get_capability(void *encoder, GUID codec, NV_ENC_CAPS_PARAM *p, int *value)
{
    const int values[] = {[NV_ENC_CAPS_NUM_MAX_BFRAMES] = GROUP - 1,
                          [NV_ENC_CAPS_SUPPORT_CABAC] = 1,
                          [NV_ENC_CAPS_WIDTH_MAX] = has("narrow") ? 64 : 4096,
                          [NV_ENC_CAPS_HEIGHT_MAX] = 4096,
                          [NV_ENC_CAPS_SUPPORT_FIELD_ENCODING] = has("fields"),
                          [NV_ENC_CAPS_SUPPORT_YUV444_ENCODE] = has("444"),
                          [NV_ENC_CAPS_SUPPORT_LOSSLESS_ENCODE] = has("lossless"),
                          [NV_ENC_CAPS_SUPPORT_10BIT_ENCODE] = has("10bit"),
                          [CAPS_422] = has("422")};
    *value = (int)p->capsToQuery <= CAPS_422 ? values[p->capsToQuery] : 0;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS get_preset(void *encoder, GUID codec, GUID preset, NV_ENC_TUNING_INFO tuning,
                              NV_ENC_PRESET_CONFIG *p)
{
    p->presetCfg.gopLength = 250;
    p->presetCfg.frameIntervalP = GROUP;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS initialize(void *encoder, NV_ENC_INITIALIZE_PARAMS *p)
{
    const NV_ENC_CONFIG *config = p->encodeConfig;
    const NV_ENC_RC_PARAMS *rate = &config->rcParams;
    session.is_hevc = is_guid(p->encodeGUID, NV_ENC_CODEC_HEVC_GUID);
    session.width = p->encodeWidth;
    session.height = p->encodeHeight;
    RECORD("rate=%u/%u high=%d fields=%d ", p->frameRateNum, p->frameRateDen,
           is_guid(config->profileGUID, NV_ENC_H264_PROFILE_HIGH_GUID),
           config->frameFieldMode == NV_ENC_PARAMS_FRAME_FIELD_MODE_FIELD);
    if (rate->rateControlMode == NV_ENC_PARAMS_RC_CONSTQP)
        RECORD("qp=%u\n", rate->constQP.qpInterP);
    else
        RECORD("cq=%u b=%u\n", rate->targetQuality, rate->averageBitRate);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS set_streams(void *encoder, NV_ENC_CUSTREAM_PTR in, NV_ENC_CUSTREAM_PTR out)
{
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS do_nothing(void *encoder, void *buffer)
{
    return NV_ENC_SUCCESS;
}

static const char *last_error(void *encoder)
{
    return "stand-in";
}

/* ---- Frames ---- */

static surface *new_surface(surface s)
{
    surface *made = malloc(sizeof *made);
    if (!made || !(s.host = calloc(3 * session.height, s.pitch)))
        abort();
    *made = s;
    return made;
}

static NVENCSTATUS free_surface(void *encoder, void *input)
{
    free(((surface *)input)->host);
    free(input);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS create_input(void *encoder, NV_ENC_CREATE_INPUT_BUFFER *p)
{
    p->inputBuffer = new_surface((surface){p->bufferFmt, .pitch = 2 * p->width + 32});
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS lock_input(void *encoder, NV_ENC_LOCK_INPUT_BUFFER *p)
{
    const surface *s = p->inputBuffer;
    p->bufferDataPtr = s->host;
    p->pitch = s->pitch;
    return NV_ENC_SUCCESS;
}

static bool is_on_session_device(CUdeviceptr pointer)
{
    enum {
        CONTEXT = 1,
        MEMORY_TYPE = 2
    };
    CUresult (*get_attribute)(void *, int, CUdeviceptr);
    *(void **)&get_attribute = dlsym(session.cuda->lib, "cuPointerGetAttribute");
    CUcontext context;
    unsigned type;
    return get_attribute && get_attribute(&context, CONTEXT, pointer) == CUDA_SUCCESS &&
           get_attribute(&type, MEMORY_TYPE, pointer) == CUDA_SUCCESS &&
           context == session.context && type == CU_MEMORYTYPE_DEVICE;
}

static NVENCSTATUS register_input(void *encoder, NV_ENC_REGISTER_RESOURCE *p)
{
    const CUdeviceptr pointer = (uintptr_t)p->resourceToRegister;
    if (p->resourceType != NV_ENC_INPUT_RESOURCE_TYPE_CUDADEVICEPTR || p->pitch % 4 ||
        p->width != session.width || p->height != session.height || !is_on_session_device(pointer))
        return NV_ENC_ERR_RESOURCE_REGISTER_FAILED;
    p->registeredResource = new_surface((surface){p->bufferFormat, p->pitch, .device = pointer});
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS map_input(void *encoder, NV_ENC_MAP_INPUT_RESOURCE *p)
{
    p->mappedResource = p->registeredResource;
    p->mappedBufferFmt = ((surface *)p->registeredResource)->format;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS encode(void *encoder, NV_ENC_PIC_PARAMS *p)
{
    if (!p->inputBuffer) /* the end */
        return NV_ENC_SUCCESS;
    if (session.sent == MOST_FRAMES)
        return NV_ENC_ERR_OUT_OF_MEMORY;
    const surface *s = session.inputs[session.sent] = p->inputBuffer;
    session.times[session.sent] = p->inputTimeStamp;
    RECORD("memory=%s%s\n", s->device ? "device" : "host",
           p->pictureStruct == NV_ENC_PIC_STRUCT_FIELD_TOP_BOTTOM ? " top-first" : "");
    return session.sent++ % GROUP ? NV_ENC_ERR_NEED_MORE_INPUT : NV_ENC_SUCCESS;
}

/* NVENC is told of one address and one pitch, and takes each plane to follow the one before. */
static void record_pixels(const surface *s)
{
    const int format = s->format;
    const bool is_444 =
        format == NV_ENC_BUFFER_FORMAT_YUV444 || format == NV_ENC_BUFFER_FORMAT_YUV444_10BIT;
    const bool is_422 = format == FORMAT_NV16 || format == FORMAT_P210;
    const bool is_deep = format == NV_ENC_BUFFER_FORMAT_YUV420_10BIT ||
                         format == NV_ENC_BUFFER_FORMAT_YUV444_10BIT || format == FORMAT_P210;
    const size_t height = session.height, chroma_rows = is_444 || is_422 ? height : height / 2,
                 rows = height + chroma_rows * (is_444 ? 2 : 1);
    if (s->device &&
        session.cuda->cuMemcpyDtoH(s->host, s->device, rows * s->pitch) != CUDA_SUCCESS)
        abort();
    FILE *file = open_file("nvenc.yuv", "a");
    for (size_t plane = 0; plane < 3; plane++) {
        const bool is_paired = plane && !is_444;
        for (size_t y = 0; y < (plane ? chroma_rows : height); y++) {
            const void *row = s->host + ((is_paired ? 1 : plane) * height + y) * s->pitch;
            for (size_t x = is_paired && plane == 2; x < session.width; x += 1 + is_paired) {
                const uint16_t sample =
                    is_deep ? ((const uint16_t *)row)[x] >> 6 : ((const uint8_t *)row)[x];
                fwrite(&sample, sizeof sample, 1, file);
            }
        }
    }
    fclose(file);
}

/* ---- Packets ---- */

static uint32_t load_packet(int number)
{
    char name[32];
    snprintf(name, sizeof name, "%s-%d", session.is_hevc ? "hevc" : "h264", number + 1);
    FILE *file = open_file(name, "r");
    const size_t size = fread(session.packet, 1, LARGEST_PACKET, file);
    fclose(file);
    return size;
}

/* The parameter sets with which the first packet begins. */
static NVENCSTATUS get_header(void *encoder, NV_ENC_SEQUENCE_PARAM_PAYLOAD *p)
{
    const uint32_t size = load_packet(0);
    for (uint32_t at = 0; at + 3 < size && at < p->inBufferSize; at++) {
        const unsigned header = session.packet[at + 3];
        const bool is_set = session.is_hevc ? header >> 1 >= 32 && header >> 1 <= 34
                                            : (header & 31) == 7 || (header & 31) == 8;
        if (memcmp(session.packet + at, "\0\0\1", 3) == 0 && !is_set) {
            memcpy(p->spsppsBuffer, session.packet, at);
            *p->outSPSPPSPayloadSize = at;
            return NV_ENC_SUCCESS;
        }
    }
    return NV_ENC_ERR_NOT_ENOUGH_BUFFER;
}

static NVENCSTATUS create_output(void *encoder, NV_ENC_CREATE_BITSTREAM_BUFFER *p)
{
    p->bitstreamBuffer = session.packet;
    return NV_ENC_SUCCESS;
}

/* A frame's pixels are read at the last moment, to show that they were left alone until then. */
static NVENCSTATUS lock_output(void *encoder, NV_ENC_LOCK_BITSTREAM *p)
{
    const int number = session.received++;
    const bool is_b = number && number % GROUP != 1;
    const int frame = !number ? 0 : is_b ? number - 1 : number + GROUP - 1;
    record_pixels(session.inputs[number]);
    p->bitstreamBufferPtr = session.packet;
    p->bitstreamSizeInBytes = load_packet(number);
    p->outputTimeStamp = session.times[has("backwards") && is_b ? 0 : frame];
    p->pictureType = !number ? NV_ENC_PIC_TYPE_IDR : is_b ? NV_ENC_PIC_TYPE_B : NV_ENC_PIC_TYPE_P;
    return NV_ENC_SUCCESS;
}

/* NOLINTEND(misc-unused-parameters) */

NVENCSTATUS NvEncodeAPIGetMaxSupportedVersion(uint32_t *version)
{
    *version = UINT16_MAX;
    return NV_ENC_SUCCESS;
}

NVENCSTATUS NvEncodeAPICreateInstance(NV_ENCODE_API_FUNCTION_LIST *functionList)
{
    *functionList = (NV_ENCODE_API_FUNCTION_LIST){
        .version = functionList->version,
        .nvEncOpenEncodeSessionEx = open_session,
        .nvEncDestroyEncoder = close_session,
        .nvEncGetEncodeGUIDCount = count_codecs,
        .nvEncGetEncodeGUIDs = list_codecs,
        .nvEncGetEncodeCaps = get_capability,
        .nvEncGetEncodePresetConfigEx = get_preset,
        .nvEncInitializeEncoder = initialize,
        .nvEncSetIOCudaStreams = set_streams,
        .nvEncGetLastErrorString = last_error,
        .nvEncCreateInputBuffer = create_input,
        .nvEncDestroyInputBuffer = free_surface,
        .nvEncLockInputBuffer = lock_input,
        .nvEncUnlockInputBuffer = do_nothing,
        .nvEncRegisterResource = register_input,
        .nvEncUnregisterResource = free_surface,
        .nvEncMapInputResource = map_input,
        .nvEncUnmapInputResource = do_nothing,
        .nvEncEncodePicture = encode,
        .nvEncGetSequenceParams = get_header,
        .nvEncCreateBitstreamBuffer = create_output,
        .nvEncDestroyBitstreamBuffer = do_nothing,
        .nvEncLockBitstream = lock_output,
        .nvEncUnlockBitstream = do_nothing,
    };
    return NV_ENC_SUCCESS;
}
