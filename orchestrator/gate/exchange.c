#include "orchestrator/gate/exchange.h"

#include "base/files.h"
#include "base/paths.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/reference.h"

#include <string.h>

/* Time to import a large library, on top of the time-out for each case. */
enum { START_SECONDS = 60 };

/* Sets of strings keep one order. Arrays of up to 32 MiB reuse memory: getting it anew from the
 * system for each would take as long as a simple reference does. */
static const char *const environment[] = {"PYTHONHASHSEED=0", "MALLOC_MMAP_THRESHOLD_=33554432",
                                          "MALLOC_TRIM_THRESHOLD_=268435456", NULL};

/* A parameter of the operator, as the runner knows it. */
struct wanted {
    const char *name;
    enum value_kind kind;
    bool may_lack;
    GArray *dtypes;         /* names, "" for one that optim lacks */
    const char *expression; /* from optim.yaml */
};
static const struct field wanted_fields[] = {
    FIELD(struct wanted, name, STRING, NULL),
    FIELD(struct wanted, kind, ENUM, value_kind_names),
    FIELD(struct wanted, may_lack, BOOL, NULL),
    FIELD_LIST(struct wanted, dtypes, STRING, NULL),
    FIELD(struct wanted, expression, STRING, NULL),
};
static const struct record_type wanted_type = RECORD_TYPE(struct wanted, wanted_fields);

static const struct field task_fields[] = {
    FIELD(struct task, case_json, STRING, NULL),
    FIELD(struct task, is_users, BOOL, NULL),
    FIELD(struct task, fill, ENUM, fill_names),
    FIELD(struct task, varies_weights, BOOL, NULL),
    FIELD(struct task, seed, INT64, NULL),
    FIELD(struct task, prefix, STRING, NULL),
    FIELD_LIST(struct task, stated, RECORD, &case_input_type),
    FIELD_LIST(struct task, arguments, RECORD, &value_type),
};
static const struct record_type task_type = RECORD_TYPE(struct task, task_fields);

static const struct field rung_fields[] = {
    FIELD(struct rung, sizes, STRING, NULL),
    FIELD(struct rung, elements, INT64, NULL),
    FIELD_LIST(struct rung, nearby, STRING, NULL),
};
static const struct record_type rung_type = RECORD_TYPE(struct rung, rung_fields);

static const struct field ladder_fields[] = {FIELD_LIST(struct ladder, rungs, RECORD, &rung_type)};
static const struct record_type ladder_type = RECORD_TYPE(struct ladder, ladder_fields);

static const struct field answer_fields[] = {
    FIELD(struct answer, error, STRING, NULL),
    FIELD(struct answer, line, INT, NULL),
    FIELD_LIST(struct answer, values, RECORD, &value_type),
    FIELD_LIST(struct answer, to_draw, STRING, NULL),
    FIELD_LIST(struct answer, outputs, RECORD, &tensor_type),
    FIELD(struct answer, work, INT64, NULL),
    FIELD_LIST(struct answer, mappings, STRING, NULL),
    FIELD_LIST(struct answer, ladders, RECORD, &ladder_type),
};
const struct record_type answer_type = RECORD_TYPE(struct answer, answer_fields);

static const struct field exchange_fields[] = {
    FIELD(struct exchange, action, STRING, NULL),
    FIELD_LIST(struct exchange, tasks, RECORD, &task_type),
    FIELD_LIST(struct exchange, parameters, RECORD, &wanted_type),
    FIELD(struct exchange, element_limit, INT64, NULL),
    FIELD_LIST(struct exchange, answers, RECORD, &answer_type),
    FIELD(struct exchange, failure, RECORD, &answer_type),
    FIELD(struct exchange, missing, STRING, NULL),
    FIELD(struct exchange, version, STRING, NULL),
    FIELD(struct exchange, makes_inputs, BOOL, NULL),
    FIELD(struct exchange, is_model, BOOL, NULL),
    FIELD(struct exchange, uses_torch, BOOL, NULL),
    FIELD(struct exchange, fingerprint, STRING, NULL),
};
const struct record_type exchange_type = RECORD_TYPE(struct exchange, exchange_fields);

void exchange_clear(struct exchange *exchange)
{
    record_clear(&exchange_type, exchange);
}

bool runner_start(struct runner *runner, const struct session *session, const char *python,
                  GError **err)
{
    *runner = (struct runner){.python = python, .folder = session_folder(session, err)};
    /* -B and the folder keep __pycache__ and stray files out of the user's tree. */
    struct process process = {
        .argv =
            (const char *[]){python, "-B", paths_data("python/reference_runner.py"),
                             path_join(session->project.root, session->op.reference_file), NULL},
        .folder = runner->folder,
        .environment = environment,
    };

    return runner->folder && worker_start(&runner->worker, &process, err);
}

struct task *exchange_add(struct exchange *exchange, const struct session *session,
                          const struct case_spec *spec, GError **err)
{
    g_autofree char *json = case_format(spec);
    struct task task = {.case_json = intern(json), .is_users = spec->at.file != NULL};

    if (reference_is_model(session->reference) &&
        !case_bind_partly(spec, &session->op.schema, &task.stated, err))
        return NULL;
    return APPEND(&exchange->tasks, &task);
}

static bool add_parameters(struct exchange *exchange, const struct op *op, GError **err)
{
    EACH (const struct parameter, parameter, op->schema.parameters) {
        struct wanted wanted = {.name = parameter->name,
                                .kind = parameter->kind,
                                .may_lack = parameter->optional || parameter->has_default};

        EACH (const enum optim_dtype, dtype, parameter->dtypes)
            strings_add(&wanted.dtypes, *dtype == OPTIM_DTYPE_COUNT ? "" : dtype_names[*dtype]);
        APPEND(&exchange->parameters, &wanted);
    }
    EACH (const struct bound_parameter, bound, op->binding) {
        struct wanted *named = NULL;

        EACH (struct wanted, wanted, exchange->parameters)
            if (strcmp(wanted->name, bound->parameter) == 0)
                named = wanted;
        if (!named)
            return fail_at(err, STATUS_BAD_INPUT, CONFIG_FILE, bound->line,
                           "'%s' is no parameter of '%s'; mend or remove it", bound->parameter,
                           op->schema.text);
        named->expression = bound->expression;
    }
    return true;
}

static const char *last_line(GString *output)
{
    const char *line = strrchr(g_strchomp(output->str), '\n');

    return line ? line + 1 : output->str;
}

bool exchange_run(struct exchange *exchange, const struct session *session, struct runner *runner,
                  GError **err)
{
    const char *file = session->op.reference_file;
    double timeout_s = START_SECONDS + session->project.config.timeout_s * LENGTH(exchange->tasks);
    g_auto(ProcessResult) result = {0};
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);

    exchange->element_limit = CASE_ELEMENT_LIMIT;
    if (!add_parameters(exchange, &session->op, err) ||
        !record_save(&exchange_type, exchange, path_join(runner->folder, "request.json"), err))
        return false;
    exchange_clear(exchange);
    if (!worker_ask(&runner->worker, timeout_s, &result, err))
        return false;
    if (result.timed_out)
        return fail_at(err, STATUS_BAD_INPUT, file, 0,
                       "the reference did not finish in %.0f s. Mend it, or raise --timeout",
                       timeout_s);
    if (!runner->worker.child)
        return fail_at(err, STATUS_ENVIRONMENT, file, 0,
                       "%s stopped while it ran the reference: %s", runner->python,
                       result.signal ? g_strsignal(result.signal) : last_line(result.errors));
    if (!record_load(&exchange_type, exchange, path_join(runner->folder, "reply.json"), err))
        return false;
    if (session->reference && exchange->fingerprint != session->reference->fingerprint)
        session->reference->may_vary = true;
    return !exchange->failure.error || fail_at(err, STATUS_BAD_INPUT, file, exchange->failure.line,
                                               "%s", exchange->failure.error);
}
