/* Helpers for building JSON results. Like cJSON's own calls, they accept a NULL object. */
#ifndef APP_BASE_JSON_H
#define APP_BASE_JSON_H

#include <cJSON.h>

/* Bytes that are not UTF-8, as file names can have, become U+FFFD. */
cJSON *json_text(const char *text);
void json_add_text(cJSON *object, const char *key, const char *text);

void json_add_rounded(cJSON *object, const char *key, double value, int decimals);

/* Appends a new object to an array, and returns it. */
cJSON *json_append_object(cJSON *array);

#endif
