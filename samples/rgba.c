/* Grades an RGBA buffer in place: rgba [LOOK.cube] */
#include <stdio.h>

#include <lutgrade/lutgrade.h>

int main(int argc, char **argv)
{
    unsigned char pixels[2][4] = {{200, 120, 60, 128}, {40, 60, 80, 255}};
    const lg_image image = {
        .width = 2, .height = 1, .planes = {pixels}, .strides = {sizeof pixels}};
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGBA, .sample = LG_SAMPLE_U8};

    lg_lut *lut = NULL;
    lg_look *look = NULL;
    lg_plan *plan = NULL;
    lg_error error;
    printf("%d %d %d %d -> ", pixels[0][0], pixels[0][1], pixels[0][2], pixels[0][3]);
    /* LG_OK is 0, so the chain stops at the first failure. */
    const int failed = (argc > 1 ? lg_lut_read_file(argv[1], NULL, &lut, &error)
                                 : lg_lut_create_builtin("teal-orange", &lut, &error)) ||
                       lg_look_create(&look, &error) || lg_look_add_lut(look, lut, 0.8f, &error) ||
                       lg_plan_create(look, &format, &format, NULL, &plan, &error) ||
                       lg_plan_apply(plan, &image, &image, NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%d %d %d %d\n", pixels[0][0], pixels[0][1], pixels[0][2], pixels[0][3]);

    lg_plan_destroy(plan);
    lg_look_destroy(look);
    lg_lut_destroy(lut);
    return failed;
}
