/* Nothing is measured in an environment that the user has not agreed to. */
#include "orchestrator/connect.h"
#include "orchestrator/progress.h"
#include "tests/support/playground.h"

#include <fcntl.h>
#include <pty.h>
#include <string.h>
#include <unistd.h>

#define CONDA "home/miniconda3/envs/ascend"
#define ANSWERS ".optim/environments.json"

struct attempt {
    const char *typed; /* on a terminal; NULL for no terminal */
    bool yes;
    bool is_outside_project;
    struct attempt_note note;

    const char *chosen; /* the environment's title, or NULL */
    const char *shown;
    GError *error;
};

static void machine(const char *call)
{
    shell(internf("bash -c 'source \"%s/tests/card/machine.bash\"; %s'", SOURCE_DIR, call));
}

/* It has a card, a conda environment that no PATH leads to, and a container. */
static int enter_machine(void **state)
{
    int status = playground_enter(state);

    g_setenv("HOME", playground_path("home"), TRUE);
    g_setenv("PATH", SOURCE_DIR "/tests/card/bin:/usr/bin:/bin", TRUE);
    g_setenv("STANDIN_CONTAINERS", playground_path("containers"), TRUE);
    machine("machine_conda \"$PWD/" CONDA "\" 2.6.0; machine_container lab 2.7.1");
    progress_start(VERBOSITY_QUIET, LANGUAGE_EN);
    return status;
}
#define MACHINE_TEST(test) cmocka_unit_test_setup_teardown(test, enter_machine, playground_leave)

/* Spares the search, for a test that is not about it. */
static void name_conda(const char *more)
{
    put_file("optim.yaml", internf("npu: {conda: ./" CONDA "%s}\n", more));
}

static void connect_once(struct attempt *attempt)
{
    struct project project = {.root = attempt->is_outside_project ? NULL : playground_path(".")};

    config_load(&project.config, playground_path("."), NULL);
    project.config.yes = attempt->yes;
    struct card *card = card_connect_for(&project, LANGUAGE_EN, attempt->note, &attempt->error);

    attempt->chosen = card ? card_facts_title(&card->facts).in[LANGUAGE_EN] : NULL;
    card_close(card);
    project_clear(&project);
}

/* Ends of file follow what is typed, so that a question too many is a no and never a hang. */
static struct attempt try_connect(struct attempt attempt)
{
    int input = dup(STDIN_FILENO), errors = dup(STDERR_FILENO), keyboard, terminal;
    int nothing = open("/dev/null", O_RDONLY);
    const char *keys = internf("%s\4\4\4\4", attempt.typed ? attempt.typed : "");
    g_autoptr(GString) screen = g_string_new("");
    char byte;

    assert_int_equal(openpty(&keyboard, &terminal, NULL, NULL, &(struct winsize){50, 500, 0, 0}),
                     0);
    assert_int_equal(write(keyboard, keys, strlen(keys)), strlen(keys));
    dup2(attempt.typed ? terminal : nothing, STDIN_FILENO);
    dup2(terminal, STDERR_FILENO);
    connect_once(&attempt);
    dup2(input, STDIN_FILENO);
    dup2(errors, STDERR_FILENO);
    close(terminal);
    while (read(keyboard, &byte, 1) == 1)
        g_string_append_c(screen, byte);
    attempt.shown = intern(screen->str);
    close(keyboard);
    close(nothing);
    close(input);
    close(errors);
    return attempt;
}
#define CONNECT(...) try_connect((struct attempt){__VA_ARGS__})

static void expect_choice(struct attempt attempt, const char *title)
{
    if (attempt.error)
        fail_msg("%s", attempt.error->message);
    assert_string_equal(attempt.chosen, title);
}

static void expect_refusal(struct attempt attempt, const char *words)
{
    expect_error(&attempt.error, STATUS_ENVIRONMENT, 0, words);
}

static void a_yes_holds_until_the_environment_changes(void **state)
{
    struct attempt first = CONNECT(.typed = " Y\n");

    (void)state;
    expect_choice(first, "conda environment ascend");
    assert_non_null(strstr(first.shown, "conda environment ascend; CANN unknown, torch 2.6.0+cpu, "
                                        "torch_npu 2.6.0; device 0 (Ascend910B1)."));
    assert_string_equal(file_text(CONDA "/packages/imports"), "import\n");
    assert_null(strstr(file_text(ANSWERS), "ascend"));

    expect_choice(CONNECT(.typed = NULL), "conda environment ascend");
    machine("machine_packages " CONDA "/packages 2.6.0.post3");
    expect_refusal(CONNECT(.typed = NULL), "has changed");
}

static void a_no_to_conda_offers_the_container_which_is_then_remembered(void **state)
{
    const char *title = "Python /usr/bin/python3 in container lab";

    (void)state;
    expect_choice(CONNECT(.typed = "\nyes\n"), title);
    expect_choice(CONNECT(.typed = NULL), title);
    assert_string_equal(file_text(CONDA "/packages/imports"), "import\n");
}

static void without_a_yes_nothing_is_measured_or_written(void **state)
{
    (void)state;
    name_conda("");
    expect_refusal(CONNECT(.typed = NULL), "--yes");
    expect_refusal(CONNECT(.typed = "yesterday\n"), "no environment was accepted");
    assert_false(path_is_folder(".optim"));
}

static void outside_a_project_nothing_is_remembered(void **state)
{
    (void)state;
    name_conda("");
    assert_non_null(CONNECT(.yes = true, .is_outside_project = true).chosen);
    assert_false(path_is_folder(".optim"));
}

static void a_damaged_or_newer_file_is_no_consent(void **state)
{
    (void)state;
    name_conda("");
    put_file(ANSWERS, "{\"format_version\": 1, \"agreed\": [{\"pla");
    assert_non_null(CONNECT(.yes = true).chosen);
    shell("sed -i '/format_version/s/1/2/' " ANSWERS);
    expect_refusal(CONNECT(.typed = NULL), "--yes");
}

static void the_failure_report_shows_the_demo_that_could_not_run(void **state)
{
    (void)state;
    name_conda(", device: 2");
    expect_refusal(CONNECT(.note = {"torch.abs(x)\n", "x: 8x{n}"}),
                   "demo.py content:\ntorch.abs(x)\n\ninput/output tensor shape:\nx: 8x{n}\n\n"
                   "Error:\nThere is no device 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MACHINE_TEST(a_yes_holds_until_the_environment_changes),
        MACHINE_TEST(a_no_to_conda_offers_the_container_which_is_then_remembered),
        MACHINE_TEST(without_a_yes_nothing_is_measured_or_written),
        MACHINE_TEST(outside_a_project_nothing_is_remembered),
        MACHINE_TEST(a_damaged_or_newer_file_is_no_consent),
        MACHINE_TEST(the_failure_report_shows_the_demo_that_could_not_run),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
