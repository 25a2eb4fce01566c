/* Results on stdout, as JSON or as text. Every cJSON call tolerates a NULL object. */
#ifndef APP_CLI_JSON_H
#define APP_CLI_JSON_H

#include <stdbool.h>

#include <cJSON.h>

/* A string in which any byte that is not UTF-8 has become U+FFFD, as file names can need. */
cJSON *json_text(const char *text);
void json_add_text(cJSON *object, const char *key, const char *text);

/* Appends a new object to an array, and returns it. */
cJSON *json_append_object(cJSON *array);

/* Prints `object` on one line, and frees it. False, after an error message, if that fails. */
bool json_print(cJSON *object);

/* The same for people: a line for each member, with its key in the margin. */
bool json_print_as_text(cJSON *object);

#endif
