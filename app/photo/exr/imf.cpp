#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledInputPart.h>
#include <ImfTiledOutputPart.h>
#include <ImfVersion.h>

#include "photo/exr/imf.h"

extern "C" {
#include "base/error.h"
}

using namespace Imf;
using Imath::Box2i;
using std::string;

namespace
{

/* A sound file that lutgrade cannot grade. */
struct refusal : std::runtime_error {
    using runtime_error::runtime_error;
};

template <typename Work> bool guarded(const char *failure, lg_error *error, Work work)
{
    try {
        work();
        return true;
    } catch (const std::bad_alloc &) {
        return fail(error, "out of memory");
    } catch (const refusal &e) {
        return fail(error, "%s", e.what());
    } catch (const std::exception &e) {
        const char *past_name = strstr(e.what(), "\"\". ");
        return fail(error, "%s: %s", failure, past_name ? past_name + 4 : e.what());
    }
}

class span_stream : public IStream
{
    span bytes;
    uint64_t at = 0;

  public:
    explicit span_stream(span all) : IStream(""), bytes(all)
    {
    }
    bool read(char *to, int size) override
    {
        if (size < 0 || at > bytes.size || bytes.size - at < size_t(size))
            throw std::runtime_error("it is cut short");
        std::copy_n(bytes.data + at, size, to);
        at += size;
        return at < bytes.size;
    }
    uint64_t tellg() override
    {
        return at;
    }
    void seekg(uint64_t place) override
    {
        at = place;
    }
};

class buffer_stream : public OStream
{
    buffer *bytes;
    uint64_t at = 0;

  public:
    explicit buffer_stream(buffer *empty) : OStream(""), bytes(empty)
    {
    }
    void write(const char *from, int size) override
    {
        if (at + size > bytes->size && !buffer_reserve(bytes, at + size - bytes->size))
            throw std::bad_alloc();
        std::copy_n(from, size, bytes->data + at);
        at += size;
        bytes->size = std::max<size_t>(bytes->size, at);
    }
    uint64_t tellp() override
    {
        return at;
    }
    void seekp(uint64_t place) override
    {
        at = place;
    }
};

void start_threads(int threads)
{
    static std::once_flag once;
    if (threads > 1)
        std::call_once(once, setGlobalThreadCount, threads);
}

std::vector<Header> read_headers(span file)
{
    span_stream stream(file);
    int version = int(span_number(file, 4, 4, !BIG));
    std::vector<Header> headers;
    stream.seekg(8);
    do {
        Header &h = headers.emplace_back();
        h.readFrom(stream, version);
        if (!h.hasType() || !(isMultiPart(version) || isNonImage(version)))
            h.setType(isTiled(version) ? TILEDIMAGE : SCANLINEIMAGE);
        if (isDeepData(h.type()))
            throw refusal("it is a deep EXR; flatten it first");
        h.sanityCheck(isTiled(h.type()), isMultiPart(version));
    } while (isMultiPart(version) && span_number(file, stream.tellg(), 1, !BIG));
    return headers;
}

/* ---- Which channels are the picture ---- */

struct color_layer {
    int part;
    string prefix;                /* such as "" or "ViewLayer.Combined." */
    std::vector<string> channels; /* R, G and B, or Y; and then any A */
    bool has_alpha, has_chroma;   /* RY and BY come with Y */
};

bool is_plain(const Header &h, const string &name)
{
    const Channel *c = h.channels().findChannel(name);
    return c && c->type != UINT && c->xSampling == 1 && c->ySampling == 1;
}

bool has_rgb(const Header &h, const string &prefix)
{
    return is_plain(h, prefix + "R") && is_plain(h, prefix + "G") && is_plain(h, prefix + "B");
}

color_layer layer_at(const std::vector<Header> &headers, int part, const string &prefix)
{
    const Header &h = headers[part];
    const bool is_rgb = has_rgb(h, prefix);
    color_layer layer = {
        part, prefix, {}, is_plain(h, prefix + "A"), !is_rgb && h.channels().findChannel("RY")};
    for (const char *c = is_rgb ? "RGB" : "Y"; *c; c++)
        layer.channels.push_back(prefix + *c);
    if (layer.has_alpha)
        layer.channels.push_back(prefix + "A");
    return layer;
}

/* By what Blender, Nuke and other renderers call the finished picture. */
bool is_main_layer(const string &prefix)
{
    for (const char *name : {".Combined.", ".rgba.", ".beauty.", ".C."})
        if (strcasestr(("." + prefix).c_str(), name))
            return true;
    return false;
}

color_layer find_color(const std::vector<Header> &headers)
{
    std::vector<color_layer> named;
    for (int part = 0; part < int(headers.size()); part++) {
        const Header &h = headers[part];
        if (has_rgb(h, "") || (headers.size() == 1 && is_plain(h, "Y") && !is_plain(h, "X")))
            return layer_at(headers, part, "");
        std::set<string> layers;
        h.channels().layers(layers);
        for (const string &name : layers)
            if (has_rgb(h, name + "."))
                named.push_back(layer_at(headers, part, name + "."));
    }
    for (const color_layer &layer : named)
        if (named.size() == 1 || is_main_layer(layer.prefix))
            return layer;
    throw refusal(named.empty() ? "it has no R, G and B channels"
                                : "it has several layers of colour, and none that is the main one");
}

bool is_color(const color_layer &layer, const string &name)
{
    return std::count(layer.channels.begin(), layer.channels.end(), name) ||
           (layer.has_chroma && (name == "RY" || name == "BY"));
}

lg_window window_of(const Box2i &box)
{
    return {box.min.x, box.min.y, box.max.x - box.min.x + 1, box.max.y - box.min.y + 1};
}

void describe_attributes(const Header &h, exr_info *info)
{
    static const char *const compressions[] = {"uncompressed", "RLE", "ZIPS", "ZIP",  "PIZ",
                                               "PXR24",        "B44", "B44A", "DWAA", "DWAB"};
    info->compression =
        int(h.compression()) < COUNT(compressions) ? compressions[h.compression()] : "compressed";
    info->pixel_aspect = h.pixelAspectRatio();
    info->has_timecode = hasTimeCode(h);
    info->timecode = info->has_timecode ? timeCode(h).timeAndFlags() : 0;
    if (const auto *id = h.findTypedAttribute<StringAttribute>("colorInteropID"))
        id->value().copy(info->color_id, sizeof info->color_id - 1);
    info->has_chromaticities = hasChromaticities(h);
    const Chromaticities c = info->has_chromaticities ? chromaticities(h) : Chromaticities();
    for (int axis = 0; axis < 2; axis++) {
        info->primaries[0][axis] = c.red[axis];
        info->primaries[1][axis] = c.green[axis];
        info->primaries[2][axis] = c.blue[axis];
        info->white[axis] = c.white[axis];
    }
}

exr_info describe(const std::vector<Header> &headers, const color_layer &layer)
{
    const Header &h = headers[layer.part];
    exr_info info = {};
    info.data = window_of(h.dataWindow());
    info.display = window_of(h.displayWindow());
    info.has_alpha = layer.has_alpha;
    info.is_grey = layer.channels.size() < 3 && !layer.has_chroma;
    info.is_half = true;
    for (const string &name : layer.channels)
        info.is_half &= layer.has_chroma || h.channels()[name].type == HALF;
    info.has_other_channels = headers.size() > 1;
    for (auto c = h.channels().begin(); c != h.channels().end(); ++c)
        info.has_other_channels |= !is_color(layer, c.name());
    info.has_other_views = hasMultiView(h) && multiView(h).size() > 1;
    for (const Header &other : headers) {
        info.has_other_views |= h.hasView() && other.hasView() && other.view() != h.view();
        info.has_preview |= other.hasPreviewImage();
    }
    info.has_reduced_copies = isTiled(h.type()) && h.tileDescription().mode != ONE_LEVEL;
    describe_attributes(h, &info);
    return info;
}

/* ---- Reading ---- */

/* One of the samples of each pixel: 0 to 2 for R, G and B, and 3 for A. */
Slice slice_of(const lg_image &pixels, const exr_info &info, int sample, const Box2i &window)
{
    const size_t size = info.is_half ? 2 : 4;
    return Slice::Make(info.is_half ? HALF : FLOAT, (char *)pixels.planes[0] + sample * size,
                       window, size * (3 + info.has_alpha), pixels.strides[0]);
}

int sample_of(const string &channel)
{
    return channel.back() == 'Y' ? 0 : int(string("RGBA").find(channel.back()));
}

void read_part(MultiPartInputFile &file, int index, const FrameBuffer &into)
{
    InputPart part(file, index);
    part.setFrameBuffer(into);
    part.readPixels(part.header().dataWindow().min.y, part.header().dataWindow().max.y);
}

/* Only this interface rebuilds RGB from luminance and chroma. */
void read_luma_and_chroma(span bytes, const lg_image &pixels, bool has_alpha)
{
    span_stream stream(bytes);
    RgbaInputFile file(stream);
    const Box2i window = file.dataWindow();
    std::vector<Rgba> row(pixels.width);
    const size_t size = sizeof(half) * (3 + has_alpha);
    file.setFrameBuffer(ComputeBasePointer(row.data(), Imath::V2i(window.min.x, 0), 0), 1, 0);
    for (int y = 0; y < pixels.height; y++) {
        file.readPixels(window.min.y + y);
        for (int x = 0; x < pixels.width; x++)
            memcpy((char *)pixels.planes[0] + y * pixels.strides[0] + x * size, &row[x], size);
    }
}

void read_pixels(span bytes, const lg_image &pixels)
{
    const std::vector<Header> headers = read_headers(bytes);
    const color_layer layer = find_color(headers);
    const exr_info info = describe(headers, layer);
    if (layer.has_chroma)
        return read_luma_and_chroma(bytes, pixels, layer.has_alpha);
    FrameBuffer into;
    for (const string &name : layer.channels)
        into.insert(name,
                    slice_of(pixels, info, sample_of(name), headers[layer.part].dataWindow()));
    span_stream stream(bytes);
    MultiPartInputFile file(stream);
    read_part(file, layer.part, into);
    const size_t size = info.is_half ? 2 : 4;
    for (int y = 0; info.is_grey && y < pixels.height; y++) {
        char *pixel = (char *)pixels.planes[0] + y * pixels.strides[0];
        for (int x = 0; x < pixels.width; x++, pixel += size * (3 + info.has_alpha))
            memcpy(mempcpy(pixel + size, pixel, size), pixel, size);
    }
}

/* ---- Writing ---- */

/* By way of a copy, since Header::erase leaks what it erases. */
template <typename Test> void erase_attributes(Header &h, Test is_unwanted)
{
    Header kept;
    for (auto a = h.begin(); a != h.end(); ++a)
        if (!is_unwanted(string(a.name())))
            kept.insert(a.name(), a.attribute());
    h = kept;
}

bool is_among(const string &name, const char *names)
{
    return strstr(names, (" " + name + " ").c_str());
}

void update_attributes(Header &h, const exr_output &out)
{
    static const char *const needed =
        " channels compression dataWindow displayWindow dwaCompressionLevel lineOrder "
        "multiView name pixelAspectRatio screenWindowCenter screenWindowWidth tiles type version "
        "view ";
    static const char *const of_color = " acesImageContainerFlag adoptedNeutral chromaticities "
                                        "colorInteropID oiio:ColorSpace whiteLuminance ";
    erase_attributes(h, [&](const string &name) {
        bool is_place = false;
        for (const char *word : {"latitude", "longitude", "altitude", "gps", "location"})
            is_place |= strcasestr(name.c_str(), word) != nullptr;
        return is_among(name, of_color) ? out.changes_space
               : is_place               ? out.strips_location
                                        : is_among(name, " chunkCount preview ") ||
                                (out.strips_all && !is_among(name, needed));
    });
    const exr_info &i = out.info;
    if (out.changes_space && i.has_chromaticities)
        addChromaticities(h, Chromaticities({i.primaries[0][0], i.primaries[0][1]},
                                            {i.primaries[1][0], i.primaries[1][1]},
                                            {i.primaries[2][0], i.primaries[2][1]},
                                            {i.white[0], i.white[1]}));
    if (out.changes_space && *i.color_id)
        h.insert("colorInteropID", StringAttribute(i.color_id));
    if (const auto *level = h.findTypedAttribute<FloatAttribute>("dwaCompressionLevel"))
        h.dwaCompressionLevel() = level->value();
}

Header new_header(const exr_output &out)
{
    Header h(out.pixels->width, out.pixels->height, float(out.info.pixel_aspect));
    h.setType(SCANLINEIMAGE);
    for (const char *name : {"R", "G", "B"})
        h.channels().insert(name, Channel(out.info.is_half ? HALF : FLOAT));
    if (out.info.has_timecode)
        addTimeCode(h, TimeCode(out.info.timecode));
    return h;
}

/* Fits the header of the graded part to the pixels, and returns the channels that they fill. */
std::vector<string> fit_header(Header &h, const color_layer &layer, const exr_output &out)
{
    ChannelList kept;
    for (auto c = h.channels().begin(); out.source.size && c != h.channels().end(); ++c)
        if (!is_color(layer, c.name()))
            kept.insert(c.name(), c.channel());
    std::vector<string> graded;
    const bool stays_grey = out.info.is_grey && layer.channels.size() < 3;
    for (const char c : string(stays_grey ? "Y" : "RGB") + (out.info.has_alpha ? "A" : "")) {
        const Channel *old = h.channels().findChannel(graded.emplace_back(layer.prefix + c));
        kept.insert(graded.back(), old ? *old : Channel(out.info.is_half ? HALF : FLOAT));
    }
    h.channels() = kept;
    if (!out.keeps_windows)
        h.dataWindow() = h.displayWindow() =
            Box2i({0, 0}, {out.pixels->width - 1, out.pixels->height - 1});
    if (h.hasTileDescription())
        h.tileDescription().mode = ONE_LEVEL;
    return graded;
}

/* Planes for the channels that cannot be written from the pixels where they lie. */
class spare_planes
{
    std::map<string, std::vector<char>> memory;

  public:
    Slice add(const Header &h, const string &name)
    {
        const Channel &c = h.channels()[name];
        const lg_window window = window_of(h.dataWindow());
        const size_t size = c.type == HALF ? 2 : 4, row = size * (window.width / c.xSampling);
        memory[name].resize(row * (window.height / c.ySampling));
        return Slice::Make(c.type, memory[name].data(), h.dataWindow(), size, row, c.xSampling,
                           c.ySampling);
    }

    /* For a half channel among floats. */
    Slice add_narrowed(const Header &h, const string &name, const exr_output &out)
    {
        const Slice slice = add(h, name);
        half *to = (half *)memory[name].data();
        for (int y = 0; y < out.pixels->height; y++) {
            const float *row =
                (float *)((char *)out.pixels->planes[0] + y * out.pixels->strides[0]);
            for (int x = 0; x < out.pixels->width; x++)
                *to++ = row[x * (3 + out.info.has_alpha) + sample_of(name)];
        }
        return slice;
    }
};

void write_part(MultiPartOutputFile &file, int index, const FrameBuffer &from)
{
    if (isTiled(file.header(index).type())) {
        TiledOutputPart part(file, index);
        part.setFrameBuffer(from);
        part.writeTiles(0, part.numXTiles() - 1, 0, part.numYTiles() - 1);
    } else {
        OutputPart part(file, index);
        part.setFrameBuffer(from);
        part.writePixels(window_of(part.header().dataWindow()).height);
    }
}

void copy_part(MultiPartInputFile &source, MultiPartOutputFile &file, int index)
{
    if (isTiled(file.header(index).type())) {
        TiledInputPart part(source, index);
        TiledOutputPart(file, index).copyPixels(part);
    } else {
        InputPart part(source, index);
        OutputPart(file, index).copyPixels(part);
    }
}

void write_file(const exr_output &out, buffer *bytes)
{
    std::vector<Header> headers =
        out.headers.size ? read_headers(out.headers) : std::vector<Header>{new_header(out)};
    color_layer layer = find_color(headers);
    if (!out.source.size) {
        headers = {Header(headers[layer.part])};
        layer.part = 0;
    }
    Header &h = headers[layer.part];
    const std::vector<string> graded = fit_header(h, layer, out);
    for (Header &each : headers)
        update_attributes(each, out);

    FrameBuffer all, others;
    spare_planes planes;
    for (auto c = h.channels().begin(); c != h.channels().end(); ++c) {
        const bool is_graded = std::count(graded.begin(), graded.end(), c.name());
        all.insert(c.name(),
                   !is_graded ? planes.add(h, c.name())
                   : c.channel().type == HALF && !out.info.is_half
                       ? planes.add_narrowed(h, c.name(), out)
                       : slice_of(*out.pixels, out.info, sample_of(c.name()), h.dataWindow()));
        if (!is_graded)
            others.insert(c.name(), all[c.name()]);
    }

    buffer_stream stream(bytes);
    MultiPartOutputFile file(stream, headers.data(), int(headers.size()));
    if (!out.source.size)
        return write_part(file, 0, all);
    span_stream source_stream(out.source);
    MultiPartInputFile source(source_stream);
    if (others.begin() != others.end())
        read_part(source, layer.part, others);
    for (int part = 0; part < file.parts(); part++)
        part == layer.part ? write_part(file, part, all) : copy_part(source, file, part);
}

} // namespace

bool imf_read_info(span headers, exr_info *info, lg_error *error)
{
    return guarded("it is a damaged EXR", error, [&] {
        const std::vector<Header> parts = read_headers(headers);
        *info = describe(parts, find_color(parts));
    });
}

bool imf_read_pixels(span file, const lg_image *pixels, int threads, lg_error *error)
{
    return guarded("it is a damaged EXR", error, [&] {
        start_threads(threads);
        read_pixels(file, *pixels);
    });
}

bool imf_write(const exr_output *output, buffer *file, int threads, lg_error *error)
{
    return guarded("cannot encode it as an EXR", error, [&] {
        start_threads(threads);
        write_file(*output, file);
    });
}
