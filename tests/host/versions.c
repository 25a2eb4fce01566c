/* A program built against the first release: its structs end early, and markers follow them, in
 * their tail padding too. The library must neither heed nor alter a marker. */
#include <lutgrade/ops.h>

#include "host/cases.h"

/* The last field that each struct had in the first release. Never change these. */
#define LAST_lg_apply_options frame
#define LAST_lg_conv1d_cache fault
#define LAST_lg_conv1d_gradients dinitial_states
#define LAST_lg_conv1d_inputs seq_idx
#define LAST_lg_cuda_info capability
#define LAST_lg_example_source side
#define LAST_lg_fit_options size
#define LAST_lg_fit_report smoothing
#define LAST_lg_format interlaced
#define LAST_lg_lut_info value_max
#define LAST_lg_model_info examples
#define LAST_lg_op_options stream
#define LAST_lg_plan_options dither
#define LAST_lg_predict_options reader
#define LAST_lg_read_options bits
#define LAST_lg_table positions
#define LAST_lg_train_options without
#define LAST_lg_train_score uneven_psnr

/* No declaration has these enums' types, so abidiff does not see them. */
_Static_assert(LG_LUT_LOOSE_TEXT == 1 && LG_LUT_VIDEO_RANGE == 2 && LG_LUT_GUESSED_DEPTH == 4 &&
                   LG_LUT_RARE_KEYWORD == 8,
               "released values are fixed");
_Static_assert(LG_PART_ATTENTION == 1 && LG_PART_LOCAL == 2 && LG_PART_TAPS == 4,
               "released values are fixed");

/* FIRST(type, initializers) points to such a struct, which lasts for the test. */
#define FIRST(type, ...)                                           \
    ((type *)first_release(&(type){.struct_size = 0, __VA_ARGS__}, \
                           offsetof(type, LAST_##type) +           \
                               sizeof(__typeof__(((type *)0)->LAST_##type))))

enum {
    MARKER = 0xa5,
    MOST_STRUCTS = 12,
    ROOM = 512
};

static struct {
    size_t size;
    unsigned char bytes[ROOM];
} structs[MOST_STRUCTS];
static int struct_count;

static void *first_release(const void *fields, size_t end)
{
    ck_assert_int_lt(struct_count, MOST_STRUCTS);
    const size_t size = (end + sizeof(size_t) - 1) / sizeof(size_t) * sizeof(size_t);
    unsigned char *bytes = memset(structs[struct_count].bytes, MARKER, ROOM);
    structs[struct_count++].size = size;
    memcpy(bytes, fields, end);
    return memcpy(bytes, &size, sizeof size);
}

static void check_markers(void)
{
    unsigned char markers[ROOM];
    memset(markers, MARKER, ROOM);
    while (struct_count) {
        const size_t size = structs[--struct_count].size;
        ck_assert_mem_eq(structs[struct_count].bytes, &size, sizeof size);
        ck_assert_mem_eq(structs[struct_count].bytes + size, markers, ROOM - size);
    }
}

#define ON_TARGET .device = test_target.device, .cpu_level = test_target.cpu_level

START_TEST(tables)
{
    static const char text[] = "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n";
    const float values[] = {1, 1, 1, 0, 0, 0};
    lg_lut *lut;
    assert_ok(_i ? lg_lut_read_memory(text, sizeof text - 1, NULL,
                                      FIRST(lg_read_options, .bits = 0), &lut, &error)
                 : lg_lut_create(NULL,
                                 FIRST(lg_table, .dimensions = 1, .size = {2}, .values = values),
                                 &lut, &error));
    lg_lut_info *info = FIRST(lg_lut_info, .bits = 0);
    assert_ok(lg_lut_describe(lut, info, &error));
    ck_assert_int_eq(info->size[0], 2);
    ck_assert_float_eq(info->value_max[2], 1);
    lg_lut_destroy(lut);
}
END_TEST

START_TEST(grading)
{
    const lg_format *format = FIRST(lg_format, .layout = rgba8.layout, .sample = rgba8.sample);
    lg_look *look = look_named("teal-orange", 1);
    assert_ok(lg_look_add_builtin(look, "auto", 1, &error));
    picture p = flickering_frame(0);
    frame_grader v = frame_grader_open(&test_target, look, &rgba8);
    picture wanted = frame_grader_grade(&v, &p);
    frame_grader_close(&v);

    void *memory = target_clone(&test_target, p.memory, p.bytes), *stream = test_target.stream;
    const lg_image image = picture_image(&p, memory);
    assert_ok(
        lg_plan_create(look, format, format, FIRST(lg_plan_options, ON_TARGET), &v.plan, &error));
    assert_ok(lg_predictor_create(v.plan, &v.predictor, &error));
    assert_ok(lg_predictor_update(v.predictor, &image, FIRST(lg_predict_options, .stream = stream),
                                  &error));
    assert_ok(lg_plan_apply(v.plan, &image, &image,
                            FIRST(lg_apply_options, .stream = stream, .predictor = v.predictor),
                            &error));
    target_copy(&test_target, p.memory, memory, p.bytes);
    ck_assert_double_eq(picture_distance(&p, &wanted), 0);

    target_free(&test_target, memory);
    frame_grader_close(&v);
    picture_free(&p);
    picture_free(&wanted);
    lg_look_destroy(look);
}
END_TEST

START_TEST(learning)
{
    picture before = flickering_frame(0), after = flickering_frame(1);
    const lg_image from = picture_image(&before, before.memory),
                   to = picture_image(&after, after.memory);
    lg_example *example;
    assert_ok(lg_example_create(FIRST(lg_example_source, .before_format = &rgba8,
                                      .after_format = &rgba8, .before = &from, .after = &to),
                                &example, &error));

    lg_lut *lut;
    lg_fit_report *report = FIRST(lg_fit_report, .psnr = 0);
    assert_ok(
        lg_fit(&example, 1, FIRST(lg_fit_options, ON_TARGET, .size = 3), &lut, report, &error));
    ck_assert_float_gt(report->psnr, report->untouched_psnr + 6);

    lg_trainer *trainer;
    lg_model *model;
    lg_train_score *score = FIRST(lg_train_score, .psnr = 0);
    lg_model_info *info = FIRST(lg_model_info, .examples = 0);
    assert_ok(lg_trainer_create(&example, 1, FIRST(lg_train_options, ON_TARGET), &trainer, &error));
    assert_ok(lg_trainer_checkpoint(trainer, &model, score, &error));
    assert_ok(lg_model_describe(model, info, &error));
    ck_assert_float_eq_tol(score->untouched_psnr, report->untouched_psnr, 1);
    ck_assert_int_gt(info->parameters, 0);

    lg_model_destroy(model);
    lg_trainer_destroy(trainer);
    lg_lut_destroy(lut);
    lg_example_destroy(example);
    picture_free(&before);
    picture_free(&after);
}
END_TEST

/* One step of one channel, with two taps. */
START_TEST(operators)
{
    struct numbers {
        float x, state, weight[2], out, dx;
    } host = {.x = 2, .state = 3, .weight = {5, 7}};
    struct numbers *n = target_clone(&test_target, &host, sizeof host);
    const lg_tensor x = LG_TENSOR(&n->x, LG_DTYPE_F32, 1, 1, 1),
                    state = LG_TENSOR(&n->state, LG_DTYPE_F32, 1, 1, 1),
                    weight = LG_TENSOR(n->weight, LG_DTYPE_F32, 1, 2),
                    out = LG_TENSOR(&n->out, LG_DTYPE_F32, 1, 1, 1),
                    dx = LG_TENSOR(&n->dx, LG_DTYPE_F32, 1, 1, 1);
    const lg_op_options *on = FIRST(lg_op_options, ON_TARGET, .stream = test_target.stream);
    const lg_conv1d_inputs *inputs = FIRST(lg_conv1d_inputs, .x = &x, .weight = &weight);
    assert_ok(lg_conv1d_update(&out, FIRST(lg_conv1d_cache, .state = &state), inputs, on, &error));
    assert_ok(
        lg_conv1d_backward(FIRST(lg_conv1d_gradients, .dx = &dx), &out, NULL, inputs, on, &error));
    target_copy(&test_target, &host, n, sizeof host);
    ck_assert_float_eq(host.out, 3 * 5 + 2 * 7);
    ck_assert_float_eq(host.dx, host.out * 7);
    target_free(&test_target, n);
}
END_TEST

START_TEST(devices)
{
    lg_cuda_info *info = FIRST(lg_cuda_info, .capability = 0);
    assert_ok(lg_cuda_describe(0, info, &error));
    ck_assert_int_ge(info->capability, 75);
}
END_TEST

void add_version_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "versions");
    tcase_add_checked_fixture(tests, NULL, check_markers);
    tcase_add_loop_test(tests, tables, 0, 2);
    tcase_add_test(tests, grading);
    tcase_add_test(tests, operators);
    if (test_target.cpu_level <= LG_CPU_C) /* slow, and the level plays no part */
        tcase_add_test(tests, learning);
    if (test_target.device == LG_DEVICE_CUDA)
        tcase_add_test(tests, devices);
}
