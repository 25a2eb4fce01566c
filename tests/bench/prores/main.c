/* Our ProRes codec beside libavcodec's: speed, size and quality on one frame. */
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench/bench.h"
#include "prores/ours.h"
#include "prores/peer.h"

static const char usage[] =
    "usage: lutgrade-bench-prores [--photo FILE.ppm] [--height N] [--only PROFILE] "
    "[ffmpeg|c|avx2|cuda]...\n"
    "Checks, then times, encoding and decoding a 16:9 frame. CPU rows use one thread and its CPU\n"
    "time. CUDA rows include each packet's way over the bus, on one stream and on several.\n";

enum {
    SAMPLES = 9,
    CUDA_STREAMS = 4,
    CUDA_FRAMES = 24, /* for each stream in a sample */
    COPIES = 3,       /* of the image for each stream, so that none stays in a cache */
};

/* The photo as BT.709, with grain of about 1% in luma. */
static frame make_source(const bench *b, const prores_format *format)
{
    float *rgb = bench_picture(b, format->width, format->height, false);
    const size_t count = (size_t)format->width * format->height;
    const int step = format->chroma == LG_CHROMA_422 ? 2 : 1;
    const frame f = frame_new(format);
    uint16_t *y = frame_plane(&f, 0), *cb = frame_plane(&f, 1), *cr = frame_plane(&f, 2);
    rng r = rng_start(1);
    for (size_t i = 0; i < count; i++) {
        const double red = rgb[i], blue = rgb[2 * count + i];
        const double luma = 0.2126 * red + 0.7152 * rgb[count + i] + 0.0722 * blue;
        y[i] = (uint16_t)lrint(64 + 876 * (luma + rng_uniform(&r, -0.015, 0.015)));
        cb[i / step] = (uint16_t)lrint(512 + 896 * (blue - luma) / 1.8556);
        cr[i / step] = (uint16_t)lrint(512 + 896 * (red - luma) / 1.5748);
    }
    free(rgb);
    return f;
}

/* What one stream works with. */
typedef struct lane {
    target target;
    prores_encoder *encoder;
    prores_decoder *decoder;
    lg_image sources[COPIES], decoded[COPIES];
    uint8_t *packet;
    prores_damage *damage;
} lane;

typedef struct trial {
    prores_profile profile;
    const frame *source;
    packet packet;
    lane lanes[CUDA_STREAMS];
    int streams;
    bool on_gpu;
} trial;

/* Does or enqueues one frame. */
typedef void work(trial *t, lane *l, int round);

static void encode(trial *t, lane *l, int round)
{
    (void)t;
    lg_error error;
    must_succeed(prores_encode(l->encoder, &l->sources[round % COPIES], l->packet, &error), &error);
}

static void decode(trial *t, lane *l, int round)
{
    lg_error error;
    must_succeed(prores_decode(l->decoder, l->packet, t->packet.size, &l->decoded[round % COPIES],
                               l->damage, &error),
                 &error);
}

static void encode_with_peer(trial *t, lane *l, int round)
{
    (void)l;
    (void)round;
    free(peer_encode("prores_ks", "", t->profile, t->source).bytes);
}

static void decode_with_peer(trial *t, lane *l, int round)
{
    (void)l;
    (void)round;
    free(peer_decode(t->profile, t->packet).samples);
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median_fps(trial *t, work *do_frame)
{
    const clockid_t timer = t->on_gpu ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID;
    const int rounds = t->on_gpu ? CUDA_FRAMES : 1;
    double rates[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        struct timespec start, end;
        clock_gettime(timer, &start);
        for (int round = 0; round < rounds; round++)
            for (int s = 0; s < t->streams; s++)
                do_frame(t, &t->lanes[s], sample + round);
        for (int s = 0; s < t->streams; s++)
            target_wait(&t->lanes[s].target);
        clock_gettime(timer, &end);
        rates[sample] =
            rounds * t->streams /
            ((double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9);
    }
    qsort(rates, SAMPLES, sizeof *rates, compare_doubles);
    return rates[SAMPLES / 2];
}

static void print_row(const char *name, trial *t, work *encoder, work *decoder)
{
    const frame back = peer_decode(t->profile, t->packet);
    const double encoding = median_fps(t, encoder), decoding = median_fps(t, decoder);
    printf("%-6s %-6s x%d  encode %7.1f fps  decode %7.1f fps  %8zu bytes  Y Cb Cr %.2f %.2f %.2f "
           "dB\n",
           prores_profile_name(t->profile), name, t->streams, encoding, decoding, t->packet.size,
           plane_psnr(t->source, &back, 0), plane_psnr(t->source, &back, 1),
           plane_psnr(t->source, &back, 2));
    fflush(stdout);
    free(back.samples);
}

static void open_lane(lane *l, const trial *t)
{
    const prores_device device = device_of(&l->target);
    const frame *f = t->source;
    lg_error error;
    must_succeed(prores_encoder_create(t->profile, &f->format, &device, &l->encoder, &error),
                 &error);
    must_succeed(prores_decoder_create(&f->format, &device, &l->decoder, &error), &error);
    for (int i = 0; i < COPIES; i++) {
        l->sources[i] = frame_image(f, target_clone(&l->target, f->samples, 2 * f->count));
        l->decoded[i] = frame_image(f, target_clone(&l->target, f->samples, 2 * f->count));
    }
    l->packet = shared_alloc(&l->target, prores_encoder_capacity(l->encoder));
    l->damage = shared_alloc(&l->target, sizeof *l->damage);
}

static void close_lane(lane *l)
{
    for (int i = 0; i < COPIES; i++) {
        target_free(&l->target, l->sources[i].planes[0]);
        target_free(&l->target, l->decoded[i].planes[0]);
    }
    shared_free(&l->target, l->packet);
    shared_free(&l->target, l->damage);
    prores_encoder_destroy(l->encoder);
    prores_decoder_destroy(l->decoder);
}

/* The packet must be the portable kernels', and decode as libavcodec decodes it. */
static bool is_correct(const target *on, const trial *t)
{
    const packet p = our_encode(on, t->profile, t->source);
    const frame theirs = peer_decode(t->profile, p);
    frame ours = frame_new(&theirs.format);
    lg_error error;
    bool correct = p.size == t->packet.size && memcmp(p.bytes, t->packet.bytes, p.size) == 0 &&
                   our_decode(on, p, &ours, &error) == LG_OK;
    for (int plane = 0; plane < 3; plane++)
        correct &= largest_difference(&ours, &theirs, plane) <= 1;
    free(ours.samples);
    free(theirs.samples);
    free(p.bytes);
    return correct;
}

static bool run_ours(const char *name, trial *t)
{
    t->on_gpu = strcmp(name, "cuda") == 0;
    const int lanes = t->on_gpu ? CUDA_STREAMS : 1;
    for (int s = 0; s < lanes; s++) {
        lg_error why;
        if (!target_open(&t->lanes[s].target, name, &why)) {
            printf("%-6s %-6s skipped: %s\n", prores_profile_name(t->profile), name, why.message);
            return true;
        }
    }
    t->packet = our_encode(&reference_target, t->profile, t->source);
    if (!is_correct(&t->lanes[0].target, t)) {
        printf("%-6s %-6s WRONG\n", prores_profile_name(t->profile), name);
        return false;
    }
    for (int s = 0; s < lanes; s++)
        open_lane(&t->lanes[s], t);
    for (t->streams = 1; t->streams <= lanes; t->streams *= CUDA_STREAMS)
        print_row(name, t, encode, decode);
    for (int s = 0; s < lanes; s++)
        close_lane(&t->lanes[s]);
    return true;
}

static bool run(const char *name, prores_profile profile, const frame *source)
{
    trial t = {.profile = profile, .source = source, .streams = 1};
    bool correct = true;
    if (strcmp(name, "ffmpeg") == 0) {
        t.packet = peer_encode("prores_ks", "", profile, source);
        print_row(name, &t, encode_with_peer, decode_with_peer);
    } else {
        correct = run_ours(name, &t);
    }
    free(t.packet.bytes);
    return correct;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"photo", required_argument, NULL, 'p'},
                                            {"height", required_argument, NULL, 'h'},
                                            {"only", required_argument, NULL, 'o'},
                                            {0}};
    static const char *const everything[] = {"ffmpeg", "c", "avx2", "cuda", NULL};
    bench b = {0};
    long height = 1080;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'p')
            b.photo = optarg;
        else if (option == 'o')
            b.only = optarg;
        else
            height = option == 'h' ? strtol(optarg, NULL, 10) : 0;
        if (height < 9 || height > 9000) {
            fputs(usage, stderr);
            return 2;
        }
    }
    const char *const *names = optind < argc ? (const char *const *)argv + optind : everything;
    for (prores_profile profile = 0; profile < PRORES_PROFILES; profile++) {
        if (b.only && strcmp(b.only, prores_profile_name(profile)) != 0)
            continue;
        const prores_format format = format_for(profile, (int)height / 9 * 16, (int)height);
        const frame source = make_source(&b, &format);
        for (int i = 0; names[i]; i++, b.cases++)
            b.failures += !run(names[i], profile, &source);
        free(source.samples);
    }
    if (b.cases == 0)
        fputs("no case ran\n", stderr);
    return b.cases > 0 && b.failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
