/* Errors. The code of a GError in the OPTIM_ERROR domain is the program's exit status.
 *
 * A message says what failed, on what, and what to do next. Library code never prints or exits. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum status {
    STATUS_OK = 0,
    STATUS_REJECTED = 1,    /* a check said no */
    STATUS_BAD_INPUT = 2,   /* bad usage or a bad input file */
    STATUS_ENVIRONMENT = 3, /* no compiler, disk full, locked by another run */
    STATUS_UNSUPPORTED = 4, /* the simulator lacks something that the operator uses */
    STATUS_INTERRUPTED = 130,
};

#define OPTIM_ERROR optim_error_quark()
GQuark optim_error_quark(void);

/* A place in a user's file. `file` is interned, and relative to the project root if it is inside
 * the project. NULL and 0 mean unknown. */
struct location {
    const char *file;
    int line;
};

static inline bool is_same_place(struct location a, struct location b)
{
    return a.line == b.line && (a.file == b.file || g_strcmp0(a.file, b.file) == 0);
}

/* Sets `*err`. The location stays out of the message: whoever prints the error adds it. */
void error_set(GError **err, enum status status, struct location at, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* These set `*err` and yield false, for `return fail(...)`. */
#define fail(err, status, ...) (error_set(err, status, (struct location){0}, __VA_ARGS__), false)
#define fail_at(err, status, file, line, ...)                                                      \
    (error_set(err, status, (struct location){file, line}, __VA_ARGS__), false)

/* An error of another domain counts as STATUS_ENVIRONMENT, without a location. */
enum status error_status(const GError *error);
struct location error_location(const GError *error);
