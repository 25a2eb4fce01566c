/* What an editor asks of the shared library. tests/grade has the arithmetic. */
#include <math.h>

#include "host/cases.h"

lg_error error;
const lg_format rgba8 = {sizeof rgba8, .layout = LG_LAYOUT_RGBA, .sample = LG_SAMPLE_U8};

lg_plan *plan_of(const lg_look *look)
{
    const lg_plan_options options = {sizeof options, .device = test_target.device,
                                     .cpu_level = test_target.cpu_level};
    lg_plan *plan;
    assert_ok(lg_plan_create(look, &rgba8, &rgba8, &options, &plan, &error));
    return plan;
}

picture flickering_frame(int number)
{
    picture p = picture_create(&rgba8, 96, 64, NULL);
    const double gain = number % 2 ? 150 : 130;
    for (int y = 0; y < p.height; y++)
        for (int x = 0; x < p.width; x++)
            for (int c = 0; c < 4; c++)
                picture_set(&p, c, x, y,
                            gain * (0.5 + 0.4 * sin(0.1 * x + 0.07 * y) + 0.1 * sin(0.2 * y + c)));
    return p;
}

Suite *make_suite(void)
{
    Suite *suite = suite_create("host");
    add_alpha_tests(suite);
    add_frame_tests(suite);
    add_stream_tests(suite);
    add_version_tests(suite);
    if (test_target.cpu_level == LG_CPU_C) {
        add_editing_tests(suite);
        add_loading_tests(suite);
    }
#if LG_HAVE_CUDA
    if (test_target.device == LG_DEVICE_CUDA)
        add_cuda_tests(suite);
#endif
    return suite;
}
