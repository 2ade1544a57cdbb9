/* The operator's own pytest files, run by optim_card.own_tests against an installation. */
#include "base/files.h"
#include "base/printout.h"
#include "card/caller.h"
#include "workspace/file_kinds.h"

#include <string.h>

enum event_kind { EVENT_BEGIN, EVENT_RESULT, EVENT_LIBRARY, EVENT_PACKAGE, EVENT_END };
static const char *const event_names[] = {"begin", "result", "library", "package", "end", NULL};

struct event {
    enum event_kind kind;
    const char *name;
    enum case_status status;
    const char *message;
    const char *digest;
};
static const struct field event_fields[] = {
    FIELD(struct event, kind, ENUM, event_names),
    FIELD(struct event, name, STRING, NULL),
    FIELD(struct event, status, ENUM, case_status_names),
    FIELD(struct event, message, STRING, NULL),
    FIELD(struct event, digest, STRING, NULL),
};
static const struct record_type event_type = RECORD_TYPE(struct event, event_fields);

/* The file called `name` in the operator's test folder, else the first below the project's. */
static const char *find_file(const GArray *files, const struct op *op, const char *name)
{
    if (strings_contain(files, path_join(op->test_folder, name)))
        return path_join(op->test_folder, name);
    EACH (const char *, file, files)
        if (strcmp(name_of(*file), name) == 0 &&
            (path_below("tests", *file) || path_below("test", *file)))
            return *file;
    return NULL;
}

/* Under the two names that the ascend-kernel template and its skills give them. */
static GArray *find_files(const struct installation *installation, const struct op *op)
{
    const char *const names[] = {internf("test_%s.py", op->name),
                                 internf("test_%s_precision.py", op->name)};
    GArray *found = NULL;

    if (op->tests_file)
        strings_add(&found, op->tests_file);
    for (size_t i = 0; !op->tests_file && i < G_N_ELEMENTS(names); i++) {
        const char *file = find_file(installation->files, op, names[i]);

        if (file)
            strings_add(&found, file);
    }
    return found;
}

static char *format_request(const struct installation *installation, const GArray *files)
{
    const char *package =
        cJSON_GetStringValue(cJSON_GetObjectItem(installation->loading, "package"));
    g_autoptr(cJSON) request = cJSON_CreateObject();
    cJSON *libraries = cJSON_AddArrayToObject(request, "libraries");

    EACH (const struct built_library, library, installation->libraries)
        cJSON_AddItemToArray(libraries, cJSON_CreateString(library->path));
    cJSON_AddItemToObject(request, "files",
                          cJSON_CreateStringArray(array_begin(files), (int)files->len));
    cJSON_AddStringToObject(request, "package", package ? package : "");
    cJSON_AddNumberToObject(request, "device", installation->card->facts.device);
    cJSON_AddNumberToObject(request, "seed", (double)(installation->card->config->seed % G_MAXINT));
    return cJSON_PrintUnformatted(request);
}

static GArray *parse_events(const char *printed)
{
    g_auto(GStrv) lines = g_strsplit(printed, "\n", -1);
    GArray *events = NULL;

    for (char **line = lines; *line; line++) {
        g_autoptr(cJSON) json = cJSON_Parse(*line);
        struct event event = {0};

        if (cJSON_HasObjectItem(json, "kind") &&
            record_from_json(&event_type, &event, json, NULL) && event.name)
            APPEND(&events, &event);
    }
    return events;
}

static bool was_built(const struct installation *installation, const struct event *event)
{
    EACH (const struct built_library, library, installation->libraries)
        if (library->digest == event->digest)
            return true;
    return event->kind == EVENT_PACKAGE && path_below(installation->folder, event->name);
}

static bool check_no_stranger(const struct installation *installation, const GArray *events,
                              GError **err)
{
    EACH (const struct event, event, events)
        if ((event->kind == EVENT_LIBRARY || event->kind == EVENT_PACKAGE) &&
            !was_built(installation, event))
            return fail(err, STATUS_ENVIRONMENT,
                        "the project's tests loaded %s, which is not from the build under test. "
                        "Have them import the installed package, and uninstall any other copy",
                        event->name);
    return true;
}

static bool has_event(const GArray *events, enum event_kind kind, const char *digest)
{
    EACH (const struct event, event, events)
        if (event->kind == kind && event->digest == digest)
            return true;
    return false;
}

/* By the libraries that a call needs, or by the package if none is known to be needed. */
static bool build_was_loaded(const struct installation *installation, const GArray *events)
{
    bool needs_library = false;

    EACH (const struct built_library, library, installation->libraries) {
        if (library->is_mapped && !has_event(events, EVENT_LIBRARY, library->digest))
            return false;
        needs_library |= library->is_mapped;
    }
    return needs_library || has_event(events, EVENT_PACKAGE, NULL);
}

static void add_test(struct own_tests *tests, const char *name, enum case_status status,
                     const char *message)
{
    const struct own_test test = {name && *name ? name : tests->source, status, message};

    APPEND(&tests->tests, &test);
}

static const char *sudden_end(const struct process_result *result, double timeout_s)
{
    if (result->timed_out)
        return internf("did not finish within %g s", timeout_s);
    if (result->signal)
        return internf("was ended by signal %d", result->signal);
    return internf("exited with %d before its end", result->exit_code);
}

static void add_results(struct own_tests *tests, const struct installation *installation,
                        const GArray *events, const struct process_result *result)
{
    const char *trouble = sudden_end(result, installation->card->config->npu.build_timeout_s);
    const char *running = NULL;
    bool is_proven = build_was_loaded(installation, events);

    EACH (const struct event, event, events) {
        if (event->kind == EVENT_BEGIN)
            running = event->name;
        if (event->kind == EVENT_END)
            trouble = event->message;
        if (event->kind != EVENT_RESULT)
            continue;
        running = NULL;
        if (event->status == CASE_PASS && !is_proven)
            add_test(tests, event->name, CASE_SKIP, "it passed without loading this build");
        else
            add_test(tests, event->name, event->status, event->message);
    }
    if (trouble)
        add_test(tests, running, CASE_FAIL,
                 printout_after(internf("pytest %s", trouble), result->errors->str));
    if (!tests->tests)
        add_test(tests, NULL, CASE_SKIP, "pytest found no test in it");
}

bool installation_test(const struct installation *installation, const struct op *op,
                       struct own_tests *tests, GError **err)
{
    g_autoptr(GArray) files = find_files(installation, op);
    g_auto(ProcessResult) result = {0};

    *tests = (struct own_tests){0};
    if (!files)
        return true;
    if (op->tests_file && !strings_contain(installation->files, op->tests_file))
        return fail(err, STATUS_BAD_INPUT,
                    "there is no file %s, which " CONFIG_FILE " names as the tests of %s",
                    op->tests_file, op->name);
    g_autofree char *request = format_request(installation, files);
    const struct far_command command = {
        .script = internf("%s\nexec \"$OPTIM_PYTHON\" -m optim_card.own_tests \"$1\"",
                          installation->activation),
        .arguments = (const char *const[]){request, NULL},
        .folder = installation->tree,
        .timeout_s = installation->card->config->npu.build_timeout_s};

    if (!card_check_order(installation->card, err) ||
        !link_run(installation->card->link, &command, &result, err))
        return false;
    g_autoptr(GArray) events = parse_events(result.out->str);

    if (!check_no_stranger(installation, events, err))
        return false;
    tests->source = strings_join(files, ", ");
    add_results(tests, installation, events, &result);
    return true;
}
