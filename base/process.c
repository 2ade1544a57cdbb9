#include "base/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* How often a wait looks at the clock and for an interrupt. */
enum { POLL_MILLISECONDS = 50 };

static atomic_bool interrupted;

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = true;
}

void interrupt_catch(void)
{
    /* A second signal of the same kind ends the program at once. */
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART | SA_RESETHAND};

    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
}

bool interrupt_check(GError **err)
{
    return !interrupted || fail(err, STATUS_INTERRUPTED, "interrupted");
}

static void prepare_child(void *data)
{
    enum child_kind kind = *(enum child_kind *)data;

    if (kind == CHILD_PROMPTING)
        signal(SIGINT, SIG_IGN);
    else
        setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, kind == CHILD_PLAIN ? SIGKILL : SIGTERM);
}

static char **child_environment(const char *const *changes)
{
    char **environment = g_get_environ();

    for (; changes && *changes; changes++) {
        g_auto(GStrv) parts = g_strsplit(*changes, "=", 2);

        environment = parts[1] ? g_environ_setenv(environment, parts[0], parts[1], TRUE)
                               : g_environ_unsetenv(environment, parts[0]);
    }
    return environment;
}

/* Reads what is there, and closes the pipe at its end. */
static void drain(struct pollfd *pipe, GString *into)
{
    char buffer[1 << 16];

    if (pipe->fd < 0 || !pipe->revents)
        return;
    ssize_t size = read(pipe->fd, buffer, sizeof buffer);

    if (size > 0) {
        g_string_append_len(into, buffer, MIN(size, (ssize_t)(PROCESS_OUTPUT_LIMIT - into->len)));
    } else if (size == 0 || errno != EINTR) {
        close(pipe->fd);
        pipe->fd = -1;
    }
}

/* Leaves the child unreaped, so that its id cannot pass to another process group. */
static bool has_ended(GPid child)
{
    siginfo_t info = {0};

    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static bool has_line(const GString *text)
{
    return text->len > 0 && text->str[text->len - 1] == '\n';
}

/* Collects output until the child has ended, its time is up or the user interrupts; with
 * `wants_line`, only until it has written one. */
static void attend(GPid child, struct pollfd pipes[2], double timeout_s, bool wants_line,
                   struct process_result *result)
{
    gint64 start = g_get_monotonic_time();

    while (!interrupted && !result->timed_out && !(wants_line && has_line(result->out))) {
        bool ended = has_ended(child);
        bool open = pipes[0].fd >= 0 || pipes[1].fd >= 0;

        if (ended)
            kill(-child, SIGKILL); /* whatever it left behind would hold the pipes open */
        if (!open && ended)
            return;
        if (!open) {
            g_usleep(200);
        } else if (poll(pipes, 2, POLL_MILLISECONDS) > 0) {
            drain(&pipes[0], result->out);
            drain(&pipes[1], result->errors);
        } else if (ended) {
            return;
        }
        result->timed_out =
            timeout_s > 0 && (double)(g_get_monotonic_time() - start) > timeout_s * 1e6;
    }
}

/* `channel` becomes the child's input and output. With -1 it gets no input, and `out` a pipe. */
static bool spawn(const struct process *process, enum child_kind kind, int channel, GPid *child,
                  int *out, int *errors, GError **err)
{
    g_auto(GStrv) environment = child_environment(process->environment);
    g_autoptr(GError) cause = NULL;

    if (!interrupt_check(err))
        return false;
    return g_spawn_async_with_pipes_and_fds(
               process->folder, process->argv, (const char *const *)environment,
               G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
               prepare_child, &kind, channel, channel, -1, NULL, NULL, 0, child, NULL, out, errors,
               &cause) ||
           fail(err, STATUS_ENVIRONMENT, "cannot start %s: %s", process->argv[0], cause->message);
}

static void reap(GPid child, const struct pollfd pipes[2], struct process_result *result)
{
    int status = 0;

    kill(-child, SIGKILL);
    kill(child, SIGKILL); /* one that uses the terminal leads no group */
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    for (int i = 0; i < 2; i++)
        if (pipes[i].fd >= 0)
            close(pipes[i].fd);
    result->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

bool process_run(const struct process *process, struct process_result *result, GError **err)
{
    struct pollfd pipes[2] = {{.events = POLLIN}, {.events = POLLIN}};
    GPid child = 0;

    *result = (struct process_result){.out = g_string_new(""), .errors = g_string_new("")};
    if (!spawn(process, CHILD_PLAIN, -1, &child, &pipes[0].fd, &pipes[1].fd, err))
        return false;
    attend(child, pipes, process->timeout_s, false, result);
    reap(child, pipes, result);
    return interrupt_check(err);
}

/* A socket, since writing to the pipe of a child that has died would raise SIGPIPE. */
bool worker_start_as(struct worker *worker, const struct process *process, enum child_kind kind,
                     GError **err)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(err, STATUS_ENVIRONMENT, "cannot start %s: %s", process->argv[0],
                    g_strerror(errno));
    *worker = (struct worker){.channel = ends[0]};
    bool started = spawn(process, kind, ends[1], &worker->child, NULL, &worker->errors, err);

    close(ends[1]);
    if (!started)
        close(ends[0]);
    return started;
}

bool worker_start(struct worker *worker, const struct process *process, GError **err)
{
    return worker_start_as(worker, process, CHILD_PLAIN, err);
}

bool worker_ask(struct worker *worker, double timeout_s, struct process_result *result,
                GError **err)
{
    struct pollfd pipes[2] = {{.fd = worker->channel, .events = POLLIN},
                              {.fd = worker->errors, .events = POLLIN}};

    *result = (struct process_result){.out = g_string_new(""), .errors = g_string_new("")};
    if (!worker->child)
        return fail(err, STATUS_ENVIRONMENT, "a helper process has stopped");
    send(worker->channel, "\n", 1, MSG_NOSIGNAL); /* attend sees a failure */
    attend(worker->child, pipes, timeout_s, true, result);
    worker->errors = pipes[1].fd;
    if (has_line(result->out)) {
        result->timed_out = false;
    } else {
        reap(worker->child, pipes, result);
        worker->child = 0;
    }
    return interrupt_check(err);
}

void worker_finish(struct worker *worker, double grace_s, struct process_result *result)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)(grace_s * 1e6);

    if (!worker->child)
        return;
    while (g_get_monotonic_time() < deadline && !has_ended(worker->child))
        g_usleep(500);
    reap(worker->child, (struct pollfd[]){{.fd = worker->channel}, {.fd = worker->errors}}, result);
    worker->child = 0;
}

void worker_stop(struct worker *worker)
{
    worker_finish(worker, 0, &(struct process_result){0});
}

void process_result_clear(struct process_result *result)
{
    if (result->out)
        g_string_free(result->out, TRUE);
    if (result->errors)
        g_string_free(result->errors, TRUE);
    *result = (struct process_result){0};
}
