/* Runs the host's functions, and listens to what they log and print. */
#include "simulator/opdef/host_step.h"

#include "base/array.h"
#include "base/text.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ERRORS_KEPT = 3, LINE_BYTES = 400 };

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

/* Of the function that is running. The first error is the cause; its callers add the others. */
static struct {
    GArray *errors; /* strings */
    struct optim_site first_site;
} logged;

static sigjmp_buf crashed;

static const char *tidy(char *line)
{
    g_autofree char *valid = g_utf8_make_valid(g_strdelimit(line, "\r\n", ' '), -1);

    return intern(g_strstrip(valid));
}

void optim_host_log_list(struct optim_site site, const char *format, va_list arguments)
{
    char line[LINE_BYTES];

    if (LENGTH(logged.errors) == ERRORS_KEPT)
        return;
    g_vsnprintf(line, sizeof line, format, arguments);
    if (!logged.first_site.file)
        logged.first_site = site;
    strings_add_once(&logged.errors, tidy(line));
}

void optim_host_log(struct optim_site site, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    optim_host_log_list(site, format, arguments);
    va_end(arguments);
}

/* Many hosts define logging macros of their own, which print. So while one runs, standard output
 * is a file in memory. */
struct capture {
    int file;
    int original;
};

static struct capture capture_begin(void)
{
    struct capture capture = {memfd_create("host output", MFD_CLOEXEC), dup(STDOUT_FILENO)};

    fflush(stdout);
    if (capture.original >= 0)
        dup2(capture.file, STDOUT_FILENO);
    return capture;
}

/* Passes the output on to where it was bound, and returns its last line. */
static const char *capture_end(struct capture capture)
{
    g_autoptr(GString) output = g_string_new(NULL);
    char chunk[4096];
    ssize_t got;
    char *line;

    fflush(stdout);
    dup2(capture.original, STDOUT_FILENO);
    while ((got = pread(capture.file, chunk, sizeof chunk, (off_t)output->len)) > 0)
        g_string_append_len(output, chunk, got);
    close(capture.original);
    close(capture.file);
    fwrite(output->str, 1, output->len, stdout);
    line = strrchr(g_strchomp(output->str), '\n');
    g_strlcpy(chunk, line ? line : output->str, LINE_BYTES);
    return tidy(chunk);
}

static bool invoke(const struct optim_callback *step, struct optim_node *node)
{
    return step->invoke(step, node);
}

static void leave_crash(int signal)
{
    siglongjmp(crashed, signal);
}

static bool invoke_until_crash(const struct optim_callback *step, struct optim_node *node)
{
    if (sigsetjmp(crashed, /*savemask=*/1) == 0)
        return invoke(step, node);
    optim_host_log(step->site, "it crashed");
    return false;
}

static bool invoke_guarded(const struct optim_callback *step, struct optim_node *node)
{
    struct sigaction leave = {.sa_handler = leave_crash, .sa_flags = SA_ONSTACK};
    struct sigaction before[G_N_ELEMENTS(crash_signals)];
    bool succeeded;

    for (size_t i = 0; i < G_N_ELEMENTS(crash_signals); i++)
        sigaction(crash_signals[i], &leave, &before[i]);
    succeeded = invoke_until_crash(step, node);
    for (size_t i = 0; i < G_N_ELEMENTS(crash_signals); i++)
        sigaction(crash_signals[i], &before[i], NULL);
    return succeeded;
}

static bool listen_to(bool (*call)(const struct optim_callback *, struct optim_node *),
                      const struct optim_callback *step, struct optim_node *node,
                      struct step_failure *failure)
{
    struct capture capture = capture_begin();
    const char *reason;
    bool succeeded;

    g_clear_pointer(&logged.errors, g_array_unref);
    logged.first_site = (struct optim_site){0};
    succeeded = call(step, node);
    reason = capture_end(capture);
    if (logged.errors)
        reason = strings_join(logged.errors, "; ");
    failure->reason = *reason ? internf(": %s", reason) : "";
    failure->site = logged.first_site.file ? logged.first_site : step->site;
    return succeeded;
}

bool host_step_run(const struct optim_callback *step, struct optim_node *node,
                   struct step_failure *failure)
{
    return listen_to(invoke, step, node, failure);
}

bool host_step_try(const struct optim_callback *step, struct optim_node *node,
                   struct step_failure *failure)
{
    return listen_to(invoke_guarded, step, node, failure);
}
