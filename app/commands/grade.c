#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/progress.h"
#include "cli/steps.h"
#include "commands/commands.h"
#include "folder/folder.h"
#include "folder/kind.h"
#include "photo/photo.h"
#include "video/video.h"

static void summarize(const task *t, bool is_photo)
{
    const double seconds = seconds_now() - t->started;
    if (is_photo)
        report_note("graded a photo of %dx%d into %s on %s in %.2f s", t->width, t->height,
                    t->output, t->device, seconds);
    else
        report_note("graded %ld frame%s of %dx%d into %s on %s in %.1f s, %.1f fps", t->frames,
                    t->frames == 1 ? "" : "s", t->width, t->height, task_output_name(t), t->device,
                    seconds, (double)t->frames / seconds);
}

/* A command with one input and one output. */
typedef struct single {
    identity input; /* a stream or a missing file is KIND_OTHER */
    double bytes;
    picture_type output_type;
} single;

static bool check_single(const options *o, single *s, lg_error *error)
{
    struct stat facts;
    *s = (single){0};
    if (strcmp(o->inputs[0], "-") != 0 && stat(o->inputs[0], &facts) == 0 && S_ISREG(facts.st_mode))
        *s = (single){identify_file(o->inputs[0]), .bytes = (double)facts.st_size};
    if (o->folder.dry_run || o->folder.shard.count)
        return fail(error, "%s is for a run into a folder; end -o with a slash",
                    o->folder.dry_run ? "--dry-run" : "--shard");
    if (s->input.kind == KIND_PHOTO)
        return photo_output_type(o, o->output, &s->output_type, error);
    if (strcmp(o->output, "-") == 0 && o->json)
        return fail(error, "--json and -o - cannot share stdout");
    if (strcmp(o->output, "-") == 0 && isatty(STDOUT_FILENO))
        return fail(error, "-o - would write video to the terminal; pipe or redirect it");
    return true;
}

static bool grade_photo(task *t, const single *s)
{
    const bool stays_jpeg =
        s->input.type == PICTURE_JPEG && (!s->output_type || s->output_type == PICTURE_JPEG);
    lg_error error;
    studio *shared = studio_open(t->options, t->look, stays_jpeg ? s->bytes : 0, &error);
    const bool ok =
        shared ? photo_grade(t, shared, s->output_type) : task_fail(t, "%s", error.message);
    studio_close(shared);
    return ok;
}

static bool grade_file(task *t, const single *s)
{
    const photo_options *photo = &t->options->photo;
    if (strcmp(t->input, "-") != 0 && access(t->input, F_OK) != 0)
        return task_fail(t, "%s: %s", t->input, strerror(errno));
    if (s->input.kind == KIND_FOREIGN && !video_writes(t->output))
        return task_fail(t, "%s is %s; convert it to a JPEG, a PNG or a TIFF first", t->input,
                         s->input.format);
    /* Whatever it is, the reader of photos has the better words for it. */
    if (s->input.kind == KIND_PHOTO || (s->input.kind == KIND_OTHER && strcmp(t->input, "-") != 0 &&
                                        picture_type_of_name(t->output)))
        return grade_photo(t, s);
    if (photo->format || photo->quality || photo->sampling || photo->lut_space)
        task_warn(t, "--format, --quality, --sampling and --lut-space do not apply to a clip");
    return video_grade(t);
}

static bool grade_single(const options *o, const lg_look *look, const single *s)
{
    task t;
    task_begin(&t, o, look, o->inputs[0], o->output);
    if (grade_file(&t, s))
        summarize(&t, s->input.kind == KIND_PHOTO);
    const bool reported = !o->json || json_print(task_record(&t));
    return task_end(&t) && reported;
}

static int run(const options *o)
{
    const bool many = is_folder_run(o);
    single s;
    lg_error error;
    if (!(many ? folder_check_usage(o, &error) : check_single(o, &s, &error)) ||
        !video_check_options(&o->video, &error))
        return usage_error("%s", error.message);
    lg_look *look = load_look(o);
    const bool ok = look && (many ? folder_grade(o, look) : grade_single(o, look, &s));
    lg_look_destroy(look);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command grade_command = {
    .id = COMMAND_GRADE,
    .name = "grading",
    .usage = "INPUT... STEP... -o OUTPUT",
    .summary = "grade clips, photos or folders",
    .examples = "  lutgrade in.mp4 --lut look.cube -o out.mp4\n"
                "  lutgrade shoot/ --lut look.cube -o graded/\n"
                "  lutgrade log.mov --lut camera.cube --lut teal-orange --strength 60% -o out.mov\n"
                "  lutgrade hdr.mov --lut to-sdr.cube --out-color bt709 --codec h264 -o sdr.mp4\n"
                "  lutgrade in.mp4 --lut look.cube --start 1:30 --duration 5 -o - | ffplay -\n",
    .least_inputs = 1,
    .most_inputs = INT_MAX,
    .needs_steps = true,
    .needs_output = true,
    .run = run,
};
