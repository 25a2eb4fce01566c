#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/progress.h"
#include "cli/steps.h"
#include "commands/commands.h"
#include "video/video.h"

static void summarize(const task *t)
{
    const double seconds = seconds_now() - t->started;
    report_note("graded %ld frame%s of %dx%d into %s on %s in %.1f s, %.1f fps", t->frames,
                t->frames == 1 ? "" : "s", t->width, t->height, task_output_name(t), t->device,
                seconds, (double)t->frames / seconds);
}

static int run(const options *o)
{
    lg_error error;
    if (strcmp(o->output, "-") == 0 && o->json)
        return usage_error("--json and -o - cannot share stdout");
    if (strcmp(o->output, "-") == 0 && isatty(STDOUT_FILENO))
        return usage_error("-o - would write video to the terminal; pipe or redirect it");
    if (!video_check_options(&o->video, &error))
        return usage_error("%s", error.message);
    lg_look *look = load_look(o);
    if (!look)
        return EXIT_FAILURE;

    task t;
    task_begin(&t, o, look, o->inputs[0], o->output);
    if (video_grade(&t))
        summarize(&t);
    const bool reported = !o->json || json_print(task_record(&t));
    lg_look_destroy(look);
    return task_end(&t) && reported ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command grade_command = {
    .id = COMMAND_GRADE,
    .name = "grading",
    .usage = "INPUT STEP... -o OUTPUT",
    .summary = "grade a clip",
    .examples = "  lutgrade in.mp4 --lut look.cube -o out.mp4\n"
                "  lutgrade log.mov --lut camera.cube --lut teal-orange --strength 60% -o out.mov\n"
                "  lutgrade hdr.mov --lut to-sdr.cube --out-color bt709 --codec h264 -o sdr.mp4\n"
                "  lutgrade in.mp4 --lut look.cube --start 1:30 --duration 5 -o - | ffplay -\n",
    .least_inputs = 1,
    .most_inputs = 1,
    .needs_steps = true,
    .needs_output = true,
    .run = run,
};
