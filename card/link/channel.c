#include "card/link/channel.h"

#include "base/printout.h"
#include "base/text.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 50, READ_SIZE = 1 << 16, LAST_LINES = 6 };

/* After SIGTERM, which lets ssh put the terminal back as it was. */
#define TERMINATING_S 1.0

static double seconds_since(gint64 moment)
{
    return (double)(g_get_monotonic_time() - moment) / 1e6;
}

bool channel_open(struct channel *channel, const char *const *argv, enum child_kind kind,
                  GError **err)
{
    *channel = (struct channel){
        .unsent = g_string_new(""),
        .heard = {.out = g_string_new(""), .errors = g_string_new("")},
        .last_moved = g_get_monotonic_time(),
    };
    return worker_start_as(&channel->worker, &(struct process){.argv = argv}, kind, err);
}

/* False at the end of the stream. Beyond the limit, a stream keeps its start and its end. */
static bool receive(int from, GString *into)
{
    char buffer[READ_SIZE];
    ssize_t size = read(from, buffer, sizeof buffer);

    if (size > 0)
        g_string_append_len(into, buffer, size);
    if (into->len > PROCESS_OUTPUT_LIMIT)
        g_string_erase(into, PROCESS_OUTPUT_LIMIT / 2, PROCESS_OUTPUT_LIMIT / 4);
    return size > 0 || (size < 0 && errno == EINTR);
}

static void transmit(struct channel *channel)
{
    GString *unsent = channel->unsent;
    ssize_t size =
        send(channel->worker.channel, unsent->str, unsent->len, MSG_NOSIGNAL | MSG_DONTWAIT);

    if (size > 0)
        g_string_erase(unsent, 0, size);
    else if (errno != EINTR && errno != EAGAIN)
        g_string_truncate(unsent, 0); /* nobody listens; the output's end will tell */
}

bool channel_move(struct channel *channel)
{
    struct pollfd ends[] = {
        {channel->out_has_ended ? -1 : channel->worker.channel,
         (short)(POLLIN | (channel->unsent->len ? POLLOUT : 0)), 0},
        {channel->errors_have_ended ? -1 : channel->worker.errors, POLLIN, 0},
    };

    if (poll(ends, G_N_ELEMENTS(ends), POLL_MILLISECONDS) > 0 && ends[0].revents)
        channel->last_moved = g_get_monotonic_time();
    if (ends[0].revents & POLLOUT)
        transmit(channel);
    if (ends[0].revents & ~POLLOUT)
        channel->out_has_ended = !receive(ends[0].fd, channel->heard.out);
    if (ends[1].revents)
        channel->errors_have_ended = !receive(ends[1].fd, channel->heard.errors);
    return !channel->out_has_ended;
}

bool channel_wait(struct channel *channel)
{
    if (!channel_move(channel) || !interrupt_check(NULL))
        return false;
    channel->heard.timed_out = seconds_since(channel->last_moved) > CHANNEL_PATIENCE_S;
    return !channel->heard.timed_out;
}

bool channel_skip_to(struct channel *channel, const char *mark)
{
    GString *out = channel->heard.out;
    const char *found;

    while (!(found = memmem(out->str, out->len, mark, strlen(mark))))
        if (!channel_wait(channel))
            return false;
    g_string_erase(out, 0, found + strlen(mark) - out->str);
    return true;
}

void channel_hang_up(struct channel *channel, double grace_s)
{
    gint64 start = g_get_monotonic_time();

    if (!channel->worker.child)
        return;
    g_string_truncate(channel->unsent, 0);
    shutdown(channel->worker.channel, SHUT_WR);
    while (!(channel->out_has_ended && channel->errors_have_ended) &&
           seconds_since(start) < grace_s)
        channel_move(channel);
    if (!channel->out_has_ended)
        kill(channel->worker.child, SIGTERM);
    worker_finish(&channel->worker, TERMINATING_S, &channel->heard);
    channel->out_has_ended = channel->errors_have_ended = true;
}

const char *channel_last_words(const struct channel *channel)
{
    const struct process_result *heard = &channel->heard;
    const char *words = printout_tail(heard->errors->str, LAST_LINES);

    if (heard->timed_out)
        return internf("no answer came for %.0f s", CHANNEL_PATIENCE_S);
    if (*words)
        return words;
    return heard->signal ? internf("it was ended by signal %d", heard->signal)
                         : internf("the connection closed (status %d)", heard->exit_code);
}

void channel_clear(struct channel *channel)
{
    channel_hang_up(channel, 0);
    if (channel->unsent)
        g_string_free(channel->unsent, TRUE);
    process_result_clear(&channel->heard);
    *channel = (struct channel){0};
}

const char *channel_new_mark(void)
{
    g_autofree char *id = g_uuid_string_random();

    return internf("optim-%s", id);
}
