#include "card/link/ssh.h"

#include "base/files.h"

#include <string.h>
#include <unistd.h>

enum { SSH_FAILURE = 255, COMMAND_NOT_FOUND = 127 };

#define CLOSING_S 2.0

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

    ssh->command = make_command(ssh, settings->ssh_options, false);
    if (!channel_open(&ssh->master, array_begin(master), CHILD_PROMPTING, err))
        return false;
    g_string_printf(ssh->master.unsent, "echo %s\n", mark);
    return channel_skip_to(&ssh->master, mark) || fail_to_connect(ssh, err);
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
