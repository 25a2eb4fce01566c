#include "commands/info_table.h"

#include <string.h>

#include "base/file_list.h"
#include "commands/commands.h"
#include "media/identify.h"

enum {
    WIDEST_NAME = 60
};

static bool is_media(const char *path)
{
    const file_identity file = identify_file(path);
    return file.kind == KIND_PHOTO || file.kind == KIND_CLIP || file.problem;
}

static int compare_paths(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static int print_record(const job *j)
{
    cJSON *record = cJSON_CreateObject();
    json_add_text(record, "file", j->input);
    json_add_text(record, "codec", j->source.codec);
    cJSON_AddNumberToObject(record, "width", j->width);
    cJSON_AddNumberToObject(record, "height", j->height);
    if (j->source.rate > 0)
        json_add_rounded(record, "fps", j->source.rate, 3);
    job_describe_space(j, record);
    return print_json(record);
}

static void print_cell(const char *text, int width)
{
    print_text(stdout, *text ? text : "-");
    const int padding = width - (*text ? (int)strlen(text) : 1);
    printf("%*s  ", padding > 0 ? padding : 0, "");
}

static int print_line(const job *j, int name_width)
{
    char size[32], rate[32] = "";
    snprintf(size, sizeof size, "%dx%d", j->width, j->height);
    if (j->source.rate > 0)
        snprintf(rate, sizeof rate, "%.5g fps", j->source.rate);
    print_cell(j->input, name_width);
    print_cell(j->source.camera, 20);
    print_cell(j->source.codec, 7);
    print_cell(size, 9);
    print_cell(rate, 10);
    print_text(stdout, j->source.space.text);
    printf(" (%s)\n", j->source.space_stated_by ? j->source.space_stated_by : "assumed");
    return EXIT_SUCCESS;
}

static int describe_file(const options *o, run *r, const loaded_look *look, const char *path,
                         size_t prefix, int name_width)
{
    job j;
    job_init(&j, r, look, path, &(destination){0});
    j.name = path + prefix;
    j.is_probe = true;
    const bool is_photo = is_regular_file(path) && identify_file(path).kind == KIND_PHOTO;
    const bool ok = is_photo ? photo_probe(&j, &o->photo, NULL) : video_probe(&j, &o->video);
    const int status = !ok       ? failure(&j.error)
                       : o->json ? print_record(&j)
                                 : print_line(&j, name_width);
    job_destroy(&j);
    return status;
}

static int widest(path_list list)
{
    size_t width = 0;
    for (int i = 0; i < list.count; i++)
        width = strlen(list.paths[i]) > width ? strlen(list.paths[i]) : width;
    return width < WIDEST_NAME ? (int)width : WIDEST_NAME;
}

static int describe_folder(const options *o, run *r, const loaded_look *look, const char *folder)
{
    file_list files;
    lg_error error;
    if (!list_files(&files, folder, is_media, compare_paths, &console, &error) ||
        (!files.count && !fail(&error, "found no photos or clips in %s", folder)))
        return failure(&error);
    const int width = widest(file_list_paths(&files));
    int status = files.unreadable ? EXIT_FAILURE : EXIT_SUCCESS;
    for (int i = 0; i < files.count; i++)
        status |= describe_file(o, r, look, files.paths[i], files.prefix, width);
    file_list_free(&files);
    return status;
}

int print_info_table(const options *o, run *r, const loaded_look *look)
{
    const int width = widest(o->inputs);
    int status = EXIT_SUCCESS;
    for (int i = 0; i < o->inputs.count; i++) {
        const char *path = o->inputs.paths[i];
        status |= is_folder(path) ? describe_folder(o, r, look, path)
                                  : describe_file(o, r, look, path, folder_length(path), width);
    }
    return status;
}
