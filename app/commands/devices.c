#include <stdlib.h>

#include "commands/commands.h"
#include "video/video.h"

static void add_card(cJSON *cards, int index)
{
    cJSON *card = json_append_object(cards);
    char name[32];
    snprintf(name, sizeof name, "cuda:%d", index);
    json_add_text(card, "device", name);

    lg_error error;
    lg_cuda_info info = {.struct_size = sizeof info};
    if (lg_cuda_describe(index, &info, &error) != LG_OK) {
        json_add_text(card, "error", error.message);
        return;
    }
    json_add_text(card, "name", info.name);
    cJSON_AddNumberToObject(card, "sm", info.capability);
    cJSON_AddNumberToObject(card, "memory_mib", (double)(info.memory_bytes >> 20));
    const bool decodes = video_can_use_nvdec(index, &error);
    cJSON_AddBoolToObject(card, "nvdec", decodes);
    if (!decodes)
        json_add_text(card, "error", error.message);
}

static int run(const options *o)
{
    cJSON *facts = cJSON_CreateObject(), *cpu = cJSON_AddObjectToObject(facts, "cpu");
    json_add_text(cpu, "level", lg_cpu_level_name(lg_cpu_best_level()));
    cJSON_AddNumberToObject(cpu, "threads", o->threads);

    int count;
    lg_error error;
    cJSON *cards = cJSON_AddArrayToObject(facts, "cuda");
    if (lg_cuda_count(&count, &error) != LG_OK)
        json_add_text(facts, "cuda_unavailable", error.message);
    for (int i = 0; i < count; i++)
        add_card(cards, i);
    return (o->json ? json_print(facts) : json_print_as_text(facts)) ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command devices_command = {
    .id = COMMAND_DEVICES,
    .name = "devices",
    .usage = "devices",
    .summary = "show the CPU and CUDA devices, or why not",
    .examples = "  lutgrade devices\n",
    .run = run,
};
