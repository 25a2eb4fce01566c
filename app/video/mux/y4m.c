#include "video/mux/y4m.h"

#include <string.h>

#include <libavutil/imgutils.h>

bool y4m_is_output(const AVFormatContext *format)
{
    return strcmp(format->oformat->name, "yuv4mpegpipe") == 0 &&
           format->streams[0]->codecpar->codec_id == AV_CODEC_ID_WRAPPED_AVFRAME;
}

static void write_unbuffered(AVIOContext *out, const uint8_t *bytes, int64_t count)
{
    const int most = out->max_packet_size ? out->max_packet_size : INT_MAX;
    out->direct = 1;
    for (int64_t done = 0; done < count; done += most)
        avio_write(out, bytes + done, (int)FFMIN(count - done, most));
    out->direct = 0;
}

int y4m_write_frame(AVFormatContext *format, AVPacket *packet)
{
    static const uint8_t marker[] = "FRAME\n";
    const AVFrame *frame = (const AVFrame *)packet->data;
    const int chroma_shift = av_pix_fmt_desc_get(frame->format)->log2_chroma_h;
    avio_write(format->pb, marker, sizeof marker - 1);
    for (int p = 0; p < av_pix_fmt_count_planes(frame->format); p++) {
        const int64_t rows = AV_CEIL_RSHIFT(frame->height, p == 1 || p == 2 ? chroma_shift : 0);
        const int row_bytes = av_image_get_linesize(frame->format, frame->width, p);
        if (row_bytes == frame->linesize[p])
            write_unbuffered(format->pb, frame->data[p], rows * row_bytes);
        else
            for (int64_t y = 0; y < rows; y++)
                avio_write(format->pb, frame->data[p] + y * frame->linesize[p], row_bytes);
    }
    avio_flush(format->pb);
    av_packet_unref(packet);
    return format->pb->error;
}
