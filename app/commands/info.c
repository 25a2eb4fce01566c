#include <stdlib.h>

#include <sys/stat.h>

#include "commands/commands.h"
#include "draw/draw.h"
#include "folder/kind.h"
#include "learn/model.h"
#include "lut/describe.h"
#include "lut/load.h"
#include "photo/photo.h"
#include "video/video.h"

static int print_facts(const options *o, cJSON *facts)
{
    return (o->json ? json_print(facts) : json_print_as_text(facts)) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int list_looks(const options *o)
{
    cJSON *facts = cJSON_CreateObject();
    for (int i = 0; lg_lut_builtin_name(i); i++)
        json_add_text(facts, lg_lut_builtin_name(i), lg_lut_builtin_summary(i));
    return print_facts(o, facts);
}

/* Takes over the LUT, which is NULL if loading failed with `error`. */
static int explain_lut(const options *o, lg_lut *lut, lg_error *error)
{
    cJSON *facts = lut && (!o->output || draw_plot(lut, o->inputs[0], o, error))
                       ? describe_lut(lut, o->inputs[0], o, error)
                       : NULL;
    lg_lut_destroy(lut);
    if (facts)
        return print_facts(o, facts);
    report_error("%s", error->message);
    return EXIT_FAILURE;
}

static int explain_model(const options *o)
{
    lg_error error;
    cJSON *facts = describe_model(o->inputs[0], &error);
    if (facts)
        return print_facts(o, facts);
    report_error("%s", error.message);
    return EXIT_FAILURE;
}

static int explain_media(const options *o, cJSON *describe(task *t))
{
    task t;
    task_begin(&t, o, NULL, o->inputs[0], o->output ? o->output : o->inputs[0]);
    cJSON *facts = describe(&t);
    if (o->json)
        cJSON_AddItemReferenceToObject(facts, "warnings", t.warnings);
    const int status = facts ? print_facts(o, facts) : EXIT_FAILURE;
    return task_end(&t) ? status : EXIT_FAILURE;
}

/* What is no plain file gets the video reader's explanation, and what is unknown the LUT reader's.
 */
static enum file_kind media_kind(const char *name)
{
    struct stat facts;
    if (is_builtin_look(name) || may_be_lut(name))
        return KIND_OTHER;
    return stat(name, &facts) == 0 && S_ISREG(facts.st_mode) ? identify_file(name).kind : KIND_CLIP;
}

static int run(const options *o)
{
    lg_error error;
    if (o->lut.list != !o->input_count)
        return usage_error("info takes one file, or --list");
    if (o->lut.list)
        return list_looks(o);
    if (!video_check_options(&o->video, &error))
        return usage_error("%s", error.message);

    const char *name = o->inputs[0];
    if (names_model(name))
        return explain_model(o);
    const enum file_kind kind = media_kind(name);
    if (kind != KIND_OTHER)
        return explain_media(o, kind == KIND_CLIP ? video_describe : photo_describe);
    lg_lut *lut;
    if (load_if_lut(name, o, &lut, &error) && !lut)
        return explain_media(o, photo_describe);
    return explain_lut(o, lut, &error);
}

const command info_command = {
    .id = COMMAND_INFO,
    .name = "info",
    .usage = "info FILE",
    .summary = "explain a LUT, or how a file will be read",
    .examples = "  lutgrade info look.cube -o plot.png\n"
                "  lutgrade info --list\n"
                "  lutgrade info clip.mkv --codec hevc -o clip.mp4    # writes nothing\n",
    .most_inputs = 1,
    .run = run,
};
