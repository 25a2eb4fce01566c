/* XML, ALE and EDL files of CDLs, and a CDL as text. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <lutgrade/cdl.h>

static void hear(void *opaque, const char *message)
{
    *(size_t *)opaque += strlen(message);
}

/* Whatever is read must make a step. */
static void use(const lg_cdl *cdl)
{
    lg_look *look;
    if (lg_look_create(&look, NULL) || lg_look_add_cdl(look, cdl, 0, 1, NULL))
        abort();
    lg_look_destroy(look);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t heard = 0;
    const lg_read_options options = {sizeof options, hear, &heard, 0};
    lg_cdl_list *list;
    lg_error error = {0};
    if (lg_cdl_list_read_memory(data, size, NULL, &options, &list, &error) != LG_OK &&
        (list || !error.message[0]))
        abort();
    for (int i = 0; i < lg_cdl_list_count(list); i++) {
        lg_cdl_entry entry = {.struct_size = sizeof entry};
        if (lg_cdl_list_get(list, i, &entry, NULL) || strchr(entry.name, '\n') ||
            strchr(entry.reel, '\n'))
            abort();
        use(&entry.cdl);
    }
    lg_cdl_list_destroy(list);

    char *text = strndup((const char *)data, size);
    lg_cdl cdl;
    if (text && lg_cdl_parse(text, &cdl, NULL) == LG_OK)
        use(&cdl);
    free(text);
    return 0;
}
