#include "cli/json.h"

#include <stdlib.h>
#include <string.h>

#include "cli/report.h"

/* The length of the well-formed UTF-8 sequence at `s`, or 0. */
static int sequence_length(const unsigned char *s)
{
    if (s[0] < 0x80)
        return 1;
    const int length = s[0] < 0xc2 ? 0 : s[0] < 0xe0 ? 2 : s[0] < 0xf0 ? 3 : s[0] < 0xf5 ? 4 : 0;
    /* The second byte's range rules out overlong forms, surrogates and code points past the last.
     */
    const int low = s[0] == 0xe0 ? 0xa0 : s[0] == 0xf0 ? 0x90 : 0x80;
    const int high = s[0] == 0xed ? 0x9f : s[0] == 0xf4 ? 0x8f : 0xbf;
    for (int i = 1; i < length; i++)
        if (s[i] < (i == 1 ? low : 0x80) || s[i] > (i == 1 ? high : 0xbf))
            return 0;
    return length;
}

cJSON *json_text(const char *text)
{
    char *clean = malloc(3 * strlen(text) + 1), *to = clean;
    if (!clean)
        return NULL;
    while (*text) {
        const int length = sequence_length((const unsigned char *)text);
        to = length ? mempcpy(to, text, length) : stpcpy(to, "\xef\xbf\xbd");
        text += length ? length : 1;
    }
    *to = '\0';
    cJSON *string = cJSON_CreateString(clean);
    free(clean);
    return string;
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
    cJSON *string = json_text(text);
    if (!cJSON_AddItemToObject(object, key, string))
        cJSON_Delete(string);
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = array ? cJSON_CreateObject() : NULL;
    cJSON_AddItemToArray(array, object);
    return object;
}

bool json_print(cJSON *object)
{
    char *line = cJSON_PrintUnformatted(object);
    const bool printed = line != NULL;
    if (printed)
        puts(line);
    else
        report_error("out of memory");
    cJSON_free(line);
    cJSON_Delete(object);
    fflush(stdout);
    return printed;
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

bool json_print_as_text(cJSON *object)
{
    enum {
        MARGIN = 18
    };
    if (!object)
        return json_print(object);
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
    return true;
}
