/* Reads what a project's build printed, to say why it failed and whose fault that is. */
#pragma once

#include "base/array.h"
#include "base/error.h"

struct build_log {
    const char *text;
    const char *tree;    /* the far folder in which it ran */
    const GArray *files; /* strings: the project's, from its root */
};

/* Whether a compiler reported an error that a line of the project led to. */
bool build_log_blames_source(const struct build_log *log);

/* Fails. A full disk or a missing tool is STATUS_ENVIRONMENT, with what to do. All else is
 * STATUS_BAD_INPUT: the first error, at the project's file and line; or, for want of one, `ending`
 * ("`make` exited with 2") and the last lines. */
bool build_log_fail(const struct build_log *log, const char *ending, GError **err);
