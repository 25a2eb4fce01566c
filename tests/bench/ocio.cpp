/* Times lutgrade beside OpenColorIO on one thread, in turn, on the same RGBA frames in place:
 *     ocio LOOK.cube FRAME.rgba WIDTH HEIGHT
 * Prints both speeds in Mpx/s, and the race's name. figures.sh builds and runs it. */
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include <OpenColorIO/OpenColorIO.h>
#include <lutgrade/color.h>

namespace ocio = OCIO_NAMESPACE;

namespace
{

constexpr int rounds = 31;

/* Dailies go from S-Log3 to ACEScct, and through this CDL, before the look. */
constexpr lg_cdl cdl = {{1.1f, 1, 0.9f}, {-0.02f, 0, 0.03f}, {0.95f, 1.05f, 1.1f}, 1.2f};

struct job {
    const char *look;
    std::vector<unsigned char> pixels;
    int width, height;
    bool dailies;
};

void append_dailies(ocio::GroupTransform &group)
{
    const auto conversion = ocio::ColorSpaceTransform::Create();
    conversion->setSrc("S-Log3 S-Gamut3.Cine");
    conversion->setDst("ACEScct");
    group.appendTransform(conversion);
    double sop[9];
    std::copy_n(cdl.slope, 3, sop);
    std::copy_n(cdl.offset, 3, sop + 3);
    std::copy_n(cdl.power, 3, sop + 6);
    const auto correction = ocio::CDLTransform::Create();
    correction->setSOP(sop);
    correction->setSat(cdl.saturation);
    group.appendTransform(correction);
}

ocio::ConstCPUProcessorRcPtr make_processor(const job &j, ocio::BitDepth depth)
{
    const auto group = ocio::GroupTransform::Create();
    if (j.dailies)
        append_dailies(*group);
    const auto file = ocio::FileTransform::Create();
    file->setSrc(j.look);
    file->setInterpolation(ocio::INTERP_TETRAHEDRAL);
    group->appendTransform(file);
    return ocio::Config::CreateFromFile("ocio://studio-config-latest")
        ->getProcessor(group)
        ->getOptimizedCPUProcessor(depth, depth, ocio::OPTIMIZATION_DEFAULT);
}

bool add_dailies(lg_look *look, lg_error *error)
{
    lg_color_space slog3 = {}, acescct = {};
    slog3.struct_size = acescct.struct_size = sizeof slog3;
    return !lg_color_space_from_name("slog3", &slog3, error) &&
           !lg_color_space_from_name("acescct", &acescct, error) &&
           !lg_look_add_conversion(look, &slog3, &acescct, error) &&
           !lg_look_add_cdl(look, &cdl, 0, 1, error);
}

lg_plan *make_plan(const job &j, lg_sample sample)
{
    lg_format format = {};
    format.struct_size = sizeof format;
    format.layout = LG_LAYOUT_RGBA;
    format.sample = sample;
    lg_lut *lut = nullptr;
    lg_look *look = nullptr;
    lg_plan *plan = nullptr;
    lg_error error;
    if (lg_lut_read_file(j.look, nullptr, &lut, &error) || lg_look_create(&look, &error) ||
        (j.dailies && !add_dailies(look, &error)) || lg_look_add_lut(look, lut, 1, &error) ||
        lg_plan_create(look, &format, &format, nullptr, &plan, &error))
        throw std::runtime_error(error.message);
    lg_look_destroy(look);
    lg_lut_destroy(lut);
    return plan;
}

template <typename Work> double seconds(Work work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

/* `code` is the value of one 8-bit code. */
template <typename T>
void race(const job &j, const char *name, lg_sample sample, ocio::BitDepth depth, float code)
{
    std::vector<T> source, ours, theirs;
    for (const unsigned char value : j.pixels)
        source.push_back(static_cast<T>(value * code));
    const auto processor = make_processor(j, depth);
    lg_plan *plan = make_plan(j, sample);
    std::vector<double> our_times, their_times;
    for (int round = 0; round < rounds; round++) {
        ours = source;
        const lg_image image = {
            j.width, j.height, {ours.data()}, {j.width * ptrdiff_t(sizeof(T[4]))}};
        our_times.push_back(
            seconds([&] { lg_plan_apply(plan, &image, &image, nullptr, nullptr); }));
        theirs = source;
        ocio::PackedImageDesc frame(theirs.data(), j.width, j.height, 4, depth, ocio::AutoStride,
                                    ocio::AutoStride, ocio::AutoStride);
        their_times.push_back(seconds([&] { processor->apply(frame); }));
    }
    lg_plan_destroy(plan);
    for (size_t i = 0; i < source.size(); i++)
        if (!(std::fabs(float(ours[i]) - float(theirs[i])) <= code))
            throw std::runtime_error("the two libraries disagree");
    const double megapixels = j.width * 1e-6 * j.height;
    std::printf("%.0f %.0f %s\n", megapixels / median(our_times), megapixels / median(their_times),
                name);
}

} // namespace

int main(int argc, char **argv)
try {
    if (argc != 5)
        throw std::runtime_error("usage: ocio LOOK.cube FRAME.rgba WIDTH HEIGHT");
    std::ifstream file(argv[2], std::ios::binary);
    job j = {argv[1],
             {std::istreambuf_iterator<char>(file), {}},
             std::stoi(argv[3]),
             std::stoi(argv[4]),
             false};
    if (j.pixels.size() != size_t(4) * j.width * j.height)
        throw std::runtime_error("the frame is not 8-bit RGBA of that size");
    race<unsigned char>(j, "8-bit", LG_SAMPLE_U8, ocio::BIT_DEPTH_UINT8, 1);
    race<float>(j, "float", LG_SAMPLE_F32, ocio::BIT_DEPTH_F32, 1 / 255.0f);
    j.dailies = true;
    race<float>(j, "float, S-Log3 to ACEScct, a CDL and the look", LG_SAMPLE_F32,
                ocio::BIT_DEPTH_F32, 1 / 255.0f);
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
