/* Models by whatever a user calls them, and their files. */
#ifndef APP_LUT_MODEL_H
#define APP_LUT_MODEL_H

#include "base/json.h"
#include "base/temp_output.h"
#include "look/look.h"

/* A file of that name comes before a built-in model. `digest` is as in a lut_loader. */
bool load_model(const char *name, look_digest *digest, lg_model **model, lg_error *error);

bool is_builtin_model(const char *name);

/* Whether it is a built-in model, or is named like a model's file. */
bool names_model(const char *name);

bool save_model(const lg_model *model, const destination *to, lg_error *error);

/* What `info` prints. NULL if the model cannot be loaded. */
cJSON *describe_model(const char *name, lg_error *error);

#endif
