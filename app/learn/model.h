/* Models by whatever a user calls them, and on their way to disk. */
#ifndef APP_LEARN_MODEL_H
#define APP_LEARN_MODEL_H

#include <lutgrade/learn.h>

#include "cli/json.h"
#include "cli/options.h"

/* A file of that name comes before a built-in model. */
bool load_model(const char *name, lg_model **model, lg_error *error);

/* Whether it is a built-in model, or is named like a model's file. */
bool names_model(const char *name);

/* To o->output. The file is complete or absent. */
bool save_model(const lg_model *model, const options *o, lg_error *error);

/* What `info` prints. NULL if the model cannot be loaded. */
cJSON *describe_model(const char *name, lg_error *error);

#endif
