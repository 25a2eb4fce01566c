#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <glib.h>

#include "batch/frames.h"
#include "batch/recipe.h"
#include "commands/commands.h"
#include "commands/frame_route.h"
#include "commands/report.h"
#include "commands/run_summary.h"
#include "lut/load_look.h"
#include "media/clip_still.h"
#include "media/identify.h"
#include "media/motion_clip.h"
#include "media/sequence.h"

#define SECONDS_IN_A_PART 60 /* for --shard without --segment */

/* What is known of a command's one input and one output before any work. */
typedef struct single_file {
    file_identity input; /* a stream or a missing file is KIND_OTHER */
    double bytes;
    const photo_format *output_format;
    frame_route route;
} single_file;

static bool check_single(const options *o, single_file *s, lg_error *error)
{
    const char *input = o->inputs.paths[0], *output = o->output.name;
    struct stat status;
    if (!is_stream(input) && stat(input, &status) == 0 && S_ISREG(status.st_mode))
        *s = (single_file){identify_file(input), (double)status.st_size, .route = s->route};
    if (o->batch.dry_run)
        return fail(error, "--dry-run is for a run into a folder; end -o with a slash");
    if (o->batch.shard.count && !video_writes(output))
        return fail(error, "--shard is for a run into a folder, or into one clip's file");
    if ((o->batch.shard.count || o->video.segment > 0) && (is_stream(input) || is_stream(output)))
        return fail(error, "%s needs files, since a stream cannot be taken in parts",
                    o->batch.shard.count ? "--shard" : "--segment");
    if (format_stores(s->input.format, STORES_FRAMES) && video_writes(output))
        s->input.kind = KIND_CLIP;
    if (s->input.kind == KIND_PHOTO)
        return photo_output_format(&o->photo, output, &s->output_format, error);
    if (o->media.formats.clips && !video_name_is_of(output, o->media.formats.clips))
        return fail(error, "--format %s contradicts the name %s", o->media.formats.clips, output);
    if (is_stream(output) && o->json)
        return fail(error, "--json and -o - cannot share stdout");
    if (is_stream(output) && isatty(STDOUT_FILENO))
        return fail(error, "-o - would write video to the terminal; pipe or redirect it");
    return true;
}

static void grade_photo(job *j, const options *o, const single_file *s)
{
    gpu_workload workload = {0};
    gpu_workload_add(&workload, s->input.format, s->output_format, s->bytes);
    lg_error error;
    photo_grader *grader =
        photo_grader_open(j->run, &o->photo, workload, grade_motion_clip, &error);
    if (!grader)
        job_set_error(j, "%s", error.message);
    else if (photo_grade(grader, j, s->output_format))
        report_note(&console, "graded a photo of %dx%d into %s on %s in %.2f s", j->width,
                    j->height, j->output.name, j->device, seconds_now() - j->started);
    photo_grader_close(grader);
}

/* Parts are known by the recipe that a folder run would have. */
static bool find_recipe(job *j, const options *o)
{
    const batch b = {&o->batch, &o->photo, &o->video, j->look, .range = o->range};
    recipes found;
    lg_error error;
    if (!recipes_compute(&found, &b, &error))
        return job_fail(j, "%s", error.message);
    j->recipe = found.clip;
    return true;
}

static void grade_clip(job *j, const options *o)
{
    video_settings settings = o->video;
    if (o->batch.shard.count && !settings.segment)
        settings.segment = SECONDS_IN_A_PART;
    j->range = o->range;
    j->shard = o->batch.shard;
    if ((settings.segment > 0 && !find_recipe(j, o)) || !video_grade(j, &settings) ||
        (is_stream(j->output.name) && !job_check_input(j)))
        return;
    const double seconds = seconds_now() - j->started;
    if (j->leaves_join)
        report_note(
            &console,
            "graded %ld frame%s for %s on %s in %.1f s; the shard that finishes last joins them",
            j->frames, plural(j->frames), j->output.name, j->device, seconds);
    else if (settings.segment > 0) /* other runs may have done most of it, so no speed is given */
        report_note(&console, "graded %ld frame%s of %dx%d into %s; this run took %.1f s on %s",
                    j->frames, plural(j->frames), j->width, j->height, j->output.name, seconds,
                    j->device);
    else
        report_note(&console, "graded %ld frame%s of %dx%d into %s on %s in %.1f s, %.1f fps",
                    j->frames, plural(j->frames), j->width, j->height, job_output_name(j),
                    j->device, seconds, (double)j->frames / seconds);
}

static void grade_still(job *j, const options *o, const photo_format *format)
{
    if (grade_clip_still(j, o->at, &o->video, &o->photo, format))
        report_note(&console, "graded a still of %dx%d into %s on %s in %.2f s", j->width,
                    j->height, j->output.name, j->device, seconds_now() - j->started);
}

static void grade_by_kind(job *j, const options *o, const single_file *s, bool is_photo)
{
    lg_error pointless;
    if (options_find_pointless(o, !is_photo, is_photo, &pointless))
        job_warn(j, "%s", pointless.message);
    if (is_photo)
        grade_photo(j, o, s);
    else
        grade_clip(j, o);
}

static void grade_file(job *j, const options *o, const single_file *s)
{
    /* Unknown input with a photo output goes to the photo decoder, whose error is clearer. */
    const bool is_photo =
        s->input.kind == KIND_PHOTO || (s->input.kind == KIND_OTHER && !is_stream(j->input) &&
                                        photo_format_of_name(j->output.name));
    lg_error missing;
    if (!is_stream(j->input) && !j->feed && access(j->input, F_OK) != 0)
        job_set_error(j, "%s: %s", j->input, strerror(errno));
    else if (s->route.writes_still)
        grade_still(j, o, s->route.format);
    else if (!video_writes(j->output.name) && !format_is_built(s->input.format, &missing))
        job_set_error(j, "%s: %s", j->input, missing.message);
    else if (s->input.kind == KIND_UNSUPPORTED && !video_writes(j->output.name))
        job_set_error(j, "%s is %s; convert it to %s first", j->input, s->input.description,
                      list_photo_formats(LIST_NOUNS, 0).text);
    else
        grade_by_kind(j, o, s, is_photo);
}

static bool open_sequence(job *j, const frame_route *route, sequence_feed *feed)
{
    char *folder = g_path_get_dirname(j->output.name);
    const bool ok = sequence_feed_open(feed, j) &&
                    (!route->is_into_folder || g_mkdir_with_parents(folder, 0777) == 0 ||
                     job_fail(j, "%s: cannot make this folder: %s", folder, strerror(errno)));
    g_free(folder);
    return ok;
}

static int grade_single(const options *o, run *r, const loaded_look *l, const single_file *s,
                        csv_report *csv)
{
    job j;
    job_init(&j, r, l, o->inputs.paths[0], &o->output);
    sequence_feed feed = {0};
    const bool is_open = !s->route.reads_sequence || open_sequence(&j, &s->route, &feed);
    const space_rules *list = &o->look.in_spaces;
    for (const space_rule *rule = list->rules; rule < list->rules + list->count; rule++)
        if (!space_rule_matches(rule, j.input, j.name))
            job_warn(&j, "--in-space %s does not match it", rule->glob);
    if (is_open)
        grade_file(&j, o, s);
    const file_result result = {j.input,
                                j.failed        ? OUTCOME_FAILED
                                : j.leaves_join ? OUTCOME_PARTIAL
                                                : OUTCOME_GRADED,
                                j.error.message, .job = &j, .is_clip = j.source.rate > 0};
    csv_report_add(csv, &result);
    const int printed = o->json ? print_json(result_record(&result)) : EXIT_SUCCESS;
    const int status = j.failed ? failure(&j.error) : printed;
    job_destroy(&j);
    sequence_feed_close(&feed);
    return status;
}

typedef struct batch_results {
    run_summary *summary;
    csv_report *csv;
} batch_results;

static void take_result(void *opaque, const file_result *result)
{
    const batch_results *to = opaque;
    run_summary_add(to->summary, result);
    csv_report_add(to->csv, result);
}

static bool run_batch(const batch *b, const options *o, const frame_route *route, run *r,
                      lg_error *error)
{
    const int first = options_include(o, "--first") ? o->first_number : 1;
    return !route->writes_sequence ? batch_grade(b, r, error)
           : route->reads_sequence ? grade_sequence_to_frames(b, route->format, r, error)
                                   : grade_clip_to_frames(b, route->format, first, r, error);
}

static int grade_batch(const options *o, run *r, const loaded_look *l, const frame_route *route,
                       csv_report *csv)
{
    run_summary summary;
    run_summary_init(&summary, o->json);
    summary.photo_noun = route->writes_sequence ? "frame" : "photo";
    const batch b = {.settings = &o->batch,
                     .photo = &o->photo,
                     .video = &o->video,
                     .look = l,
                     .inputs = o->inputs,
                     .range = o->range,
                     .folder = o->output,
                     .on_result = take_result,
                     .opaque = &(batch_results){&summary, csv}};
    lg_error error;
    const bool ran = run_batch(&b, o, route, r, &error);
    /* Another shard may have the inputs that an option is for. */
    if (ran && !o->batch.shard.count && !route->writes_sequence &&
        options_find_pointless(o, summary.has_clips, summary.has_photos, &error))
        report_warning(&console, "%s", error.message);
    if (ran)
        run_summary_print(&summary, &b);
    run_summary_destroy(&summary);
    return !ran ? failure(&error) : summary.counts[OUTCOME_FAILED] ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int execute(const options *typed, run *r)
{
    single_file s = {0};
    lg_error error;
    if (!choose_frame_route(typed, &s.route, &error))
        return usage_error("%s", error.message);
    options routed = *typed, *o = &routed;
    if (s.route.is_into_folder)
        routed.output.name = s.route.output.text;
    const bool many = s.route.writes_sequence || is_batch(o->inputs, o->output.name);
    if (!(s.route.writes_sequence || (many ? batch_check_usage(o->inputs, o->output.name, &error)
                                           : check_single(o, &s, &error))) ||
        !video_check_settings(&o->video, &error) || !csv_report_check_usage(o, &error))
        return usage_error("%s", error.message);
    loaded_look l;
    csv_report csv = {0};
    int status = !load_look(&l, &o->look, &console, &error) || !csv_report_init(&csv, o, &error)
                     ? failure(&error)
                 : many ? grade_batch(o, r, &l, &s.route, &csv)
                        : grade_single(o, r, &l, &s, &csv);
    if (!csv_report_save(&csv, &error))
        status = failure(&error);
    csv_report_destroy(&csv);
    look_free(&l);
    return status;
}

const command grade_command = {
    .id = COMMAND_GRADE,
    .name = "grading",
    .usage = "INPUT... STEP... -o OUTPUT",
    .summary = "grade clips, photos or folders",
    .examples = "  lutgrade in.mp4 --lut look.cube -o out.mp4\n"
                "  lutgrade shoot/ --lut look.cube -o graded/\n"
                "  lutgrade log.mov --lut camera.cube --lut teal-orange --strength 60% -o out.mov\n"
                "  lutgrade card/ --lut show.cube --for proxy --burn timecode,name -o dailies/\n"
                "  lutgrade plate.%04d.exr --lut show.clf --codec prores-hq -o review.mov\n"
                "  lutgrade in.mp4 --lut look.cube --start 1:30 --duration 5 -o - | ffplay -\n",
    .least_inputs = 1,
    .most_inputs = INT_MAX,
    .needs_steps = true,
    .needs_output = true,
    .execute = execute,
};
