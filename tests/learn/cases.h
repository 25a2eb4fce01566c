#ifndef TESTS_LEARN_CASES_H
#define TESTS_LEARN_CASES_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/frame_grader.h"
#include "support/runner.h"

extern lg_error error;
extern const lg_format planar_floats;

/* Soft patches of colour from black to white, different for each `number`. `shift` pans across
 * them by that many pixels, and `gain` scales their values. */
picture make_scene(const lg_format *format, int width, int height, int number, int shift,
                   float gain);

/* A copy through a smooth grade that mixes the channels. */
picture with_known_look(const picture *p);

lg_status try_example(const picture *before, const picture *after, lg_example **example);

/* Scenes from number 0 on, and with `edited` their known look. */
void make_examples(lg_example **examples, int count, bool edited);
void free_examples(lg_example **examples, int count);

/* Every weight is off its starting value, so that every part of it does something. */
lg_model *perturbed_model(int base_size);

/* The LG_CONTROLS biases of the layer that gives the controls. */
float *control_biases(lg_model *model);

/* Takes over the model. */
lg_look *look_of(lg_model *model, float strength);

/* One picture on its own, on the test's target. */
picture grade_alone(const lg_look *look, const picture *in);

/* Whether this run is on the fastest CPU level or on CUDA, where the long tests go. */
bool is_fast_target(void);

void add_align_tests(Suite *suite);
void add_file_tests(Suite *suite);
void add_first_release_tests(Suite *suite);
void add_fit_tests(Suite *suite);
void add_gradient_tests(Suite *suite);
void add_match_tests(Suite *suite);
void add_guard_tests(Suite *suite);
void add_curriculum_tests(Suite *suite);
void add_predict_tests(Suite *suite);
void add_shot_tests(Suite *suite);
void add_train_tests(Suite *suite);

#endif
