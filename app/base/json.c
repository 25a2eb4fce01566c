#include "base/json.h"

#include <math.h>

#include <glib.h>

cJSON *json_text(const char *text)
{
    char *valid = g_utf8_make_valid(text, -1);
    cJSON *string = cJSON_CreateString(valid);
    g_free(valid);
    return string;
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
    cJSON *string = json_text(text);
    if (!cJSON_AddItemToObject(object, key, string))
        cJSON_Delete(string);
}

void json_add_rounded(cJSON *object, const char *key, double value, int decimals)
{
    const double scale = pow(10, decimals);
    cJSON_AddNumberToObject(object, key, round(value * scale) / scale);
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = array ? cJSON_CreateObject() : NULL;
    cJSON_AddItemToArray(array, object);
    return object;
}
