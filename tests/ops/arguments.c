/* What every operator does with arguments that are wrong, or merely unusual. */
#include <math.h>
#include <string.h>
#include <sys/mman.h>

#include "ops/suite.h"

enum {
    TRILINEAR,
    QUADRILINEAR,
    ATTENTION_SCORES, /* these three in the order of attention_step */
    ATTENTION_SOFTMAX,
    ATTENTION_VALUES,
    SOFTMAX,
    SWIGLU,
    CONV1D,
    CONV1D_UPDATE,
    KINDS
};

static problem *small_problem(int kind)
{
    problem *p = regular(kind);
    const conv1d_shape conv = {
        .batch = 2, .dim = 3, .length = 9, .width = 4, .bias = true, .states = true};
    if (kind <= QUADRILINEAR)
        lookup_problem(p, (lookup_shape){2, 4, 5, 3, kind == QUADRILINEAR ? 2 : 0});
    else if (kind <= ATTENTION_VALUES)
        attention_problem(p, (attention_step)(kind - ATTENTION_SCORES),
                          (attention_shape){LG_DTYPE_F32, 2, 2, 9, 2, 4, false});
    else if (kind == SOFTMAX)
        softmax_problem(p, (softmax_shape){LG_DTYPE_F32, 2, 3, 4, 5, false});
    else if (kind == SWIGLU)
        swiglu_problem(p, LG_TENSOR(NULL, LG_DTYPE_F32, 2, 8));
    else if (kind == CONV1D)
        conv1d_problem(p, conv);
    else
        conv1d_update_problem(p, conv, 5, true, 0);
    problem_upload(p);
    return p;
}

static lg_status run_both(const problem *p, lg_error *error)
{
    const lg_status status = p->run[FORWARD](p, error);
    return status == LG_OK && p->run[BACKWARD] ? p->run[BACKWARD](p, error) : status;
}

enum {
    DAMAGES = 10
};

static lg_tensor damaged(lg_tensor good, int how)
{
    lg_tensor t[DAMAGES];
    for (int i = 0; i < DAMAGES; i++)
        t[i] = good;
    t[0].dtype = (lg_dtype)99;
    t[1].dtype = LG_DTYPE_F64;
    t[2].rank = -1;
    t[3].rank = LG_MAX_RANK + 1;
    t[4].shape[0] = -2;
    t[5].shape[0] = INT64_MAX;
    t[6].shape[0]--;
    t[7].strides[0] = INT64_MIN;
    t[8].data = NULL;
    t[9].data = (char *)good.data + 1;
    return t[how];
}

/* lg_pairs_create has read the indices, and the forward softmax takes any shape. */
static bool is_checked(int kind, int id)
{
    return !(kind >= ATTENTION_SCORES && kind <= ATTENTION_VALUES && id <= ATT_INDEX1) &&
           !(kind == SOFTMAX && id == SOFT_P);
}

START_TEST(every_tensor_is_checked)
{
    problem *p = small_problem(_i);
    lg_error error;
    assert_ok(run_both(p, &error));
    for (int id = 0; id < OPERANDS; id++) {
        lg_tensor *t = &p->operands[id].tensor;
        const lg_tensor good = *t;
        for (int how = 0; how < DAMAGES && argument(p, id) && is_checked(_i, id); how++) {
            *t = damaged(good, how);
            const lg_status status = run_both(p, &error);
            ck_assert_msg(status == LG_ERROR_ARGUMENT || status == LG_ERROR_LIMIT,
                          "damage %d to %s gives status %d", how, p->operands[id].name, status);
            *t = good;
        }
    }
    ck_assert_msg(problem_is_intact(p), "%s", p->complaint);
    problem_destroy(p);
}
END_TEST

START_TEST(overlapping_results_are_refused)
{
    problem *p = small_problem(_i);
    for (operand *o = p->operands; o < p->operands + OPERANDS; o++) {
        if (!o->memory || o->written_by == NO_PASS)
            continue;
        const int64_t stride = o->tensor.strides[0];
        o->tensor.strides[0] = 0;
        ck_assert_msg(run_both(p, NULL) == LG_ERROR_ARGUMENT, "%s may overlap", o->name);
        o->tensor.strides[0] = stride;
    }
    problem_destroy(p);
}
END_TEST

START_TEST(options_are_checked)
{
    problem *p = small_problem(SWIGLU);
    const lg_op_options good = p->options;
    lg_error error;
    p->options.struct_size = 0;
    assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT, "sizeof(lg_op_options)");
    p->options = (lg_op_options){sizeof good, .device = (lg_device)7};
    assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT, "lg_device");
    p->options = (lg_op_options){sizeof good, .cpu_level = (lg_cpu_level)9};
    assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT, "lg_cpu_level");
    p->options = good;
    p->options.accumulate = true;
    assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT, "accumulate");
    p->options.struct_size =
        offsetof(lg_op_options, accumulate); /* as an older caller's would be */
    assert_ok(run_both(p, &error));
    if (lg_cuda_count(&(int){0}, NULL) != LG_OK) {
        p->options.device = LG_DEVICE_CUDA;
        ck_assert_int_eq(run_both(p, &error), LG_ERROR_UNAVAILABLE);
    }
    problem_destroy(p);
}
END_TEST

START_TEST(lookup_rules)
{
    problem *p = small_problem(TRILINEAR);
    operand *o = p->operands;
    lg_error error;
    const float bad[] = {0, -1, NAN, INFINITY};
    for (int i = 0; i < COUNT(bad); i++) {
        p->binsize = bad[i];
        assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT, "binsize");
    }
    p->binsize = 0.5f;
    o[LUT_OUT].tensor = o[LUT_IMAGE].tensor;
    assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT, "out must not share memory");
    o[LUT_IMAGE].tensor = lg_tensor_transpose(o[LUT_IMAGE].tensor, 2, 3);
    assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT, "image must be dense after");
    o[LUT_TABLE].tensor.shape[1] = 2;
    assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT,
                   "table is f32 [3, 2, 3, 3], and must be f32 [3, 3, 3, 3]");
    o[LUT_TABLE].tensor = LG_TENSOR(o[LUT_TABLE].memory, LG_DTYPE_F32, 3, 1, 1, 1);
    assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT, "at least 2 nodes");
    o[LUT_TABLE].tensor = LG_TENSOR(o[LUT_TABLE].memory, LG_DTYPE_F32, 3, 2000, 2000, 2000);
    assert_refused(run_both(p, &error), LG_ERROR_LIMIT, "nodes a channel");
    problem_destroy(p);
}
END_TEST

START_TEST(conv1d_rules)
{
    problem *p = small_problem(_i ? CONV1D_UPDATE : CONV1D);
    operand *o = p->operands;
    lg_error error;
    add_input(p, CONV_SEQ_IDX, "seq_idx", LG_TENSOR(NULL, LG_DTYPE_I32, 2, 9), 0);
    problem_upload(p);
    assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT, "seq_idx cannot be combined");
    o[CONV_SEQ_IDX].omitted = true;
    o[CONV_AFTER].tensor.shape[2] = 2;
    assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT,
                   _i ? "needs at least 3" : "final_states is");
    o[CONV_OUT].tensor = o[CONV_X].tensor;
    assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT, "out must not share memory");
    o[CONV_WEIGHT].tensor.shape[1] = 0;
    assert_refused(run_both(p, &error), LG_ERROR_ARGUMENT, "at least one tap");
    assert_refused(lg_conv1d_forward(NULL, NULL, NULL, NULL, &error), LG_ERROR_ARGUMENT,
                   "x is NULL");
    problem_destroy(p);
}
END_TEST

START_TEST(views)
{
    float data[24];
    const lg_tensor whole = LG_TENSOR(data, LG_DTYPE_F32, 2, 3, 4);
    const lg_tensor view = lg_tensor_transpose(lg_tensor_slice(whole, 1, 1, 2), 0, 2);
    ck_assert_ptr_eq(view.data, data + 4);
    ck_assert_int_eq(view.rank, 3);
    ck_assert_mem_eq(view.shape, ((int64_t[]){4, 2, 2}), 3 * sizeof(int64_t));
    ck_assert_mem_eq(view.strides, ((int64_t[]){1, 4, 12}), 3 * sizeof(int64_t));
    ck_assert_int_eq(lg_tensor_slice(whole, 1, 2, 2).rank, -1);
    ck_assert_int_eq(lg_tensor_slice(whole, 3, 0, 0).rank, -1);
    ck_assert_int_eq(lg_tensor_transpose(lg_tensor_slice(whole, 0, -1, 1), 0, 1).rank, -1);
    ck_assert_int_eq(LG_TENSOR(data, LG_DTYPE_F32, INT64_MAX, 2).rank, -1);
    ck_assert_int_eq(LG_TENSOR(data, LG_DTYPE_F32, 1, 1, 1, 1, 1, 1, 1, 1, 1).rank, -1);
}
END_TEST

/* Moves the second half of one input 2^31 elements away, in memory that is mostly never touched. */
START_TEST(offsets_beyond_32_bits)
{
    static const int inputs[][2] = {{TRILINEAR, LUT_IMAGE},
                                    {ATTENTION_SCORES, ATT_KEYS},
                                    {ATTENTION_VALUES, ATT_KEYS},
                                    {SWIGLU, GLU_GATE},
                                    {CONV1D, CONV_X}};
    const size_t gap = (size_t)1 << 31, bytes = (gap + 1024) * sizeof(float);
    const bool on_cpu = test_target.device == LG_DEVICE_CPU;
    float *far = on_cpu ? mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                        : target_alloc(&test_target, bytes);
    ck_assert_int_ne((intptr_t)far, -1);
    for (int i = 0; i < COUNT(inputs); i++) {
        problem *p = small_problem(inputs[i][0]);
        lg_tensor *t = &p->operands[inputs[i][1]].tensor;
        for (int half = 0; half < 2; half++)
            target_copy(&test_target, far + half * gap, (float *)t->data + half * t->strides[0],
                        t->strides[0] * sizeof *far);
        t->data = far;
        t->strides[0] = (int64_t)gap;
        ck_assert_msg(problem_check(p, FORWARD) && problem_check(p, BACKWARD), "%s", p->complaint);
        problem_destroy(p);
    }
    if (on_cpu)
        munmap(far, bytes);
    else
        target_free(&test_target, far);
}
END_TEST

void add_argument_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "arguments");
    tcase_add_loop_test(tests, every_tensor_is_checked, 0, KINDS);
    tcase_add_loop_test(tests, overlapping_results_are_refused, 0, KINDS);
    tcase_add_test(tests, options_are_checked);
    tcase_add_test(tests, lookup_rules);
    tcase_add_loop_test(tests, conv1d_rules, 0, 2);
    tcase_add_test(tests, views);
    tcase_add_test(tests, offsets_beyond_32_bits);
}
