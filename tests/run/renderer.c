/* The renderer against one plain call of the library on the CPU. */
#include "render/renderer.h"

#include <stdlib.h>

#include "cli/console.h"
#include "lut/load_look.h"
#include "run/cases.h"

static const look_settings golden = {.list = {1, .steps = {{STEP_LUT, "golden", .strength = 1}}}},
                           mono = {.list = {1, .steps = {{STEP_LUT, "mono", .strength = 1}}}},
                           adaptive = {.list = {1, .steps = {{STEP_MODEL, "auto", .strength = 1}}}};
static const lg_format rgb8 = {sizeof rgb8, LG_LAYOUT_RGB, .sample = LG_SAMPLE_U8},
                       nv12 = {sizeof nv12, LG_LAYOUT_Y_CBCR, LG_SAMPLE_U8, .chroma = LG_CHROMA_420,
                               .matrix = LG_MATRIX_BT709},
                       yuva422 = {sizeof yuva422, LG_LAYOUT_Y_CB_CR_A, LG_SAMPLE_U8,
                                  .chroma = LG_CHROMA_422, .matrix = LG_MATRIX_BT601};

static run the_run;
static renderer the_renderer;
static lg_error error;

#define assert_true(call) ck_assert_msg((call), "%s", error.message)

static void set_up(void)
{
    run_init(&the_run, &(run_settings){.threads = 3}, &console);
    assert_true(renderer_open(&the_renderer, &the_run, test_target.device, &error));
}

static void tear_down(void)
{
    renderer_close(&the_renderer);
    run_destroy(&the_run);
}

static resolved_look resolve(const look_settings *settings)
{
    loaded_look look;
    resolved_look resolved;
    assert_true(load_look(&look, settings, &console, &error) &&
                look_resolve(&look, &(look_input){.kind = MEDIUM_CLIP}, &resolved, &error));
    look_free(&look);
    return resolved;
}

/* Darker at the top than at the bottom, so that a model sees each band differently. */
static picture make_picture(const lg_format *format, int width, int height)
{
    picture p;
    assert_true(picture_create(&p, format, width, height, &error));
    for (int plane = 0; plane < plane_count(format); plane++) {
        const int rows = plane_height(format, height, plane);
        for (int y = 0; y < rows; y++) {
            uint8_t *row = image_row(&p.image, plane, y);
            for (size_t x = 0, end = plane_row_bytes(format, width, plane); x < end; x++)
                row[x] = (uint8_t)(40 + 120 * y / rows + (x * 7 + plane * 11) % 50);
        }
    }
    return p;
}

static void assert_graded(const resolved_look *look, const picture *in, const picture *out)
{
    picture want;
    lg_plan *plan;
    lg_predictor *predictor;
    assert_true(picture_create(&want, &out->format, in->image.width, in->image.height, &error));
    assert_ok(lg_plan_create(look->steps, &in->format, &out->format, NULL, &plan, &error));
    assert_ok(lg_predictor_create(plan, &predictor, &error));
    assert_ok(lg_predictor_update(predictor, &in->image, NULL, &error));
    const lg_apply_options how = {sizeof how, .predictor = predictor};
    assert_ok(lg_plan_apply(plan, &in->image, &want.image, &how, &error));
    int worst = 0;
    for (int p = 0; p < plane_count(&want.format); p++) {
        for (int y = 0; y < plane_height(&want.format, want.image.height, p); y++) {
            const uint8_t *a = image_row(&want.image, p, y), *b = image_row(&out->image, p, y);
            for (size_t x = 0, end = plane_row_bytes(&want.format, want.image.width, p); x < end;
                 x++)
                worst = abs(a[x] - b[x]) > worst ? abs(a[x] - b[x]) : worst;
        }
    }
    ck_assert_int_le(worst, test_target.device == LG_DEVICE_CUDA);
    lg_predictor_destroy(predictor);
    lg_plan_destroy(plan);
    picture_free(&want);
}

static void check(const look_settings *settings, const lg_format *from, const lg_format *to,
                  int width, int height)
{
    resolved_look look = resolve(settings);
    picture in = make_picture(from, width, height), out = make_picture(to, width, height);
    renderer_reset(&the_renderer);
    assert_true(render(&the_renderer, &look, &in, &out, &error));
    assert_graded(&look, &in, &out);
    picture_free(&in);
    picture_free(&out);
    resolved_look_free(&look);
}

START_TEST(one_renderer_follows_changes_of_look_format_and_size)
{
    check(&golden, &rgb8, &rgb8, 33, 17);
    check(&mono, &rgb8, &rgb8, 33, 17);
    check(&mono, &nv12, &rgb8, 101, 99);
    check(&mono, &nv12, &yuva422, 301, 131);
    check(&adaptive, &yuva422, &nv12, 64, 70);
}
END_TEST

START_TEST(a_picture_stored_bottom_up_is_graded)
{
    resolved_look look = resolve(&golden);
    picture stored = make_picture(&rgb8, 50, 40), out = make_picture(&rgb8, 50, 40), in = stored;
    in.image.planes[0] = image_row(&stored.image, 0, 39);
    in.image.strides[0] *= -1;
    assert_true(render(&the_renderer, &look, &in, &out, &error));
    assert_graded(&look, &in, &out);
    picture_free(&stored);
    picture_free(&out);
    resolved_look_free(&look);
}
END_TEST

#if LG_HAVE_CUDA
START_TEST(a_picture_too_large_to_upload_whole_goes_in_bands)
{
    check(&adaptive, &rgb8, &rgb8, 9000, 7001);
    ck_assert_ptr_nonnull(the_renderer.host_reader);
}
END_TEST

static gpu_buffer *place(picture *p, gpu_memory kind, const picture *like)
{
    const int width = like->image.width, height = like->image.height;
    *p = (picture){like->format, .device = kind == GPU_DEVICE_MEMORY};
    gpu_buffer *b = gpu_buffer_take(
        the_run.gpu, kind, lay_out_image(&p->image, &p->format, width, height, NULL), &error);
    assert_true(b);
    lay_out_image(&p->image, &p->format, width, height, b->data);
    p->ready = b->event;
    return b;
}

START_TEST(a_picture_passes_between_streams_without_leaving_the_device)
{
    static const look_settings no_steps;
    resolved_look look = resolve(&golden), unchanged = resolve(&no_steps);
    picture in = make_picture(&rgb8, 3000, 2000), on_device, pinned;
    gpu_buffer *first = place(&on_device, GPU_DEVICE_MEMORY, &in),
               *second = place(&pinned, GPU_PINNED_MEMORY, &in);
    renderer next;
    assert_true(renderer_open(&next, &the_run, LG_DEVICE_CUDA, &error) &&
                render(&the_renderer, &look, &in, &on_device, &error) &&
                render(&next, &unchanged, &on_device, &pinned, &error) &&
                picture_wait(&pinned, &error));
    assert_graded(&look, &in, &pinned);
    ck_assert(!the_renderer.to_download && !next.uploaded);

    gpu_buffer_release(second);
    ck_assert_ptr_eq(gpu_buffer_take(the_run.gpu, GPU_PINNED_MEMORY, 1, &error), second);
    gpu_buffer_release(second);
    gpu_buffer_release(first);
    renderer_close(&next);
    picture_free(&in);
    resolved_look_free(&look);
    resolved_look_free(&unchanged);
}
END_TEST
#endif

void add_renderer_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "renderer");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, one_renderer_follows_changes_of_look_format_and_size);
    tcase_add_test(tests, a_picture_stored_bottom_up_is_graded);
#if LG_HAVE_CUDA
    if (test_target.device == LG_DEVICE_CUDA) {
        tcase_add_test(tests, a_picture_too_large_to_upload_whole_goes_in_bands);
        tcase_add_test(tests, a_picture_passes_between_streams_without_leaving_the_device);
    }
#endif
}
