/* Runs a model over a stream of frames: model [MODEL.safetensors] < in.rgba > out.rgba */
#include <stdio.h>

#include <lutgrade/learn.h>

enum {
    WIDTH = 640,
    HEIGHT = 360
};

int main(int argc, char **argv)
{
    static unsigned char pixels[HEIGHT][WIDTH][4];
    const lg_image frame = {WIDTH, HEIGHT, {pixels}, {sizeof pixels[0]}};
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGBA, .sample = LG_SAMPLE_U8};

    lg_look *look = NULL;
    lg_plan *plan = NULL;
    lg_predictor *predictor = NULL; /* the memory of one stream; a plan can serve many */
    lg_error error = {.message = "cannot read or write"};
    int failed = lg_look_create(&look, &error) ||
                 (argc > 1 ? lg_look_add_file(look, argv[1], 1, &error)
                           : lg_look_add_builtin(look, "auto", 1, &error)) ||
                 lg_plan_create(look, &format, &format, NULL, &plan, &error) ||
                 lg_predictor_create(plan, &predictor, &error);

    /* Cuts are found by themselves. After a seek, a player would call lg_predictor_reset. */
    const lg_apply_options options = {sizeof options, .predictor = predictor};
    while (!failed && fread(pixels, sizeof pixels, 1, stdin))
        failed = lg_predictor_update(predictor, &frame, NULL, &error) ||
                 lg_plan_apply(plan, &frame, &frame, &options, &error) ||
                 !fwrite(pixels, sizeof pixels, 1, stdout);
    failed = failed || ferror(stdin) || fflush(stdout);
    if (failed)
        fprintf(stderr, "%s\n", error.message);

    lg_predictor_destroy(predictor);
    lg_plan_destroy(plan);
    lg_look_destroy(look);
    return failed;
}
