#include "commands/commands.h"
#include "commands/info_table.h"
#include "draw/draw.h"
#include "lut/content.h"
#include "lut/describe.h"
#include "lut/load.h"
#include "lut/load_look.h"
#include "lut/model.h"
#include "media/identify.h"
#include "media/sequence.h"
#include "photo/photo.h"
#include "video/video.h"

static int print_facts(const options *o, cJSON *facts)
{
    return o->json ? print_json(facts) : print_as_text(facts);
}

static int list_looks(const options *o)
{
    cJSON *facts = cJSON_CreateObject();
    for (int i = 0; lg_lut_builtin_name(i); i++)
        json_add_text(facts, lg_lut_builtin_name(i), lg_lut_builtin_summary(i));
    return print_facts(o, facts);
}

static int explain_lut(const options *o, const run *r, const lg_look *step,
                       const lg_look_notes *notes)
{
    const char *name = o->inputs.paths[0];
    const lg_plan_options how = plan_options(r, &o->look, LG_DEVICE_CPU);
    lg_error error;
    cJSON *facts = !o->output.name || draw_plot(step, name, &how, &o->output, &error)
                       ? describe_lut(step, notes, name, &how, &error)
                       : NULL;
    return facts ? print_facts(o, facts) : failure(&error);
}

static int explain_corrections(const options *o)
{
    lg_cdl_list *list;
    lg_error error;
    if (!load_cdl_list(o->inputs.paths[0], &console, &list, &error))
        return failure(&error);
    cJSON *facts = describe_cdl_list(list, o->inputs.paths[0]);
    lg_cdl_list_destroy(list);
    return print_facts(o, facts);
}

static int explain_model(const options *o)
{
    lg_error error;
    cJSON *facts = describe_model(o->inputs.paths[0], &error);
    return facts ? print_facts(o, facts) : failure(&error);
}

static int explain_media(const options *o, run *r, enum file_kind kind)
{
    loaded_look l = {0};
    job j;
    job_init(&j, r, &l, o->inputs.paths[0], &o->output);
    j.range = o->range;
    sequence_feed feed = {0};
    const bool is_open = !names_sequence(j.input) || sequence_feed_open(&feed, &j);
    cJSON *facts = !is_open || !load_look(&l, &o->look, &console, &j.error) ? NULL
                   : kind == KIND_CLIP ? video_describe(&j, &o->video)
                                       : photo_describe(&j, &o->photo);
    job_describe_space(&j, facts);
    if (o->json)
        cJSON_AddItemReferenceToObject(facts, "warnings", j.warnings);
    const int status = facts ? print_facts(o, facts) : failure(&j.error);
    job_destroy(&j);
    sequence_feed_close(&feed);
    look_free(&l);
    return status;
}

static int list_media(const options *o, run *r)
{
    if (o->output.name)
        return usage_error("info takes -o only with one file");
    loaded_look l;
    lg_error error;
    const int status =
        load_look(&l, &o->look, &console, &error) ? print_info_table(o, r, &l) : failure(&error);
    look_free(&l);
    return status;
}

/* KIND_OTHER goes to the LUT reader. A pipe or a missing file goes to the video reader, which can
 * read the one and explain the other. */
static enum file_kind media_kind(const char *name)
{
    if (names_sequence(name))
        return KIND_CLIP;
    if (is_builtin_look(name) || may_be_lut(name))
        return KIND_OTHER;
    return is_regular_file(name) ? identify_file(name).kind : KIND_CLIP;
}

static int execute(const options *o, run *r)
{
    lg_error error;
    if (o->list != !o->inputs.count)
        return usage_error("info takes files or folders, or --list");
    if (o->list)
        return list_looks(o);
    if (!video_check_settings(&o->video, &error))
        return usage_error("%s", error.message);

    const char *name = o->inputs.paths[0];
    if (o->inputs.count > 1 || (is_folder(name) && !is_builtin_look(name)))
        return list_media(o, r);
    if (names_model(name))
        return explain_model(o);
    if (names_cdl_file(name) && !o->output.name)
        return explain_corrections(o);
    const enum file_kind kind = media_kind(name);
    if (kind != KIND_OTHER)
        return explain_media(o, r, kind);
    lg_look *step;
    lg_look_notes notes;
    const lut_loader loader = {&console, o->look.lut_bits, .skips_photos = true};
    const int status = !load_lut(name, &loader, &step, &notes, &error) ? failure(&error)
                       : step ? explain_lut(o, r, step, &notes)
                              : explain_media(o, r, KIND_PHOTO);
    lg_look_destroy(step);
    return status;
}

const command info_command = {
    .id = COMMAND_INFO,
    .name = "info",
    .usage = "info FILE...",
    .summary = "explain a LUT, or how files will be read",
    .examples = "  lutgrade info look.cube -o plot.png\n"
                "  lutgrade info card/\n"
                "  lutgrade info --list\n"
                "  lutgrade info clip.mkv --codec hevc -o clip.mp4    # writes nothing\n",
    .most_inputs = INT_MAX,
    .execute = execute,
};
