/* Scripts at each kind of place, here and through a real sshd. */
#include "tests/support/far_rig.h"
#include "tests/support/simulate.h"

#include <string.h>

#define ODD "a 'b' \"c\" $(d) `e` \\ * ! \n算子 \x01\xff"

static const char *output_of(struct far_rig *rig, const char *script)
{
    g_auto(ProcessResult) result = {0};

    assert_true(route_run(rig_route(rig), &rig->place, script, NULL, 0, &result, NULL));
    assert_string_equal(result.errors->str, "");
    assert_int_equal(result.exit_code, 0);
    return intern(result.out->str);
}

static void expect_refusal(struct far_rig *rig, struct place place, const char *words)
{
    g_auto(ProcessResult) result = {0};

    assert_true(route_run(rig_route(rig), &place, "echo ran", NULL, 0, &result, NULL));
    assert_int_not_equal(result.exit_code, 0);
    assert_string_equal(result.out->str, "");
    assert_non_null(strstr(result.errors->str, words));
}

/* The stand-in client, with one container. */
static void add_container(struct far_rig *rig)
{
    put_file("containers/dev.env", "INSIDE=yes");
    put_file("the client",
             internf("#!/bin/sh\nSTANDIN_CONTAINERS='%s' exec '%s' \"$@\"\n",
                     playground_path("containers"), SOURCE_DIR "/tests/card/bin/docker"));
    shell("chmod +x 'the client'");
    rig->settings.container_client = playground_path("the client");
    rig->place.container = "dev";
}

static void the_result_is_the_scripts_alone_through_every_layer(void **state)
{
    struct far_rig *rig = *state;
    g_auto(ProcessResult) result = {0};

    add_container(rig);
    put_file(path_join(rig->playground, "home/.bashrc"), "printf Welcome; printf Beware >&2");
    put_file("it's/set_env.sh", "set -e; echo noise; read -r || :; export SEEN=$#$UNSET; set -u");
    rig->place.cann_script = playground_path("it's/set_env.sh");
    assert_true(route_run(rig_route(rig), &rig->place,
                          "cat; printf '%s|' \"$@\" $INSIDE $SEEN; printf no >&2; exit 255",
                          (const char *[]){ODD, "", NULL}, 0, &result, NULL));
    assert_string_equal(result.out->str, ODD "||yes|0|");
    assert_string_equal(result.errors->str, "no");
    assert_int_equal(result.exit_code, 255);

    expect_refusal(rig, (struct place){.container = "gone"}, "No such container: gone");
    expect_refusal(rig, (struct place){.conda = "/no/env"}, "no conda environment at /no/env");
    expect_refusal(rig, (struct place){.cann_script = "/no/set_env.sh"}, "cannot read /no/set_");
}

static void a_conda_environment_is_activated_without_conda(void **state)
{
    struct far_rig *rig = *state;

    put_file("set_env.sh", "export ORDER=cann PYTHONPATH=/cann");
    put_file("env/etc/conda/activate.d/a b.sh", "export ORDER=$ORDER,$CONDA_DEFAULT_ENV; false");
    put_file("env/etc/conda/env_vars.d/p.json", "{\"A\": \"package\", \"B\": \"package\"}");
    put_file("env/conda-meta/state", "{\"env_vars\": {\"B\": \"it's $mine\"}}");
    shell("mkdir env/bin; ln -s /usr/bin/python3 env/bin/python");
    rig->place = (struct place){.conda = playground_path("env"),
                                .cann_script = playground_path("set_env.sh")};
    assert_string_equal(output_of(rig, "echo \"$ORDER $A $B $OPTIM_PYTHON ${PATH%%:*}\""),
                        internf("cann,env package it's $mine %s/bin/python %s/bin\n",
                                rig->place.conda, rig->place.conda));

    struct far_command command = {
        .script = "python3 -c 'import optim_card, os, sys; print(sys.executable)'; "
                  "echo \"${PYTHONPATH#*:}\""};
    g_auto(ProcessResult) result = {0};

    assert_true(link_run(rig_link(rig), &command, &result, NULL));
    assert_string_equal(result.out->str, internf("%s/bin/python\n/cann\n", rig->place.conda));
}

static void a_real_conda_environment_with_the_oldest_python_serves(void **state)
{
    struct far_rig *rig = *state;
    const char *tool = shell("command -v micromamba || command -v conda || true");
    struct far_command command = {.script = "python3 -c 'import sys; print(sys.version[:3], "
                                            "sys.prefix)'"};
    g_auto(ProcessResult) result = {0};

    if (!is_full_run() || !*tool) {
        print_message("runs with --full, and needs micromamba or conda on PATH\n");
        skip();
    }
    rig->place = (struct place){.conda = path_join(rig->playground, "env")};
    shell(internf("HOME=%s '%s' create -q -y -p %s --override-channels -c conda-forge python=3.8",
                  (const char *)rig->playground, tool, rig->place.conda));
    assert_true(link_run(rig_link(rig), &command, &result, NULL));
    assert_string_equal(result.out->str, internf("3.8 %s\n", rig->place.conda));
}

static void a_script_that_is_late_ends_there_too(void **state)
{
    struct far_rig *rig = *state;

    add_container(rig);
    /* On a slow machine the time may be up before the script has begun. */
    for (double timeout_s = 0.2; !g_strcmp0(shell("cat pid || true"), ""); timeout_s *= 2) {
        g_auto(ProcessResult) result = {0};

        assert_true(route_run(rig_route(rig), &rig->place, "sleep 600 & echo $! >\"$1\"; wait",
                              (const char *[]){playground_path("pid"), NULL}, timeout_s, &result,
                              NULL));
        assert_true(result.timed_out);
    }
    await_end("pid");
}

static void *run_one(void *rig)
{
    g_auto(ProcessResult) result = {0};
    bool ran = route_run(rig_route(rig), &(struct place){0}, "sleep 0.2", NULL, 0, &result, NULL);

    return ran && result.exit_code == 0 ? rig : NULL;
}

static void many_scripts_at_once_share_one_login(void **state)
{
    GThread *threads[12];

    rig_route(*state);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new("script", run_one, *state);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        assert_non_null(g_thread_join(threads[i]));
    assert_string_equal(rig_sshd(*state, "sshd_logins"), "1");
}

static void a_jump_host_is_used(void **state)
{
    struct far_rig *rig = *state;

    shell(
        internf("cd %s; sed 's/^Host card/Host gate/' config >gate; cat gate >>config", rig->sshd));
    strings_add(&rig->settings.ssh_options, "-J");
    strings_add(&rig->settings.ssh_options, "gate");
    assert_string_equal(output_of(rig, "echo there"), "there\n");
    assert_string_equal(rig_sshd(rig, "sshd_logins"), "2");
}

static void a_refused_login_is_explained(void **state)
{
    struct far_rig *rig = *state;
    GError *error = NULL;

    put_file(path_join(rig->sshd, "key.pub"), "");
    assert_null(route_open(&rig->settings, &error));
    expect_error(&error, STATUS_ENVIRONMENT, 0, "Permission denied");
    rig->settings.ssh = "-V";
    assert_null(route_open(&rig->settings, &error));
    expect_error(&error, STATUS_BAD_INPUT, 0, "no ssh destination");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOCAL_TEST(the_result_is_the_scripts_alone_through_every_layer),
        SSH_TEST(the_result_is_the_scripts_alone_through_every_layer),
        LOCAL_TEST(a_conda_environment_is_activated_without_conda),
        SSH_TEST(a_real_conda_environment_with_the_oldest_python_serves),
        SSH_TEST(a_script_that_is_late_ends_there_too),
        SSH_TEST(many_scripts_at_once_share_one_login),
        SSH_TEST(a_jump_host_is_used),
        SSH_TEST(a_refused_login_is_explained),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
