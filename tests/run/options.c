/* The option table's part in the resume hash. */
#include <stdio.h>

#include "batch/recipe.h"
#include "commands/commands.h"
#include "lut/load_look.h"
#include "run/cases.h"

/* A value other than the default, for each option that has a fixed place in the recipe. */
static const char *const changes[] = {"--lut=mono",
                                      "--model=auto",
                                      "--strength=0.5",
                                      "--interp=trilinear",
                                      "--dither",
                                      "--lut-bits=12",
                                      "--codec=hevc",
                                      "--crf=20",
                                      "--bitrate=5M",
                                      "--preset=slow",
                                      "--encoder-opt=g=1",
                                      "--pix-fmt=yuv444p",
                                      "--in-matrix=bt709",
                                      "--in-range=full",
                                      "--out-range=full",
                                      "--out-color=pq",
                                      "--start=1",
                                      "--duration=1",
                                      "--salvage",
                                      "--format=png",
                                      "--quality=50",
                                      "--sampling=420",
                                      "--lut-space=srgb",
                                      "--convert=srgb:pq",
                                      "--cdl=2 1 1 0 0 0 1 1 1 1",
                                      "--exposure=1",
                                      "--temperature=1",
                                      "--tint=1",
                                      "--contrast=2",
                                      "--saturation=2",
                                      "--invert",
                                      "--cdl-clamp",
                                      "--in-space=vlog"};

static recipes recipes_with(const char *argument, const option *extra)
{
    char *argv[] = {"lutgrade", "--lut=golden", "--cdl=1 2 1 0 0 0 1 1 1 1", (char *)argument,
                    NULL};
    options o;
    loaded_look look;
    lg_error error;
    recipes result;
    ck_assert_msg(options_parse(&o, commands, 4, argv, &error), "%s", error.message);
    if (extra)
        option_add_to_hashes(extra, "1", &o.batch.other_options);
    ck_assert_msg(load_look(&look, &o.look, &console, &error), "%s", error.message);
    const batch b = {&o.batch, &o.photo, &o.video, &look, .range = o.range};
    ck_assert(recipes_compute(&result, &b, &error));
    resolved_look resolved;
    ck_assert(look_resolve(&look, &(look_input){.kind = MEDIUM_CLIP}, &resolved, &error));
    result.clip = recipe_for_input(result.clip, resolved.additions);
    resolved_look_free(&resolved);
    look_free(&look);
    return result;
}

static const char *change_for(const option *o)
{
    for (int i = 0; i < COUNT(changes); i++)
        if (strcspn(changes[i], "=") == strlen(o->name) && strstr(changes[i], o->name))
            return changes[i];
    ck_abort_msg("%s claims a place in the recipe; add it to `changes`", o->name);
}

START_TEST(each_option_said_to_be_in_the_recipe_changes_it)
{
    const recipes plain = recipes_with("--quiet", NULL);
    int checked = 0;
    for (const option_group *group = option_groups; group->title; group++) {
        for (const option *o = group->options; o->name; o++) {
            if (o->effect != IN_RECIPE)
                continue;
            const recipes changed = recipes_with(change_for(o), NULL);
            ck_assert_msg(changed.photo != plain.photo || changed.clip != plain.clip, "%s",
                          o->name);
            checked++;
        }
    }
    ck_assert_int_eq(checked, COUNT(changes));
}
END_TEST

START_TEST(any_other_option_outdates_the_outputs_that_it_affects)
{
    const option row = {"--new", "N", COMMAND_GRADE, .effect = _i};
    const recipes plain = recipes_with("--quiet", NULL), with = recipes_with("--quiet", &row);
    ck_assert_int_eq(with.photo != plain.photo, _i == AFFECTS_ALL || _i == AFFECTS_PHOTOS);
    ck_assert_int_eq(with.clip != plain.clip, _i == AFFECTS_ALL || _i == AFFECTS_CLIPS);
}
END_TEST

void add_option_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "options");
    tcase_add_test(tests, each_option_said_to_be_in_the_recipe_changes_it);
    tcase_add_loop_test(tests, any_other_option_outdates_the_outputs_that_it_affects, AFFECTS_ALL,
                        AFFECTS_NONE + 1);
}
