/* Files and processes at the far side. */
#include "tests/support/far_rig.h"
#include "tests/support/simulate.h"

#include <signal.h>
#include <string.h>

#define ODD "a 'b' \"c\" $(d) `e` \\ * ! \n算子 \xff"

static const char *far_output(struct far_rig *rig, const char *script, const char *argument)
{
    struct far_command command = {script, (const char *[]){argument, NULL}, NULL, NULL, 0};
    g_auto(ProcessResult) result = {0};

    assert_true(link_run(rig_link(rig), &command, &result, NULL));
    assert_string_equal(result.errors->str, "");
    return intern(result.out->str);
}

static void a_command_gets_the_users_text_as_text(void **state)
{
    struct link *link = rig_link(*state);
    struct far_command command = {
        .script = "printf '%s|' \"$@\" \"$GIVEN\" \"$PWD\"; cat; echo no >&2; exit 3",
        .arguments = (const char *[]){ODD, "", NULL},
        .environment = (const char *[]){"GIVEN==" ODD, NULL},
        .folder = link_folder(link, NULL),
    };
    g_auto(ProcessResult) result = {0};

    assert_true(link_run(link, &command, &result, NULL));
    assert_string_equal(result.out->str, internf(ODD "||=" ODD "|%s|", command.folder));
    assert_string_equal(result.errors->str, "no\n");
    assert_int_equal(result.exit_code, 3);
}

static void long_output_keeps_its_end(void **state)
{
    struct far_command command = {.script = "head -c 17000000 /dev/zero; echo end; kill -SEGV $$"};
    g_auto(ProcessResult) result = {0};

    assert_true(link_run(rig_link(*state), &command, &result, NULL));
    assert_int_equal(result.out->len, PROCESS_OUTPUT_LIMIT);
    assert_string_equal(result.out->str + result.out->len - 4, "end\n");
    assert_int_equal(result.signal, SIGSEGV);
    assert_int_equal(result.exit_code, -1);
}

static void files_go_there_and_back_unchanged(void **state)
{
    struct link *link = rig_link(*state);
    const char *folder = link_folder(link, NULL);
    g_autoptr(GArray) paths = NULL;

    shell("mkdir -p tree/a/b; head -c 1048577 /dev/urandom >tree/a/b/big; : >tree/empty;"
          "echo run >tree/tool; chmod +x tree/tool; ln -s ../nowhere tree/a/link");
    put_file("tree/" ODD, "odd");
    paths = folder_walk("tree");
    assert_true(link_put_all(link, "tree", paths, folder, NULL));
    shell(internf("diff -r --no-dereference tree %s; cd %s; [ -x tool ]; [ ! -x empty ]", folder,
                  folder));

    assert_true(link_put(link, "tree/a/b/big", path_join(folder, "tool"), NULL));
    assert_true(link_get(link, path_join(folder, "tool"), "back/big", NULL));
    assert_true(link_put(link, "tree/tool", path_join(folder, "new/tool"), NULL));
    assert_true(link_get(link, path_join(folder, "new/tool"), "back/tool", NULL));
    shell("cmp tree/a/b/big back/big; [ ! -x back/big ]; [ -x back/tool ]");
    link_remove(link, folder);
    assert_false(path_is_folder(folder));
}

static void a_failed_transfer_is_explained_and_the_link_goes_on(void **state)
{
    struct far_rig *rig = *state;
    GError *error = NULL;

    /* To the agent, a limit on the size of files is much like a full disk. */
    put_file("limit.sh", "ulimit -f 512");
    rig->place.cann_script = playground_path("limit.sh");
    struct link *link = rig_link(rig);
    const char *far = path_join(link_folder(link, NULL), "file");

    shell("head -c 3000000 /dev/zero >big; mkdir folder");
    assert_false(link_put(link, "big", far, &error));
    expect_error(&error, STATUS_ENVIRONMENT, 0, internf("%s: File too large", far));
    assert_false(link_get(link, far, "back", &error));
    expect_error(&error, STATUS_ENVIRONMENT, 0, "No such file");
    assert_false(link_put(link, "missing", far, &error));
    expect_error(&error, STATUS_ENVIRONMENT, 0, "cannot read missing");
    assert_false(link_get(link, playground_path("big"), "folder", &error));
    expect_error(&error, STATUS_ENVIRONMENT, 0, "cannot write folder");
    assert_string_equal(shell("echo $(ls -A)"), "big folder limit.sh");
    assert_string_equal(far_output(rig, "echo well", NULL), "well\n");
}

static void nothing_outside_its_folder_is_written_or_removed(void **state)
{
    struct link *link = rig_link(*state);
    const char *folder = link_folder(link, NULL);
    GError *error = NULL;

    put_file("mine/file", "mine");
    put_file("other", "other");
    shell(internf("ln -s \"$PWD/mine\" %s/link", folder));
    assert_false(link_put(link, "other", path_join(folder, "link/file"), &error));
    expect_error(&error, STATUS_ENVIRONMENT, 0, "outside");
    link_remove(link, playground_path("mine"));
    link_remove(link, folder);
    assert_string_equal(file_text("mine/file"), "mine");
}

static void a_command_ends_with_all_that_it_started(void **state)
{
    struct far_command late = {.script = "sleep 600", .timeout_s = 0.1};
    g_auto(ProcessResult) result = {0};

    far_output(*state,
               "(set -m; sleep 600 & echo $! >\"$1\"; wait) & until [ -s \"$1\" ]; do :; done",
               playground_path("pid"));
    await_end("pid");
    assert_true(link_run(rig_link(*state), &late, &result, NULL));
    assert_true(result.timed_out);
}

static struct far_process *start_talker(struct far_rig *rig)
{
    static const char code[] = "import os, time\n"
                               "from optim_card.conversation import beat, serve\n"
                               "def answer(request):\n"
                               "    print('{\"not\": \"a reply\"}')\n"
                               "    exec(request['code'])\n"
                               "    return {'length': len(request['code']), 'text': '算子'}\n"
                               "serve(answer)\n";
    struct far_command command = {.script = "exec python3 -c \"$1\"",
                                  .arguments = (const char *[]){code, NULL}};

    return far_start(rig_link(rig), &command, NULL);
}

static cJSON *ask(struct far_process *process, const char *code, double timeout_s,
                  struct process_result *result)
{
    g_autoptr(cJSON) request = cJSON_CreateObject();
    cJSON *reply = NULL;

    process_result_clear(result);
    cJSON_AddStringToObject(request, "code", code);
    assert_true(far_ask(process, request, timeout_s, &reply, result, NULL));
    return reply;
}

static void a_process_answers_until_it_dies_or_hangs(void **state)
{
    struct far_process *dying = start_talker(*state);
    struct far_process *hanging = start_talker(*state);
    g_autofree char *long_code = g_strnfill(1000000, '#');
    g_auto(ProcessResult) result = {0};
    g_autoptr(cJSON) first = ask(dying, long_code, 0, &result);

    assert_int_equal(cJSON_GetObjectItem(first, "length")->valueint, 1000000);
    assert_string_equal(cJSON_GetObjectItem(first, "text")->valuestring, "算子");
    assert_string_equal(result.errors->str, "{\"not\": \"a reply\"}\n");
    assert_null(ask(dying, "raise RuntimeError('507015')", 0, &result));
    assert_non_null(strstr(result.errors->str, "RuntimeError: 507015"));
    assert_int_equal(result.exit_code, 1);
    assert_null(ask(dying, "", 0, &result));

    assert_null(ask(hanging, "time.sleep(600)", 0.1, &result));
    assert_true(result.timed_out);
    far_stop(dying);
    far_stop(hanging);
}

static void a_beat_starts_the_time_out_afresh(void **state)
{
    if (!is_full_run())
        skip();
    struct far_process *process = start_talker(*state);
    g_auto(ProcessResult) result = {0};
    cJSON_Delete(ask(process, "", 0, &result));
    g_autoptr(cJSON) reply =
        ask(process, "for _ in range(70): beat(); time.sleep(0.1)", 5, &result);

    assert_non_null(reply);
    far_stop(process);
}

static void closing_leaves_no_process_and_no_file(void **state)
{
    struct far_rig *rig = *state;
    struct far_process *process = start_talker(rig);
    g_auto(ProcessResult) result = {0};
    const char *code = internf("print(os.getpid(), file=open('%s', 'w'))", playground_path("pid"));

    cJSON_Delete(ask(process, code, 0, &result));
    far_output(rig, "mkdir -p \"$(mktemp -d)/a/b\" c/d; chmod 0 c", NULL);
    rig_disconnect(rig);
    g_free(process);
    assert_string_equal(shell(internf("ls -A %s", rig->far_tmp)), "");
    await_end("pid");
}

/* No test can put a process into a driver, so this one takes the agent's SIGKILL away. */
static void a_process_that_will_not_die_is_reported(void **state)
{
    const char *code = "import os\n"
                       "from optim_card import agent_processes as agent\n"
                       "kill, agent.DYING_S, os.kill = os.kill, 0.1, lambda *_: None\n"
                       "request = dict(script='sleep 600', arguments=[], environment=[])\n"
                       "command = agent.Command(request, '.', lambda: None)\n"
                       "try: command.end()\n"
                       "except agent.Stuck as error: print(error)\n"
                       "kill(command.process.pid, 9)\n";

    assert_non_null(strstr(far_output(*state, "python3 -c \"$1\"", code), "stuck in the driver"));
}

static void a_place_without_python_is_explained(void **state)
{
    struct far_rig *rig = *state;
    GError *error = NULL;

    assert_null(link_open(rig_route(rig), &(struct place){.python = "/no/python"}, &error));
    expect_error(&error, STATUS_ENVIRONMENT, 0, "/no/python: No such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOCAL_TEST(a_command_gets_the_users_text_as_text),
        SSH_TEST(a_command_gets_the_users_text_as_text),
        LOCAL_TEST(long_output_keeps_its_end),
        LOCAL_TEST(files_go_there_and_back_unchanged),
        SSH_TEST(files_go_there_and_back_unchanged),
        LOCAL_TEST(a_failed_transfer_is_explained_and_the_link_goes_on),
        LOCAL_TEST(nothing_outside_its_folder_is_written_or_removed),
        LOCAL_TEST(a_command_ends_with_all_that_it_started),
        LOCAL_TEST(a_process_answers_until_it_dies_or_hangs),
        LOCAL_TEST(a_beat_starts_the_time_out_afresh),
        LOCAL_TEST(closing_leaves_no_process_and_no_file),
        SSH_TEST(closing_leaves_no_process_and_no_file),
        LOCAL_TEST(a_process_that_will_not_die_is_reported),
        LOCAL_TEST(a_place_without_python_is_explained),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
