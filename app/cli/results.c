#include "cli/results.h"

#include <stdlib.h>

#include "cli/console.h"

int print_json(cJSON *object)
{
    char *line = cJSON_PrintUnformatted(object);
    cJSON_Delete(object);
    if (!line)
        return failure(&(lg_error){.message = "out of memory"});
    /* cJSON escapes only the controls below a space. These are U+0080 to U+009F in UTF-8. */
    for (const unsigned char *c = (const unsigned char *)line; *c; c++) {
        if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] <= 0x9f)
            printf("\\u%04x", *++c);
        else
            putchar(*c);
    }
    putchar('\n');
    fflush(stdout);
    cJSON_free(line);
    return EXIT_SUCCESS;
}

static void print_key(const char *key, int width)
{
    for (; *key; key++, width--)
        putchar(*key == '_' ? ' ' : *key);
    printf("%*s", width > 0 ? width : 1, "");
}

static void print_scalar(const cJSON *value)
{
    if (cJSON_IsString(value))
        print_text(stdout, value->valuestring);
    else if (cJSON_IsNumber(value))
        printf("%.10g", value->valuedouble);
    else
        fputs(cJSON_IsTrue(value) ? "yes" : cJSON_IsFalse(value) ? "no" : "-", stdout);
}

/* A scalar, or the members of an object or array, on the current line. */
static void print_inline(const cJSON *value) /* NOLINT(misc-no-recursion): as deep as we nest */
{
    if (!cJSON_IsObject(value) && !cJSON_IsArray(value))
        print_scalar(value);
    for (const cJSON *member = value->child; member; member = member->next) {
        if (member->string)
            print_key(member->string, 0);
        print_inline(member);
        if (member->next)
            fputs(member->string ? ", " : " ", stdout);
    }
}

int print_as_text(cJSON *object)
{
    enum {
        MARGIN = 18
    };
    if (!object)
        return print_json(object);
    for (const cJSON *member = object->child; member; member = member->next) {
        const bool list = cJSON_IsArray(member) && !cJSON_IsNumber(member->child);
        for (const cJSON *item = list ? member->child : member; item;
             item = list ? item->next : NULL) {
            print_key(!list || item == member->child ? member->string : "", MARGIN);
            print_inline(item);
            putchar('\n');
        }
    }
    cJSON_Delete(object);
    return EXIT_SUCCESS;
}
