/* Output that can be shared: without hosts, users, addresses, absolute paths and secrets.
 *
 * Version numbers, commit ids, digests and times stay. Safe on any thread. */
#pragma once

#include <cJSON.h>
#include <stdbool.h>

/* Until this is called nothing is changed. It learns this machine's name, the user's, their
 * folders, and the secrets among the environment's variables. */
void redact_enable(void);
bool redact_is_enabled(void);

/* What no pattern could find. Each takes NULL, and may come before redact_enable. */
void redact_add_host(const char *host);
void redact_add_user(const char *user);
void redact_add_destination(const char *destination); /* as ssh takes it */
void redact_add_path(const char *path);               /* absolute; it may have spaces */
void redact_add_project(const char *root);            /* paths below it become relative */

/* A copy, in which each such thing is <host>, <user>, <path> or <secret>. */
char *redact_text(const char *text);
/* The same for every string value, in place. */
void redact_json(cJSON *json);
