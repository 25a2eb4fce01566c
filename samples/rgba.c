/* Grades an RGBA buffer in place: rgba [LOOK.cube] */
#include <stdio.h>

#include <lutgrade/lutgrade.h>

int main(int argc, char **argv)
{
    unsigned char pixels[2][4] = {{200, 120, 60, 128}, {40, 60, 80, 255}};
    const lg_image image = {
        .width = 2, .height = 1, .planes = {pixels}, .strides = {sizeof pixels}};
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGBA, .sample = LG_SAMPLE_U8};

    lg_look *look = NULL;
    lg_plan *plan = NULL;
    lg_error error;
    printf("%d %d %d %d -> ", pixels[0][0], pixels[0][1], pixels[0][2], pixels[0][3]);
    /* LG_OK is 0, so the chain stops at the first failure. */
    const int failed = lg_look_create(&look, &error) ||
                       (argc > 1 ? lg_look_add_file(look, argv[1], 0.8f, &error)
                                 : lg_look_add_builtin(look, "teal-orange", 0.8f, &error)) ||
                       lg_plan_create(look, &format, &format, NULL, &plan, &error) ||
                       lg_plan_apply(plan, &image, &image, NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%d %d %d %d\n", pixels[0][0], pixels[0][1], pixels[0][2], pixels[0][3]);

    lg_plan_destroy(plan);
    lg_look_destroy(look);
    return failed;
}
