/* However a link ends, it says so and leaves nothing. A child process plays optim's part. */
#include "tests/support/far_rig.h"

#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* It notes its own id and the agent's two, and stays. */
static bool run_long_command(struct link *link, GError **err)
{
    struct far_command command = {
        .script = "cd \"$1\"; echo $PPID >server; cut -d' ' -f4 /proc/$PPID/stat >keeper;"
                  "touch \"$TMPDIR/litter\"; echo $$ >pid; exec sleep 600",
        .arguments = (const char *[]){playground_path("."), NULL}};
    g_auto(ProcessResult) result = {0};

    return link_run(link, &command, &result, err);
}

static bool send_for_ever(struct link *link, GError **err)
{
    const char *folder = link_folder(link, err);

    while (folder && link_put(link, "big", path_join(folder, "big"), err))
        file_write_text("pid", internf("%d", getpid()), NULL);
    return false;
}

/* Leaves its error in a file, and ends with its status. */
static void be_optim(struct far_rig *rig, bool (*work)(struct link *link, GError **err))
{
    GError *error = NULL;

    interrupt_catch();
    rig->route = route_open(&rig->settings, &error);
    rig->link = rig->route ? link_open(rig->route, &rig->place, &error) : NULL;
    if (rig->link && work)
        work(rig->link, &error);
    rig_disconnect(rig);
    file_write_text("error", error ? error->message : "", NULL);
    _exit(error ? (int)error_status(error) : 0);
}

/* In a process group of its own, as a shell would start it. */
static pid_t start_optim(struct far_rig *rig, bool (*work)(struct link *link, GError **err))
{
    pid_t child = fork();

    assert_true(child >= 0);
    if (child == 0) {
        setpgid(0, 0);
        be_optim(rig, work);
    }
    await_shell("[ -s pid ]");
    return child;
}

static int status_of(pid_t child)
{
    int status = 0;

    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void await_clean_far_side(const struct far_rig *rig)
{
    await_end("pid");
    await_end("server");
    await_end("keeper");
    assert_string_equal(shell(internf("ls -A %s", rig->far_tmp)), "");
}

static void a_killed_optim_leaves_nothing(void **state)
{
    struct far_rig *rig = *state;
    pid_t optim = start_optim(rig, run_long_command);
    g_auto(GStrv) children = g_strsplit(shell(internf("pgrep -P %d", optim)), "\n", -1);

    kill(optim, SIGKILL);
    assert_int_equal(status_of(optim), -1);
    await_clean_far_side(rig);
    for (char **child = children; *child; child++) {
        put_file("child", *child);
        await_end("child");
    }
}

static void ctrl_c_ends_a_command_and_cleans_up_first(void **state)
{
    struct far_rig *rig = *state;
    pid_t optim = start_optim(rig, run_long_command);

    kill(-optim, SIGINT);
    assert_int_equal(status_of(optim), STATUS_INTERRUPTED);
    assert_string_equal(shell(internf("ls -A %s", rig->far_tmp)), "");
    await_clean_far_side(rig);
}

static void ctrl_c_ends_a_transfer(void **state)
{
    struct far_rig *rig = *state;

    shell("truncate -s 8M big");
    pid_t optim = start_optim(rig, send_for_ever);

    kill(-optim, SIGINT);
    assert_int_equal(status_of(optim), STATUS_INTERRUPTED);
    assert_string_equal(shell(internf("ls -A %s", rig->far_tmp)), "");
}

static void a_dropped_connection_stops_the_work_and_tells_of_resume(void **state)
{
    pid_t optim = start_optim(*state, run_long_command);

    rig_sshd(*state, "sshd_cut");
    assert_int_equal(status_of(optim), STATUS_ENVIRONMENT);
    assert_non_null(strstr(file_text("error"), "the link to card was lost"));
    assert_non_null(strstr(file_text("error"), "--resume"));
    await_clean_far_side(*state);
}

static void a_dropped_connection_is_never_made_again(void **state)
{
    struct far_rig *rig = *state;
    struct link *link = rig_link(rig);
    g_auto(ProcessResult) result = {0};
    GError *error = NULL;

    rig_sshd(rig, "sshd_cut");
    for (int i = 0; i < 2; i++) {
        assert_null(link_folder(link, &error));
        expect_error(&error, STATUS_ENVIRONMENT, 0, "was lost");
    }
    assert_false(route_run(rig->route, &rig->place, "true", NULL, 0, &result, &error));
    expect_error(&error, STATUS_ENVIRONMENT, 0, "the connection to card was lost");
    assert_string_equal(rig_sshd(rig, "sshd_logins"), "1");
    await_shell(internf("[ -z \"$(ls -A %s)\" ]", rig->far_tmp));
}

static void either_half_of_the_agent_cleans_up_for_the_other(void **state)
{
    static const char *const blows[] = {"-KILL $(cat server)", "-TERM $(cat keeper)"};

    for (size_t i = 0; i < G_N_ELEMENTS(blows); i++) {
        pid_t optim = start_optim(*state, run_long_command);

        shell(internf("kill %s", blows[i]));
        assert_int_equal(status_of(optim), STATUS_ENVIRONMENT);
        await_clean_far_side(*state);
        shell("rm pid");
    }
    pid_t optim = start_optim(*state, run_long_command);

    shell("kill -KILL $(cat keeper)");
    kill(optim, SIGKILL);
    status_of(optim);
    await_clean_far_side(*state);
}

static void the_next_agent_sweeps_dead_folders_and_no_others(void **state)
{
    struct far_rig *rig = *state;
    const char *living = link_folder(rig_link(rig), NULL);
    pid_t optim = start_optim(rig, run_long_command);

    put_file(path_join(rig->far_tmp, "optim-of-the-users/file"), "");
    shell("kill -STOP $(cat keeper server); kill -KILL $(cat keeper server pid)");
    status_of(optim);
    await_end("server");
    await_end("keeper");
    assert_string_equal(shell(internf("ls %s | wc -l", rig->far_tmp)), "3");
    link_close(link_open(rig->route, &rig->place, NULL));
    assert_string_equal(shell(internf("ls %s | wc -l", rig->far_tmp)), "2");
    assert_true(path_is_folder(living));
}

/* Reads until the terminal shows `words`, or to its end. */
static void watch(int terminal, GString *shown, const char *words)
{
    char byte;

    while (!strstr(shown->str, words) && read(terminal, &byte, 1) == 1)
        g_string_append_c(shown, byte);
}

static pid_t start_at_prompt(struct far_rig *rig, int *terminal)
{
    g_autoptr(GString) shown = g_string_new("");

    shell(internf("ssh-keygen -q -p -a 1 -P '' -N open-sesame -f %s/key", rig->sshd));
    pid_t optim = forkpty(terminal, NULL, NULL, NULL);

    assert_true(optim >= 0);
    if (optim == 0)
        be_optim(rig, NULL);
    watch(*terminal, shown, "key': ");
    assert_non_null(strstr(shown->str, "Enter passphrase"));
    return optim;
}

static void ssh_asks_on_the_terminal_itself_and_once(void **state)
{
    g_autoptr(GString) shown = g_string_new("");
    int terminal = -1;
    pid_t optim = start_at_prompt(*state, &terminal);

    assert_true(dprintf(terminal, "open-sesame\n") > 0);
    watch(terminal, shown, "passphrase");
    assert_string_equal(g_strstrip(shown->str), "");
    assert_int_equal(status_of(optim), STATUS_OK);
    close(terminal);
}

static void ctrl_c_at_the_prompt_leaves_the_terminal_as_it_was(void **state)
{
    struct termios mode;
    int terminal = -1;
    pid_t optim = start_at_prompt(*state, &terminal);

    assert_true(dprintf(terminal, "\003") > 0);
    assert_int_equal(status_of(optim), STATUS_INTERRUPTED);
    assert_int_equal(tcgetattr(terminal, &mode), 0);
    assert_true(mode.c_lflag & ECHO);
    close(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOCAL_TEST(a_killed_optim_leaves_nothing),
        SSH_TEST(a_killed_optim_leaves_nothing),
        SSH_TEST(ctrl_c_ends_a_command_and_cleans_up_first),
        LOCAL_TEST(ctrl_c_ends_a_transfer),
        SSH_TEST(a_dropped_connection_stops_the_work_and_tells_of_resume),
        SSH_TEST(a_dropped_connection_is_never_made_again),
        LOCAL_TEST(either_half_of_the_agent_cleans_up_for_the_other),
        LOCAL_TEST(the_next_agent_sweeps_dead_folders_and_no_others),
        SSH_TEST(ssh_asks_on_the_terminal_itself_and_once),
        SSH_TEST(ctrl_c_at_the_prompt_leaves_the_terminal_as_it_was),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
