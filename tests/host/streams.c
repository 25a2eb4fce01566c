/* A model's memory belongs to the caller's predictor, and to nothing else. */
#include "host/cases.h"

static lg_look *look;
static frame_grader played;

static picture show(const frame_grader *v, int number)
{
    picture in = flickering_frame(number);
    const picture out = frame_grader_grade(v, &in);
    picture_free(&in);
    return out;
}

/* The last frame, as a new viewer of the look shows it. */
static picture play(int first, int last)
{
    frame_grader v = frame_grader_open(&test_target, look, &rgba8);
    for (int number = first; number < last; number++) {
        picture skipped = show(&v, number);
        picture_free(&skipped);
    }
    const picture out = show(&v, last);
    frame_grader_close(&v);
    return out;
}

static void show_first_frame(void)
{
    look = look_named("auto", 1);
    played = frame_grader_open(&test_target, look, &rgba8);
    picture out = show(&played, 0);
    picture_free(&out);
}

static void close_viewer(void)
{
    frame_grader_close(&played);
    lg_look_destroy(look);
}

START_TEST(a_reset_forgets_the_frames_before_a_seek)
{
    ck_assert_double_ge(distance_freeing(show(&played, 1), play(1, 1)), 2);
    lg_predictor_reset(played.predictor);
    ck_assert_double_eq(distance_freeing(show(&played, 1), play(1, 1)), 0);
    ck_assert_double_eq(distance_freeing(show(&played, 2), play(1, 2)), 0);
}
END_TEST

START_TEST(streams_share_a_plan_and_not_their_memory)
{
    frame_grader other = {&test_target, .plan = played.plan};
    assert_ok(lg_predictor_create(played.plan, &other.predictor, &error));
    for (int number = 1; number < 3; number++) {
        ck_assert_double_eq(distance_freeing(show(&other, number), play(1, number)), 0);
        ck_assert_double_eq(distance_freeing(show(&played, number), play(0, number)), 0);
    }
    lg_predictor_destroy(other.predictor);
}
END_TEST

static void slide(int step, float strength)
{
    assert_ok(lg_look_set_strength(look, step, strength, &error));
    lg_plan *plan = plan_of(look);
    assert_ok(lg_predictor_set_plan(played.predictor, plan, &error));
    lg_plan_destroy(played.plan);
    played.plan = plan;
}

START_TEST(memory_survives_a_change_of_strength)
{
    slide(0, 0.7f);
    ck_assert_double_eq(distance_freeing(show(&played, 1), play(0, 1)), 0);
    ck_assert_double_gt(distance_freeing(play(0, 1), play(1, 1)), 0);
}
END_TEST

START_TEST(a_model_follows_the_frames_at_no_strength)
{
    slide(0, 0);
    ck_assert_double_eq(distance_freeing(show(&played, 1), flickering_frame(1)), 0);
    slide(0, 0.7f);
    ck_assert_double_eq(distance_freeing(show(&played, 2), play(0, 2)), 0);
    ck_assert_double_gt(distance_freeing(play(0, 2), play(2, 2)), 0);
}
END_TEST

START_TEST(memory_survives_a_lut_that_comes_and_goes)
{
    close_viewer();
    look = look_named("identity", 0);
    assert_ok(lg_look_add_builtin(look, "auto", 1, &error));
    played = frame_grader_open(&test_target, look, &rgba8);
    for (int number = 0; number < 4; number++) {
        slide(0, (float)(number % 2));
        ck_assert_double_le(distance_freeing(show(&played, number), play(0, number)), 1);
    }
    ck_assert_double_ge(distance_freeing(play(0, 3), play(3, 3)), 3);
}
END_TEST

START_TEST(a_predictor_refuses_a_plan_of_other_models)
{
    lg_look *other = look_named(_i ? "auto" : "teal-orange", 1);
    lg_plan *plan = plan_of(other);
    assert_refused(lg_predictor_set_plan(played.predictor, plan, &error), LG_ERROR_ARGUMENT,
                   "other models");
    lg_plan_destroy(plan);
    lg_look_destroy(other);
    ck_assert_double_eq(distance_freeing(show(&played, 1), play(0, 1)), 0);
}
END_TEST

void add_stream_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "streams");
    tcase_add_checked_fixture(tests, show_first_frame, close_viewer);
    tcase_add_test(tests, a_reset_forgets_the_frames_before_a_seek);
    tcase_add_test(tests, streams_share_a_plan_and_not_their_memory);
    tcase_add_test(tests, memory_survives_a_change_of_strength);
    tcase_add_test(tests, a_model_follows_the_frames_at_no_strength);
    tcase_add_test(tests, memory_survives_a_lut_that_comes_and_goes);
    tcase_add_loop_test(tests, a_predictor_refuses_a_plan_of_other_models, 0, 2);
}
