/* The JSON that commands print. Users' scripts depend on these keys: add to them, never change
 * them. */
#pragma once

#include "orchestrator/record/run.h"

enum { JSON_FORMAT_VERSION = 1 };

/* A new object with its format_version. */
cJSON *json_new(void);
/* Valid UTF-8, with a line end. */
char *json_format(const cJSON *json);

/* NULL, and NaN, become null. */
void json_add_string(cJSON *object, const char *key, const char *string);
void json_add_strings(cJSON *object, const char *key, const GArray *strings);
/* A new object at the end of an array. */
cJSON *json_append(cJSON *array);

void json_add_backend(cJSON *object, const struct backend_facts *backend);
/* `shapes` are those of a Model that the cases are smaller than, or NULL. */
void json_add_shrunk(cJSON *object, const char *shapes);
void json_add_error(cJSON *object, const GError *error);
void json_add_run(cJSON *object, const struct run *run, enum language language);
void json_add_round(cJSON *object, const struct round *round, enum language language);
void json_add_review(cJSON *object, const struct review *review, enum language language);
void json_add_faults(cJSON *object, const GArray *faults);
