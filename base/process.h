/* Child processes: an argument vector and never a shell, in a process group of their own, which
 * ends with them and with us. Safe on any thread. */
#pragma once

#include "base/error.h"

#define PROCESS_OUTPUT_LIMIT ((size_t)16 << 20)

struct process {
    const char *const *argv;        /* argv[0] is looked up on PATH */
    const char *folder;             /* NULL for ours */
    const char *const *environment; /* "NAME=VALUE" to set or "NAME" to unset; may be NULL */
    double timeout_s;               /* 0 for none */
};

struct process_result {
    int exit_code; /* -1 if a signal ended it */
    int signal;
    bool timed_out;
    GString *out; /* each cut at PROCESS_OUTPUT_LIMIT */
    GString *errors;
};

/* Fails only if the child cannot start or the user interrupts. Clear the result either way. */
bool process_run(const struct process *process, struct process_result *result, GError **err);
void process_result_clear(struct process_result *result);
typedef struct process_result ProcessResult; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProcessResult, process_result_clear)

/* A child that stays, and answers each line on its input with a line on its output. It ends with
 * the thread that started it. */
struct worker {
    GPid child;  /* 0 unless it is running */
    int channel; /* its standard input and output */
    int errors;
};

/* The process's time-out is not used. */
bool worker_start(struct worker *worker, const struct process *process, GError **err);
enum child_kind {
    CHILD_PLAIN,
    CHILD_TIDY, /* if we die it gets SIGTERM and not SIGKILL, so that it can clean up */
    /* Tidy, and in our process group, where it may read the terminal. Ctrl-C is for us alone. */
    CHILD_PROMPTING,
};
bool worker_start_as(struct worker *worker, const struct process *process, enum child_kind kind,
                     GError **err);
/* Sends an empty line; otherwise as process_run. If no answer comes in time the worker is stopped,
 * and the result says how it ended. */
bool worker_ask(struct worker *worker, double timeout_s, struct process_result *result,
                GError **err);
void worker_stop(struct worker *worker);
/* Gives it `grace_s` to end by itself first, and says how it ended. */
void worker_finish(struct worker *worker, double grace_s, struct process_result *result);

/* From now on SIGINT, SIGTERM and SIGHUP ask the program to stop instead of ending it. */
void interrupt_catch(void);
/* Fails with STATUS_INTERRUPTED once that has been asked. */
bool interrupt_check(GError **err);
