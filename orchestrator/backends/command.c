/* The user's own commands as a back end. Each build has a copy of the project to run them in. */
#include "base/files.h"
#include "base/printout.h"
#include "base/process.h"
#include "card/install/build_log.h"
#include "orchestrator/backends/backend.h"
#include "workspace/latency_file.h"
#include "workspace/work_copy.h"

struct commands {
    struct backend_client client;
    const struct command_settings *settings;
    const char *soc; /* NULL unless the user named one */
    GMutex lock;     /* one command at a time: an install may be global, and the device is shared */
    GHashTable *versioned;
    int builds_made;
    GPtrArray *builds; /* struct command_build, the oldest first */
    const struct command_build *installed;
    GArray *case_names; /* of the last table that was read */
};

struct command_build {
    struct commands *commands;
    const char *folder;
};

/* ---- Running a command ---- */

/* NULL unsets the variable, which may have come from the user's shell. */
static const char *variable(const char *name, const char *value)
{
    return value ? internf("%s=%s", name, value) : name;
}

/* `sweep` is NULL except for `measure`. The others speak only by their exit status, so any line of
 * theirs that fails ends them. */
static bool run_command(const struct command_build *build, const char *command,
                        const struct sweep_request *sweep, struct process_result *result,
                        GError **err)
{
    const struct commands *commands = build->commands;
    const struct project *project = commands->client.project;
    const char *cases = path_join(project->root, commands->client.op->cases_file);
    const char *const environment[] = {
        variable("OPTIM_OP", commands->client.op->name),
        variable("OPTIM_PROJECT", project->root),
        variable("OPTIM_CASES", path_is_file(cases) ? cases : NULL),
        variable("OPTIM_SOC", commands->soc),
        variable("OPTIM_SEED", internf("%" G_GINT64_FORMAT, project->config.seed)),
        variable("OPTIM_SAMPLES", sweep ? internf("%d", sweep->samples) : NULL),
        variable("OPTIM_WARMUP", sweep ? internf("%d", sweep->warmup) : NULL),
        variable("OPTIM_REGIME", project->config.timing.graph ? "graph" : "eager"),
        NULL};
    const char *script = sweep ? command : internf("set -e; exec 2>&1; %s", command);
    const char *const argv[] = {"bash", "-o", "pipefail", "-c", script, NULL};

    return process_run(
        &(struct process){argv, build->folder, environment, commands->settings->timeout_s}, result,
        err);
}

/* How the command of that name went wrong; NULL if it did not. */
static const char *bad_ending(const struct commands *commands, const char *name,
                              const struct process_result *result)
{
    if (result->timed_out)
        return internf("the %s command did not end within %g s (`command: timeout:`)", name,
                       commands->settings->timeout_s);
    if (result->signal)
        return internf("the %s command was ended by signal %d (%s)", name, result->signal,
                       g_strsignal(result->signal));
    return result->exit_code ? internf("the %s command exited with %d", name, result->exit_code)
                             : NULL;
}

/* ---- Building ---- */

/* Makes `build` the installed one. `status` is that of a failure. */
static bool install(const struct command_build *build, enum status status, GError **err)
{
    struct commands *commands = build->commands;
    g_auto(ProcessResult) result = {0};

    if (!commands->settings->install || commands->installed == build)
        return true;
    commands->installed = NULL;
    if (!run_command(build, commands->settings->install, NULL, &result, err))
        return false;
    const char *ending = bad_ending(commands, "install", &result);

    if (ending)
        return fail(err, status, "%s", printout_after(ending, result.out->str));
    commands->installed = build;
    return true;
}

/* A script may lose the compiler's exit status, so its errors count too. */
static bool compile(const struct command_build *build, GError **err)
{
    struct commands *commands = build->commands;
    g_auto(ProcessResult) result = {0};

    if (!commands->settings->build)
        return true;
    g_autoptr(GArray) files = folder_walk(build->folder);

    commands->installed = NULL; /* the build may install too */
    if (!run_command(build, commands->settings->build, NULL, &result, err))
        return false;
    const char *ending = bad_ending(commands, "build", &result);
    struct build_log log = {.text = result.out->str, .tree = build->folder, .files = files};

    return (!ending && !build_log_blames_source(&log)) || build_log_fail(&log, ending, err);
}

/* A build that was turned down must not stay installed, so the oldest one takes its place. */
static void command_discard(void *program)
{
    struct command_build *build = program;
    struct commands *commands = build->commands;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&commands->lock);

    g_ptr_array_remove(commands->builds, build);
    if (commands->installed == build)
        commands->installed = NULL;
    if (!commands->installed && commands->builds->len > 0)
        install(commands->builds->pdata[0], STATUS_ENVIRONMENT, NULL);
    path_remove(build->folder);
    g_free(build);
}

static bool make_build(struct command_build *build, const char *tree, GError **err)
{
    struct commands *commands = build->commands;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&commands->lock);

    build->folder = internf("%s/command-%03d", commands->client.scratch, ++commands->builds_made);
    g_ptr_array_add(commands->builds, build);
    return work_copy_make(&(struct work_copy){build->folder, intern(tree),
                                              intern(commands->client.project->root),
                                              commands->versioned},
                          err) &&
           compile(build, err) && install(build, STATUS_BAD_INPUT, err);
}

/* The working tree always adds its files, whatever the request's fallback: a build that does
 * without them says nothing of what `check` and `measure` need. */
static void *command_build(const struct backend *backend, const struct build_request *request,
                           GError **err)
{
    struct command_build *build = g_new0(struct command_build, 1);

    build->commands = backend->state;
    if (!make_build(build, request->root, err))
        g_clear_pointer(&build, command_discard);
    return build;
}

/* ---- Checking and measuring ---- */

static bool command_test(const void *program, struct own_tests *tests, GError **err)
{
    const struct command_build *build = program;
    const char *check = build->commands->settings->check;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&build->commands->lock);
    g_auto(ProcessResult) result = {0};

    *tests = (struct own_tests){.source = check, .is_binding = true};
    if (!check)
        return true;
    if (!install(build, STATUS_ENVIRONMENT, err) || !run_command(build, check, NULL, &result, err))
        return false;
    const char *ending = bad_ending(build->commands, "check", &result);
    struct own_test test = {intern("check"), ending ? CASE_FAIL : CASE_PASS,
                            ending ? printout_after(ending, result.out->str) : NULL};

    APPEND(&tests->tests, &test);
    return true;
}

/* Why the table cannot be trusted; NULL if it can. `unread` is what its reader said, if anything.
 */
static const char *table_fault(const struct commands *commands, const struct process_result *result,
                               const GError *unread)
{
    const char *ending = bad_ending(commands, "measure", result);

    if (ending)
        return printout_after(ending, (result->errors->len ? result->errors : result->out)->str);
    if (result->out->len >= PROCESS_OUTPUT_LIMIT)
        return internf("the measure command printed more than %s. Send its log to stderr",
                       text_bytes(PROCESS_OUTPUT_LIMIT));
    if (!unread)
        return NULL;
    return printout_after(internf("in the measure command's stdout, %s", unread->message),
                          (result->out->len ? result->out : result->errors)->str);
}

/* Fails every case, also those that the command did not come to. If it has never named one, it is
 * the command that does not work, and not a build. */
static bool fail_cases(const struct commands *commands, const char *why, GArray **series,
                       GError **err)
{
    if (commands->case_names)
        record_list_free(&case_time_type, series);
    EACH (const char *, name, commands->case_names)
        APPEND(series, &(struct case_time){.name = *name});
    EACH (struct case_time, time, *series)
        case_time_mark(time, CASE_FAIL, why);
    return *series || fail(err, STATUS_ENVIRONMENT, "%s", why);
}

static bool command_time(const void *program, const struct sweep_request *request, GArray **series,
                         GError **err)
{
    const struct command_build *build = program;
    struct commands *commands = build->commands;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&commands->lock);
    g_auto(ProcessResult) result = {0};
    g_autoptr(GError) unread = NULL;

    *series = NULL;
    if (request->reference_file)
        return true;
    if (!install(build, STATUS_ENVIRONMENT, err) ||
        !run_command(build, commands->settings->measure, request, &result, err))
        return false;
    if (!latency_output_read(result.out, request->folder, series, &unread) &&
        error_status(unread) != STATUS_BAD_INPUT)
        return fail(err, error_status(unread), "%s", unread->message);
    const char *fault = table_fault(commands, &result, unread);

    if (fault)
        return fail_cases(commands, fault, series, err);
    g_clear_pointer(&commands->case_names, g_array_unref);
    EACH (struct case_time, time, *series)
        strings_add(&commands->case_names, time->name);
    return true;
}

/* ---- Opening ---- */

static const char *describe(const struct command_settings *settings)
{
    const char *const parts[][2] = {{"build", settings->build},
                                    {"install", settings->install},
                                    {"check", settings->check},
                                    {"measure", settings->measure}};
    g_autoptr(GArray) lines = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i][1])
            strings_add(&lines, internf("%s: %s", parts[i][0], parts[i][1]));
    return strings_join(lines, "; ");
}

/* The commands may drive a chip that optim does not know. */
static bool command_open(struct backend *backend, struct backend_client client, GError **err)
{
    const struct config *config = &client.project->config;
    const struct chip *chip = config->soc ? chip_find(config->soc, NULL) : NULL;
    struct commands *commands = backend->state = g_new0(struct commands, 1);

    *commands = (struct commands){.client = client,
                                  .settings = &config->command,
                                  .soc = chip ? chip->name : config->soc,
                                  .versioned = g_hash_table_new(NULL, NULL),
                                  .builds = g_ptr_array_new()};
    g_mutex_init(&commands->lock);
    if (!config->command.measure)
        return fail(err, STATUS_ENVIRONMENT,
                    "the command back end needs a measure command. Add to " CONFIG_FILE ":\n"
                    "  command:\n"
                    "    build: bash build.sh\n"
                    "    check: python3 check.py    # exits with 0 if the results are right\n"
                    "    measure: python3 time.py   # prints case,status,latency_us");
    backend->facts.soc = commands->soc ? commands->soc : SOC_UNKNOWN;
    backend->facts.flags = describe(&config->command);
    backend->chips[0] = chip ? chip : chip_find(CHIP_DEFAULT, err);
    backend->chips[1] = backend->chips[0] ? chip_sibling(backend->chips[0], err) : NULL;
    return backend->chips[1] != NULL;
}

static void command_close(struct backend *backend)
{
    struct commands *commands = backend->state;

    g_mutex_clear(&commands->lock);
    g_hash_table_unref(commands->versioned);
    g_ptr_array_unref(commands->builds);
    g_clear_pointer(&commands->case_names, g_array_unref);
    g_free(commands);
}

const struct backend_ops command_backend = {.name = "command",
                                            .open = command_open,
                                            .close = command_close,
                                            .build = command_build,
                                            .discard = command_discard,
                                            .time = command_time,
                                            .test = command_test};
