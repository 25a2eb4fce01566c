#include <stdlib.h>

#include "commands/commands.h"
#include "video/video.h"

static int run(const options *o)
{
    lg_error error;
    if (!video_check_options(&o->video, &error))
        return usage_error("%s", error.message);
    task t;
    task_begin(&t, o, NULL, o->inputs[0], o->output ? o->output : o->inputs[0]);
    cJSON *facts = video_describe(&t);
    if (o->json)
        cJSON_AddItemReferenceToObject(facts, "warnings", t.warnings);
    const bool printed = facts && (o->json ? json_print(facts) : json_print_as_text(facts));
    return task_end(&t) && printed ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command info_command = {
    .id = COMMAND_INFO,
    .name = "info",
    .usage = "info FILE",
    .summary = "show how a clip will be read, and what is kept",
    .examples = "  lutgrade info clip.mp4\n"
                "  lutgrade info clip.mkv --codec hevc -o clip.mp4    # writes nothing\n",
    .least_inputs = 1,
    .most_inputs = 1,
    .run = run,
};
