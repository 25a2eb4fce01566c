
#include "commands/commands.h"
#include "video/video.h"

static void add_gpu(cJSON *gpus, int index)
{
    cJSON *entry = json_append_object(gpus);
    char name[32];
    snprintf(name, sizeof name, "cuda:%d", index);
    json_add_text(entry, "device", name);

    lg_error error;
    lg_cuda_info info = {.struct_size = sizeof info};
    if (lg_cuda_describe(index, &info, &error) != LG_OK) {
        json_add_text(entry, "error", error.message);
        return;
    }
    json_add_text(entry, "name", info.name);
    cJSON_AddNumberToObject(entry, "sm", info.capability);
    cJSON_AddNumberToObject(entry, "memory_mib", (double)(info.memory_bytes >> 20));
    run on_it;
    run_init(&on_it, &(run_settings){.device = {DEVICE_CUDA, index}}, &console);
    const bool decodes = video_can_use_nvdec(&on_it, &error);
    run_destroy(&on_it);
    cJSON_AddBoolToObject(entry, "nvdec", decodes);
    if (!decodes)
        json_add_text(entry, "error", error.message);
}

static int execute(const options *o, run *r)
{
    cJSON *facts = cJSON_CreateObject(), *cpu = cJSON_AddObjectToObject(facts, "cpu");
    json_add_text(cpu, "level", lg_cpu_level_name(lg_cpu_best_level()));
    cJSON_AddNumberToObject(cpu, "threads", r->settings.threads);

    int count;
    lg_error error;
    cJSON *gpus = cJSON_AddArrayToObject(facts, "cuda");
    if (lg_cuda_count(&count, &error) != LG_OK)
        json_add_text(facts, "cuda_unavailable", error.message);
    for (int i = 0; i < count; i++)
        add_gpu(gpus, i);
    return o->json ? print_json(facts) : print_as_text(facts);
}

const command devices_command = {
    .id = COMMAND_DEVICES,
    .name = "devices",
    .usage = "devices",
    .summary = "show the CPU and CUDA devices, or why not",
    .examples = "  lutgrade devices\n",
    .execute = execute,
};
