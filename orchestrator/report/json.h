/* The JSON that commands print. Users' scripts depend on these keys: add to them, never change
 * them. */
#pragma once

#include "orchestrator/record/times.h"

enum { JSON_FORMAT_VERSION = 1 };

/* A new object with its format_version. */
cJSON *json_new(void);
/* Valid UTF-8, with a line end. */
char *json_format(const cJSON *json);

/* NULL, and NaN, become null. */
void json_add_string(cJSON *object, const char *key, const char *string);
void json_add_strings(cJSON *object, const char *key, const GArray *strings);
/* 0, for none or unknown, becomes null. */
void json_add_count(cJSON *object, const char *key, int64_t count);
/* `file` and `line`. */
void json_add_location(cJSON *object, struct location at);
/* A new object at the end of an array. */
cJSON *json_append(cJSON *array);

void json_add_backend(cJSON *object, const struct backend_facts *backend);
/* How, and where, a back end that measures takes its times. */
void json_add_method(cJSON *object, const struct backend_facts *backend,
                     const struct timing_settings *timing);
/* A new object at the end of an array, with the key `case`. */
cJSON *json_append_case(cJSON *array, const struct time_row *row, guint position);
/* Its status, latency and spread. */
void json_add_case_time(cJSON *object, const struct case_time *time);
void json_add_own_tests(cJSON *object, const struct own_tests *tests);
/* `shapes` are those of a Model that the cases are smaller than, or NULL. */
void json_add_shrunk(cJSON *object, const char *shapes);
void json_add_error(cJSON *object, const GError *error);
void json_add_run(cJSON *object, const struct run *run, enum language language);
void json_add_round(cJSON *object, const struct round *round, enum language language);
void json_add_faults(cJSON *object, const GArray *faults);
