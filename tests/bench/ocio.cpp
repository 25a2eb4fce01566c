/* Times lutgrade beside OpenColorIO on one thread, in turn, on the same RGBA frames in place:
 *     ocio LOOK.cube FRAME.rgba WIDTH HEIGHT
 * Prints the sample type and both speeds in Mpx/s. figures.sh builds and runs it. */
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
#include <lutgrade/lutgrade.h>

namespace ocio = OCIO_NAMESPACE;

namespace
{

constexpr int rounds = 31;

struct job {
    const char *look;
    std::vector<unsigned char> pixels;
    int width, height;
};

ocio::ConstCPUProcessorRcPtr make_processor(const char *look, ocio::BitDepth depth)
{
    const auto file = ocio::FileTransform::Create();
    file->setSrc(look);
    file->setInterpolation(ocio::INTERP_TETRAHEDRAL);
    return ocio::Config::CreateRaw()->getProcessor(file)->getOptimizedCPUProcessor(
        depth, depth, ocio::OPTIMIZATION_DEFAULT);
}

lg_plan *make_plan(const char *path, lg_sample sample)
{
    lg_format format = {};
    format.struct_size = sizeof format;
    format.layout = LG_LAYOUT_RGBA;
    format.sample = sample;
    lg_lut *lut = nullptr;
    lg_look *look = nullptr;
    lg_plan *plan = nullptr;
    lg_error error;
    if (lg_lut_read_file(path, nullptr, &lut, &error) || lg_look_create(&look, &error) ||
        lg_look_add_lut(look, lut, 1, &error) ||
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
    const auto processor = make_processor(j.look, depth);
    lg_plan *plan = make_plan(j.look, sample);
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
    std::printf("%s %.0f %.0f\n", name, megapixels / median(our_times),
                megapixels / median(their_times));
}

} // namespace

int main(int argc, char **argv)
try {
    if (argc != 5)
        throw std::runtime_error("usage: ocio LOOK.cube FRAME.rgba WIDTH HEIGHT");
    std::ifstream file(argv[2], std::ios::binary);
    const job j = {argv[1],
                   {std::istreambuf_iterator<char>(file), {}},
                   std::stoi(argv[3]),
                   std::stoi(argv[4])};
    if (j.pixels.size() != size_t(4) * j.width * j.height)
        throw std::runtime_error("the frame is not 8-bit RGBA of that size");
    race<unsigned char>(j, "8-bit", LG_SAMPLE_U8, ocio::BIT_DEPTH_UINT8, 1);
    race<float>(j, "float", LG_SAMPLE_F32, ocio::BIT_DEPTH_F32, 1 / 255.0f);
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
