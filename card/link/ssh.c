#include "card/link/ssh.h"

#include "base/files.h"
#include "base/redact.h"

#include <string.h>
#include <unistd.h>

enum { SSH_FAILURE = 255, COMMAND_NOT_FOUND = 127 };

#define CLOSING_S 2.0
#define QUERY_S 10.0

/* ssh keeps the first value that it meets. These go before the user's options, ... */
static const char *const for_both[] = {"-oControlPersist=no", "-oRemoteCommand=none",
                                       "-oClearAllForwardings=yes", NULL};
static const char *const for_master[] = {"-oControlMaster=yes", NULL};
/* (without the master, ssh would connect anew: a proxy that fails prevents that) */
static const char *const for_command[] = {"-oControlMaster=no", "-oBatchMode=yes",
                                          "-oProxyCommand=false", NULL};
/* ... and these after them. */
static const char *const defaults[] = {
    "-oConnectTimeout=30", "-oServerAliveInterval=15", "-oServerAliveCountMax=4", "-T", "-x", NULL};

static void add_words(GArray **command, const char *const *words)
{
    for (; *words; words++)
        strings_add(command, *words);
}

/* ssh refuses -J beside a proxy, and only the master has any use for it. */
static void add_options(GArray **command, const GArray *options, bool with_jump)
{
    for (guint i = 0; i < LENGTH(options); i++) {
        const char *option = *AT(options, const char *, i);

        if (with_jump || !g_str_has_prefix(option, "-J"))
            strings_add(command, option);
        else if (strcmp(option, "-J") == 0)
            i++;
    }
}

/* A socket's path has some 100 bytes at most, and ssh expands `%` in it, whatever TMPDIR is. */
static const char *socket_path(const struct scratch *scratch)
{
    return scratch->lock < 0 ? path_join(scratch->path, "ssh")
                             : internf("/proc/%d/fd/%d/ssh", getpid(), scratch->lock);
}

/* The far login shell may be of any kind, so it is given two plain words and no user's text. */
static GArray *make_command(const struct ssh *ssh, const GArray *options, bool is_master)
{
    GArray *command = NULL;

    strings_add(&command, "ssh");
    add_words(&command, for_both);
    add_words(&command, is_master ? for_master : for_command);
    add_options(&command, options, is_master);
    add_words(&command, defaults);
    add_words(&command, (const char *[]){"-S", socket_path(&ssh->scratch), "--", ssh->destination,
                                         "bash -s", NULL});
    strings_add(&command, NULL);
    return command;
}

static bool fail_to_connect(struct ssh *ssh, GError **err)
{
    channel_hang_up(&ssh->master, interrupt_check(NULL) ? CLOSING_S : 0);
    if (!interrupt_check(err))
        return false;
    return fail(err, STATUS_ENVIRONMENT, "cannot reach %s through ssh: %s\n%s", ssh->destination,
                channel_last_words(&ssh->master),
                ssh->master.heard.exit_code == COMMAND_NOT_FOUND
                    ? "optim needs bash on that machine."
                    : internf("Check that `ssh %s` works from here.", ssh->destination));
}

/* An alias in ssh's configuration stands for names that its messages will use. */
static void learn_names(const GArray *command)
{
    g_autoptr(GArray) query = g_array_copy((GArray *)command);
    g_auto(ProcessResult) result = {0};

    g_array_insert_vals(query, 1, &(const char *){"-G"}, 1);
    if (!process_run(&(struct process){.argv = array_begin(query), .timeout_s = QUERY_S}, &result,
                     NULL))
        return;
    g_auto(GStrv) lines = g_strsplit(result.out->str, "\n", -1);

    for (char **line = lines; *line; line++) {
        const char *value = strchr(*line, ' ');

        if (g_str_has_prefix(*line, "user "))
            redact_add_user(value + 1);
        else if (g_str_has_prefix(*line, "hostname ") || g_str_has_prefix(*line, "proxyjump "))
            redact_add_destination(value + 1);
    }
}

/* What the machine calls itself is the rest of the line. */
static bool learn_far_name(struct channel *master)
{
    const GString *heard = master->heard.out;

    while (!strchr(heard->str, '\n'))
        if (!channel_wait(master))
            return false;
    redact_add_host(internf("%.*s", (int)strcspn(heard->str, "\n"), heard->str));
    return true;
}

/* The master runs a bash that waits for more input, so it ends with optim, however that ends. */
bool ssh_open(struct ssh *ssh, const struct npu_settings *settings, GError **err)
{
    const char *mark = channel_new_mark();

    *ssh = (struct ssh){.destination = settings->ssh};
    if (!*settings->ssh || *settings->ssh == '-')
        return fail(err, STATUS_BAD_INPUT,
                    "'%s' is no ssh destination: give [user@]host, and put options in "
                    "npu.ssh_options",
                    settings->ssh);
    if (!scratch_open(&ssh->scratch, err))
        return false;
    g_autoptr(GArray) master = make_command(ssh, settings->ssh_options, true);

    if (redact_is_enabled())
        learn_names(master);
    ssh->command = make_command(ssh, settings->ssh_options, false);
    if (!channel_open(&ssh->master, array_begin(master), CHILD_PROMPTING, err))
        return false;
    g_string_printf(ssh->master.unsent, "echo \"%s$HOSTNAME\"\n", mark);
    return (channel_skip_to(&ssh->master, mark) && learn_far_name(&ssh->master)) ||
           fail_to_connect(ssh, err);
}

void ssh_close(struct ssh *ssh)
{
    channel_hang_up(&ssh->master, CLOSING_S);
    channel_clear(&ssh->master);
    scratch_close(&ssh->scratch);
    g_clear_pointer(&ssh->command, g_array_unref);
}

bool ssh_gave_up(const struct process_result *result)
{
    return result->exit_code == SSH_FAILURE || result->signal;
}
