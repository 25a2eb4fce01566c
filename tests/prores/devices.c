/* Every target gives the portable kernels' bytes and samples, however it is driven. */
#include "prores/cases.h"

#include <pthread.h>

static void assert_same_packet(const uint8_t *bytes, packet expected)
{
    ck_assert_uint_eq(prores_packet_size(bytes), expected.size);
    ck_assert(memcmp(bytes, expected.bytes, expected.size) == 0);
}

static frame reference_decode(const prores_format *format, packet p)
{
    frame f = frame_new(format);
    lg_error error;
    assert_ok(our_decode(&reference_target, p, &f, &error));
    return f;
}

static void assert_matches_reference(prores_profile profile, const prores_format *format,
                                     scene kind, rng *r)
{
    const frame source = frame_of_scene(format, kind, r);
    const packet p = our_encode(&test_target, profile, &source);
    const packet expected = our_encode(&reference_target, profile, &source);
    assert_same_packet(p.bytes, expected);
    const frame back = decode_as(format, p), reference = reference_decode(format, p);
    assert_same_samples(&back, &reference);
    free(source.samples);
    free(back.samples);
    free(reference.samples);
    free(p.bytes);
    free(expected.bytes);
}

START_TEST(targets_agree)
{
    rng r = rng_start(_i);
    const prores_profile profile = _i % PRORES_PROFILES;
    const prores_format format = random_format(profile, &r);
    assert_matches_reference(profile, &format, _i / PRORES_PROFILES % SCENES, &r);
}
END_TEST

/* The tallest has more slices in a picture than a CUDA thread block has threads. */
START_TEST(targets_agree_at_the_limits)
{
    rng r = rng_start(_i);
    const prores_format format =
        _i ? format_for(PRORES_LT, 40, PRORES_MAX_SIDE) : format_for(PRORES_LT, PRORES_MAX_SIDE, 8);
    assert_matches_reference(PRORES_LT, &format, SCENE_NOISE, &r);
}
END_TEST

typedef struct share {
    void (*task)(void *job, int index);
    void *job;
    int last;
} share;

static void *run_share(void *context)
{
    const share *s = context;
    for (int i = s->last; i >= 0; i -= 2)
        s->task(s->job, i);
    return NULL;
}

/* Neighbouring tasks go to two threads, last first. `pool` counts the calls. */
static void on_two_threads(void *pool, int count, void (*task)(void *job, int index), void *job)
{
    share ours = {task, job, count - 1}, theirs = {task, job, count - 2};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, run_share, &theirs), 0);
    run_share(&ours);
    pthread_join(thread, NULL);
    ++*(int *)pool;
}

/* Frames pass through one encoder, then one decoder, with no wait between them. Their sizes rise
 * and fall, so that anything left from the frame before would show. */
START_TEST(frames_in_flight_are_independent)
{
    static const scene scenes[] = {SCENE_FLAT, SCENE_NOISE, SCENE_GRAINY, SCENE_EXTREME,
                                   SCENE_FLAT};
    const target *t = &test_target;
    rng r = rng_start(_i);
    const prores_profile profile = _i ? PRORES_XQ : PRORES_422;
    prores_format format = format_for(profile, 304, 100);
    format.alpha = _i;
    int calls = 0;
    prores_device device = device_of(t);
    device.parallel_for = on_two_threads;
    device.pool = &calls;
    prores_encoder *encoder;
    prores_decoder *decoder;
    lg_error error;
    assert_ok(prores_encoder_create(profile, &format, &device, &encoder, &error));
    assert_ok(prores_decoder_create(&format, &device, &decoder, &error));

    frame frames[COUNT(scenes)];
    lg_image images[COUNT(scenes)];
    uint8_t *packets[COUNT(scenes)];
    prores_damage *damage = shared_alloc(t, COUNT(scenes) * sizeof *damage);
    for (int i = 0; i < COUNT(scenes); i++) {
        frames[i] = frame_of_scene(&format, scenes[i], &r);
        images[i] =
            frame_image(&frames[i], target_clone(t, frames[i].samples, 2 * frames[i].count));
        packets[i] = shared_alloc(t, prores_encoder_capacity(encoder));
    }
    for (int i = 0; i < COUNT(scenes); i++)
        assert_ok(prores_encode(encoder, &images[i], packets[i], &error));
    target_wait(t);
    for (int i = 0; i < COUNT(scenes); i++)
        assert_ok(prores_decode(decoder, packets[i], prores_packet_size(packets[i]), &images[i],
                                &damage[i], &error));
    target_wait(t);
    ck_assert((calls > 0) == (t->device == LG_DEVICE_CPU));

    for (int i = 0; i < COUNT(scenes); i++) {
        const packet expected = our_encode(&reference_target, profile, &frames[i]);
        const frame reference = reference_decode(&format, expected);
        assert_same_packet(packets[i], expected);
        assert_ok(prores_check_damage(&damage[i], &error));
        target_copy(t, frames[i].samples, images[i].planes[0], 2 * frames[i].count);
        assert_same_samples(&frames[i], &reference);
        target_free(t, images[i].planes[0]);
        shared_free(t, packets[i]);
        free(frames[i].samples);
        free(reference.samples);
        free(expected.bytes);
    }
    shared_free(t, damage);
    prores_encoder_destroy(encoder);
    prores_decoder_destroy(decoder);
}
END_TEST

/* The image is the left of a wider frame, upside down. The rest of that frame must not change. */
START_TEST(strides_may_be_padded_and_negative)
{
    const target *t = &test_target;
    rng r = rng_start(_i);
    prores_format format = format_for(PRORES_4444, 139, 37);
    format.alpha = true;
    prores_format wide_format = format;
    wide_format.width = _i ? 160 : 141; /* rows that are aligned for vectors, or not */
    const frame source = frame_of_scene(&format, SCENE_GRAINY, &r);
    const frame wide = frame_of_scene(&wide_format, SCENE_NOISE, &r),
                after = frame_new(&wide_format);
    const packet expected = our_encode(&reference_target, PRORES_4444, &source);
    const frame reference = reference_decode(&format, expected);
    for (int row = 0; row < 4 * 37; row++)
        memcpy(wide.samples + row * wide_format.width,
               source.samples + (row + 36 - row % 37 * 2) * 139, 2 * 139);
    void *samples = target_clone(t, wide.samples, 2 * wide.count);
    lg_image image = frame_image(&wide, samples);
    image.width = format.width;
    for (int p = 0; p < 4; p++) {
        image.planes[p] = (uint8_t *)image.planes[p] + 36 * image.strides[p];
        image.strides[p] = -image.strides[p];
    }

    const prores_device device = device_of(t);
    prores_encoder *encoder;
    prores_decoder *decoder;
    prores_damage damage;
    lg_error error;
    assert_ok(prores_encoder_create(PRORES_4444, &format, &device, &encoder, &error));
    assert_ok(prores_decoder_create(&format, &device, &decoder, &error));
    uint8_t *bytes = shared_alloc(t, prores_encoder_capacity(encoder));
    assert_ok(prores_encode(encoder, &image, bytes, &error));
    assert_ok(prores_decode(decoder, expected.bytes, expected.size, &image, &damage, &error));
    target_copy(t, after.samples, samples, 2 * after.count);
    assert_same_packet(bytes, expected);
    for (int row = 0; row < 4 * 37; row++)
        memcpy(wide.samples + row * wide_format.width,
               reference.samples + (row + 36 - row % 37 * 2) * 139, 2 * 139);
    assert_same_samples(&after, &wide);

    if (t->device == LG_DEVICE_CUDA)
        assert_refused(prores_encode(encoder, &image, expected.bytes, &error), LG_ERROR_ARGUMENT,
                       "page-locked");
    image.strides[2] = 2 * 138;
    assert_refused(prores_encode(encoder, &image, bytes, &error), LG_ERROR_ARGUMENT, "plane 2");
    image.height = 36;
    assert_refused(prores_decode(decoder, expected.bytes, expected.size, &image, &damage, &error),
                   LG_ERROR_ARGUMENT, "139x36");
    prores_encoder_destroy(encoder);
    prores_decoder_destroy(decoder);
    shared_free(t, bytes);
    target_free(t, samples);
    free(source.samples);
    free(wide.samples);
    free(after.samples);
    free(reference.samples);
    free(expected.bytes);
}
END_TEST

void add_device_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "devices");
    if (test_target.cpu_level != reference_target.cpu_level) {
        tcase_add_loop_test(tests, targets_agree, 0, 3 * SCENES * PRORES_PROFILES);
        tcase_add_loop_test(tests, targets_agree_at_the_limits, 0, 2);
    }
    tcase_add_loop_test(tests, frames_in_flight_are_independent, 0, 2);
    tcase_add_loop_test(tests, strides_may_be_padded_and_negative, 0, 2);
}
