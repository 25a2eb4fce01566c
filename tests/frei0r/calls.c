/* The plug-in's entry points, called as an editor does while its user works. */
#include <dlfcn.h>
#include <fcntl.h>
#include <frei0r.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "frei0r/cases.h"

enum {
    SIDE = 64
};

typedef struct frame {
    uint32_t pixels[SIDE * SIDE];
} frame;

static void *module;
static f0r_instance_t instance;
static int saved_stderr;

#define CALL(function, ...) ((__typeof__(function) *)dlsym(module, #function))(__VA_ARGS__)

static void open_plugin(void)
{
    module = dlopen(must("echo \"$BUILD/plugins/frei0r/lutgrade.so\""), RTLD_NOW);
    ck_assert_msg(module, "%s", dlerror());
    ck_assert_int_eq(CALL(f0r_init), 1);
    instance = CALL(f0r_construct, SIDE, SIDE);
    must("printf 'LUT_1D_SIZE 2\\n1 1 1\\n0 0 0\\n' > invert.cube");
}

static void close_plugin(void)
{
    CALL(f0r_destruct, instance);
    CALL(f0r_deinit);
    dlclose(module);
}

static void begin_log(void)
{
    const int log = open("log", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    saved_stderr = dup(STDERR_FILENO);
    dup2(log, STDERR_FILENO);
    close(log);
}

/* There must have been one line. */
static const char *end_log(void)
{
    dup2(saved_stderr, STDERR_FILENO);
    close(saved_stderr);
    const char *text = must("cat log");
    assert_lacks(text, "\n");
    return text;
}

static void set_text(f0r_instance_t on, int index, const char *text)
{
    CALL(f0r_set_param_value, on, &text, index);
}

static void set_strength(f0r_instance_t on, double strength)
{
    CALL(f0r_set_param_value, on, &strength, 1);
}

/* What becomes of a grey of 40. */
static int graded_grey(void)
{
    frame in, out = {{0}};
    memset(&in, 40, sizeof in);
    CALL(f0r_update, instance, 0, in.pixels, out.pixels);
    return ((const uint8_t *)&out.pixels[SIDE * SIDE - 1])[1];
}

START_TEST(parameters_have_defaults_and_change_between_frames)
{
    const char *file, *interpolation;
    double strength;
    CALL(f0r_get_param_value, instance, &file, 0);
    CALL(f0r_get_param_value, instance, &strength, 1);
    CALL(f0r_get_param_value, instance, &interpolation, 2);
    ck_assert_str_eq(file, "");
    ck_assert_double_eq(strength, 1);
    ck_assert_str_eq(interpolation, "tetrahedral");
    ck_assert_int_eq(graded_grey(), 40);

    set_text(instance, 0, "invert.cube");
    CALL(f0r_get_param_value, instance, &file, 0);
    ck_assert_str_eq(file, "invert.cube");
    static const double greys[][2] = {{0.2, 75}, {-1, 40}, {1.2, 215}, {NAN, 40}, {1, 215}};
    for (int i = 0; i < COUNT(greys); i++) {
        set_strength(instance, greys[i][0]);
        ck_assert_int_eq(graded_grey(), greys[i][1]);
    }
    set_text(instance, 0, NULL);
    ck_assert_int_eq(graded_grey(), 40);
}
END_TEST

START_TEST(a_file_is_read_again_when_it_changes)
{
    set_text(instance, 0, "identity");
    ck_assert_int_eq(graded_grey(), 40);
    must("cp invert.cube identity");
    set_text(instance, 0, "identity");
    ck_assert_int_eq(graded_grey(), 215);
    must("printf 'LUT_1D_SIZE 2\\n0 0 0\\n0.5 0.5 0.5\\n' > identity");
    set_text(instance, 0, "identity");
    ck_assert_int_eq(graded_grey(), 20);
}
END_TEST

static const char *const bad_files[][3] = {
    {"absent", "true", "No such file"},
    {"folder", "mkdir folder", "directory"},
    {"cut.png", "lutgrade bake --lut mono --size 16 -o a.png; head -c 200 a.png > cut.png", "Read"},
    {"a.tif", "lutgrade bake --lut mono --size 16 -o a.tif", "lutgrade bake can"},
    {"cut.model", "printf '\\377\\0\\0\\0\\0\\0\\0\\0{}' > cut.model", "cut short"},
};

START_TEST(a_bad_file_is_logged_once_and_can_be_mended)
{
    const char *name = bad_files[_i][0];
    must("%s", bad_files[_i][1]);
    set_text(instance, 0, "invert.cube");
    begin_log();
    f0r_instance_t other = CALL(f0r_construct, SIDE, SIDE);
    set_text(other, 0, name);
    CALL(f0r_destruct, other);
    set_text(instance, 0, name);
    set_text(instance, 0, name);
    const int grey = graded_grey();
    const char *log = end_log();
    assert_contains(log, name);
    assert_contains(log, bad_files[_i][2]);
    ck_assert_int_eq(grey, 40);

    must("rm -rf %s; cp invert.cube %s", name, name);
    set_text(instance, 0, name);
    ck_assert_int_eq(graded_grey(), 215);
}
END_TEST

START_TEST(a_bad_interpolation_is_logged_once)
{
    begin_log();
    f0r_instance_t other = CALL(f0r_construct, SIDE, SIDE);
    set_text(other, 2, "cubic");
    CALL(f0r_destruct, other);
    set_text(instance, 2, "cubic");
    set_text(instance, 2, "cubic");
    assert_contains(end_log(), "cubic is neither");
}
END_TEST

START_TEST(a_percentage_is_logged_once_and_an_overshoot_never)
{
    begin_log();
    set_strength(instance, 1.2);
    set_strength(instance, 60);
    set_strength(instance, 61);
    assert_contains(end_log(), "from 0 to 1, not 60");
}
END_TEST

/* A dark shot whose exposure flickers. */
static frame show(f0r_instance_t on, int number, double time)
{
    frame f;
    for (int y = 0; y < SIDE; y++)
        for (int i = 0; i < 4 * SIDE; i++)
            ((uint8_t *)&f.pixels[y * SIDE])[i] =
                (uint8_t)((number % 2 ? 150 : 130) * (0.5 + 0.4 * sin(0.03 * i + 0.07 * y)));
    CALL(f0r_update, on, time, f.pixels, f.pixels);
    return f;
}

static bool stands_alone(int number, double time, double strength)
{
    f0r_instance_t fresh = CALL(f0r_construct, SIDE, SIDE);
    set_text(fresh, 0, "auto");
    set_strength(fresh, strength);
    set_strength(instance, strength);
    const frame alone = show(fresh, number, time), shown = show(instance, number, time);
    CALL(f0r_destruct, fresh);
    return memcmp(&alone, &shown, sizeof shown) == 0;
}

START_TEST(a_model_forgets_at_a_seek_and_not_in_a_fade)
{
    static const struct {
        int position;
        bool alone;
    } script[] = {{0, true},   {1, false}, {3, false},  {4, false}, {90, true},
                  {91, false}, {20, true}, {21, false}, {22, false}};
    const double period = _i ? 40 : 0.04;
    set_text(instance, 0, "auto");
    for (int i = 0; i < COUNT(script); i++)
        ck_assert_msg(stands_alone(i, script[i].position * period, 1 - 0.01 * i) == script[i].alone,
                      "frame %d", i);
}
END_TEST

START_TEST(a_paused_frame_stays_as_it_was_played)
{
    set_text(instance, 0, "auto");
    show(instance, 0, 0);
    const frame played = show(instance, 1, 1), paused = show(instance, 1, 1);
    ck_assert_mem_eq(&paused, &played, sizeof played);
}
END_TEST

START_TEST(a_model_remembers_through_no_strength)
{
    set_text(instance, 0, "auto");
    ck_assert(stands_alone(0, 0, 1));
    ck_assert(stands_alone(1, 1, 0));
    ck_assert(!stands_alone(2, 2, 1));
}
END_TEST

static void *grade_frames(void *strays)
{
    for (int i = 0; i < 50; i++) {
        const int grey = graded_grey();
        *(int *)strays += grey != 215 && grey != 75;
    }
    return NULL;
}

static void *show_frames(void *unused)
{
    for (int i = 0; i < 2; i++)
        show(instance, i, i);
    return unused;
}

START_TEST(threads_share_an_instance_while_it_changes)
{
    pthread_t threads[4];
    int strays[COUNT(threads)] = {0};
    set_text(instance, 0, "invert.cube");
    must("cp invert.cube twin.cube");
    for (int i = 0; i < COUNT(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, grade_frames, &strays[i]), 0);
    for (int i = 0; i < 200; i++) {
        set_strength(instance, i % 2 ? 1 : 0.2);
        set_text(instance, 0, i % 3 ? "invert.cube" : "twin.cube");
    }
    for (int i = 0; i < COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_eq(strays[i], 0);
    }

    set_text(instance, 0, "auto");
    for (int i = 0; i < COUNT(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, show_frames, NULL), 0);
    for (int i = 0; i < COUNT(threads); i++) {
        set_strength(instance, 0.2 * i);
        pthread_join(threads[i], NULL);
    }
    ck_assert(stands_alone(0, 0, 1));
}
END_TEST

void add_call_tests(Suite *suite)
{
    TCase *tests = add_shell_case(suite, "calls");
    tcase_add_checked_fixture(tests, open_plugin, close_plugin);
    tcase_add_test(tests, parameters_have_defaults_and_change_between_frames);
    tcase_add_test(tests, a_file_is_read_again_when_it_changes);
    tcase_add_loop_test(tests, a_bad_file_is_logged_once_and_can_be_mended, 0, COUNT(bad_files));
    tcase_add_test(tests, a_bad_interpolation_is_logged_once);
    tcase_add_test(tests, a_percentage_is_logged_once_and_an_overshoot_never);
    tcase_add_loop_test(tests, a_model_forgets_at_a_seek_and_not_in_a_fade, 0, 2);
    tcase_add_test(tests, a_paused_frame_stays_as_it_was_played);
    tcase_add_test(tests, a_model_remembers_through_no_strength);

    tests = add_shell_case(suite, "threads");
    tcase_add_checked_fixture(tests, open_plugin, close_plugin);
    tcase_add_test(tests, threads_share_an_instance_while_it_changes);
}
