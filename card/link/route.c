/* Every layer (ssh, the container's client) starts a bash that reads its standard input, and all
 * that is the user's travels there, quoted once. */
#include "card/link/route.h"

#include "base/files.h"
#include "base/paths.h"
#include "card/link/ssh.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* sshd allows ten sessions on a connection, and the master and the link have one each. */
enum { MOST_AT_ONCE = 6 };

/* For the far side to end a command, once it has been told to. */
#define ENDING_S 5.0

struct route {
    struct ssh ssh; /* without a destination, for this machine */
    const char *container_client;
    const char *place_script;
    GAsyncQueue *turns; /* a token for each command that may start */
};

struct route *route_open(const struct npu_settings *settings, GError **err)
{
    g_autoptr(GBytes) script = file_read(paths_data("card/place.bash"), err);

    if (!script)
        return NULL;
    struct route *route = g_new0(struct route, 1);

    route->container_client = settings->container_client ? settings->container_client : "docker";
    route->place_script = intern(g_bytes_get_data(script, NULL));
    route->turns = g_async_queue_new();
    for (int i = 0; i < MOST_AT_ONCE; i++)
        g_async_queue_push(route->turns, route);
    if (settings->ssh && !ssh_open(&route->ssh, settings, err))
        g_clear_pointer(&route, route_close);
    return route;
}

void route_close(struct route *route)
{
    if (!route)
        return;
    ssh_close(&route->ssh);
    g_async_queue_unref(route->turns);
    g_free(route);
}

const char *route_name(const struct route *route, const struct place *place)
{
    const char *machine = route->ssh.destination ? route->ssh.destination : "this machine";

    return place->container ? internf("the container %s on %s", place->container, machine)
                            : machine;
}

static void append_word(GString *text, const char *before, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word ? word : "");

    g_string_append(text, before);
    g_string_append(text, quoted);
}

/* The bash in the container reads on from the next line, so the one outside must not. */
static void append_container(GString *text, const char *client, const char *container)
{
    append_word(text, "", client);
    append_word(text, " exec -i ", container);
    g_string_append(text, " bash -s; exit $(($? == 255 ? 125 : $?))\n");
}

struct launch {
    const struct place *place;
    const char *script;
    const char *const *arguments;
    const char *mark;
    const char *call; /* of a function in place.bash */
};

static bool launch(struct route *route, const struct launch *what, struct channel *channel,
                   GError **err)
{
    static const char *const local[] = {"bash", "-s", NULL};
    const struct place *place = what->place;
    const char *const *argv = route->ssh.destination ? array_begin(route->ssh.command) : local;

    *channel = (struct channel){0};
    if (place->container && *place->container == '-')
        return fail(err, STATUS_BAD_INPUT, "'%s' is no name of a container", place->container);
    if (!channel_open(channel, argv, CHILD_TIDY, err))
        return false;
    GString *text = channel->unsent;

    g_string_printf(text, "echo %s; echo %s >&2\n", what->mark, what->mark);
    if (place->container)
        append_container(text, route->container_client, place->container);
    append_word(text, "optim_mark=", what->mark);
    append_word(text, " optim_cann=", place->cann_script);
    append_word(text, " optim_conda=", place->conda);
    append_word(text, " optim_python=", place->python);
    append_word(text, " optim_command=(", what->script);
    g_string_append(text, " optim");
    for (const char *const *argument = what->arguments; argument && *argument; argument++)
        append_word(text, " ", *argument);
    g_string_append_printf(text, ")\n%s\n%s; exit\n", route->place_script, what->call);
    return true;
}

/* Keeps what follows the last line that ends with the mark. */
static void drop_preamble(GString *text, const char *mark)
{
    g_autofree char *line = g_strconcat(mark, "\n", NULL);

    for (const char *found; (found = memmem(text->str, text->len, line, strlen(line)));)
        g_string_erase(text, 0, found + strlen(line) - text->str);
}

bool route_start(struct route *route, const struct place *place, const char *script,
                 const char *const *arguments, struct channel *channel, GError **err)
{
    /* No mark is needed: the link looks for a greeting of its own. */
    return launch(route, &(struct launch){place, script, arguments, "", "optim_enter"}, channel,
                  err);
}

/* Where "<mark>=<status>\n" starts, if the output ends with it. */
static const char *find_status(const GString *out, const char *mark)
{
    size_t tail = MIN(out->len, strlen(mark) + strlen("=255\n"));
    const char *found = memmem(out->str + out->len - tail, tail, mark, strlen(mark));

    return found && found[strlen(mark)] == '=' && out->str[out->len - 1] == '\n' ? found : NULL;
}

/* False if the time ran out. */
static bool attend(struct channel *channel, const char *mark, double timeout_s)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)(timeout_s * 1e6);

    while (channel_move(channel) && !find_status(channel->heard.out, mark) && interrupt_check(NULL))
        if (timeout_s > 0 && g_get_monotonic_time() > deadline)
            return false;
    return true;
}

static bool collect(const struct route *route, struct channel *channel, const char *mark,
                    double timeout_s, GError **err)
{
    struct process_result *heard = &channel->heard;
    bool in_time = attend(channel, mark, timeout_s);

    channel_hang_up(channel, ENDING_S);
    drop_preamble(heard->out, mark);
    drop_preamble(heard->errors, mark);
    const char *status = find_status(heard->out, mark);

    if (!interrupt_check(err))
        return false;
    if (!status && route->ssh.destination && ssh_gave_up(heard))
        return fail(err, STATUS_ENVIRONMENT, "the connection to %s was lost: %s",
                    route->ssh.destination, channel_last_words(channel));
    if (status) {
        heard->exit_code = (int)strtol(status + strlen(mark) + 1, NULL, 10);
        heard->signal = 0;
        g_string_truncate(heard->out, status - heard->out->str);
    }
    if (!in_time)
        *heard = (struct process_result){-1, SIGKILL, true, heard->out, heard->errors};
    return true;
}

bool route_run(struct route *route, const struct place *place, const char *script,
               const char *const *arguments, double timeout_s, struct process_result *result,
               GError **err)
{
    const char *limit = timeout_s > 0 ? internf("%.0f", timeout_s + 2 * ENDING_S) : "";
    struct launch what = {place, script, arguments, channel_new_mark(),
                          internf("optim_supervise %s", limit)};
    struct channel channel;

    g_async_queue_pop(route->turns);
    bool ran =
        launch(route, &what, &channel, err) && collect(route, &channel, what.mark, timeout_s, err);

    g_async_queue_push(route->turns, route);
    *result = channel.heard;
    channel.heard = (struct process_result){0};
    channel_clear(&channel);
    return ran;
}
