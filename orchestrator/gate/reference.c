#include "orchestrator/gate/reference.h"

#include "base/files.h"
#include "base/memo.h"
#include "base/parallel.h"
#include "base/python.h"
#include "orchestrator/gate/identity.h"

#include <string.h>

static const char *digest_file(const struct session *session, GError **err)
{
    g_autoptr(GBytes) content =
        file_read(path_join(session->project.root, session->op.reference_file), err);

    return content ? digest_bytes(g_bytes_get_data(content, NULL), g_bytes_get_size(content))
                   : NULL;
}

/* Now, since a runner ends with the thread that starts it. Takes over `reference`. */
static struct reference *start_others(struct reference *reference, const struct session *session,
                                      GError **err)
{
    struct runner *runners = reference->runners;

    for (int i = 1; i < reference->runner_count; i++)
        if (!runner_start(&runners[i], session, runners[0].python, err)) {
            reference_close(reference);
            return NULL;
        }
    return reference;
}

/* Another interpreter is no cure for a full disk. What a running one does wrong names the file. */
static bool is_pythons_fault(const GError *error, const struct runner *runner, bool has_started)
{
    return error_status(error) == STATUS_ENVIRONMENT &&
           (has_started ? error_location(error).file : runner->folder);
}

struct reference *reference_open(const struct session *session, GError **err)
{
    const char *configured = session->project.config.python;
    bool is_path = configured && strchr(configured, '/');
    g_autoptr(GArray) pythons =
        python_candidates(is_path ? path_join(session->project.root, configured) : configured);
    const char *cause = "there is no python3 on PATH";
    const char *digest = digest_file(session, err);

    if (!digest)
        return NULL;
    EACH (const char *, python, pythons) {
        g_auto(Exchange) exchange = {.action = "inspect"};
        g_autoptr(GError) error = NULL;
        struct runner runner;
        bool has_started = runner_start(&runner, session, *python, &error);

        if (has_started && exchange_run(&exchange, session, &runner, &error) && !exchange.missing) {
            struct reference reference = {
                .versions = exchange.version,
                .digest = digest,
                .fingerprint = exchange.fingerprint,
                .uses_torch = exchange.uses_torch,
                .makes_inputs = exchange.makes_inputs,
                .is_model = exchange.is_model,
                .runners = {runner},
                .runner_count =
                    exchange.uses_torch ? 1 : MIN(session->project.config.jobs, MOST_RUNNERS),
            };

            return start_others(g_memdup2(&reference, sizeof reference), session, err);
        }
        worker_stop(&runner.worker);
        if (error && !is_pythons_fault(error, &runner, has_started)) {
            g_propagate_error(err, g_steal_pointer(&error));
            return NULL;
        }
        cause = error ? intern(error->message)
                      : internf("%s cannot import %s", *python, exchange.missing);
    }
    (void)fail_at(err, STATUS_ENVIRONMENT, session->op.reference_file, 0,
                  "no Python can run the reference: %s. Install what is missing, or name another "
                  "interpreter with `python:` in optim.yaml",
                  cause);
    return NULL;
}

void reference_close(struct reference *reference)
{
    for (int i = 0; reference && i < reference->runner_count; i++)
        worker_stop(&reference->runners[i].worker);
    g_free(reference);
}

bool reference_is_model(const struct reference *reference)
{
    return reference && reference->is_model;
}

bool reference_makes_inputs(const struct reference *reference)
{
    return reference && reference->makes_inputs;
}

const char *reference_identity(const struct reference *reference)
{
    if (!reference)
        return "none";
    return reference->may_vary ? NULL : reference->fingerprint;
}

bool reference_ask(const struct session *session, struct exchange *exchange, GError **err)
{
    const char *identity = identity_of_values(session);
    const char *key = MEMO_KEY("exchange", identity, record_digest(&exchange_type, exchange, NULL));
    struct exchange reply;

    if (memo_recall(key, &exchange_type, &reply, NULL)) {
        exchange_clear(exchange);
        *exchange = reply;
        return true;
    }
    if (!exchange_run(exchange, session, &session->reference->runners[0], err))
        return false;
    bool is_kept = identity_of_values(session) == identity;

    EACH (const struct answer, answer, exchange->answers)
        is_kept &= !answer->error;
    if (is_kept)
        memo_keep(key, &exchange_type, exchange, NULL);
    return true;
}

bool reference_warm_up(const struct session *session, GError **err)
{
    g_auto(Exchange) exchange = {.action = "reference"};

    return !session->reference || reference_ask(session, &exchange, err);
}

/* The samples of one set, dealt out to `share_count` processes. */
struct deal {
    const struct session *session;
    struct sample_set *set;
    size_t first;
    size_t share_count;
    size_t *shares;    /* the process of each sample */
    bool wants_inputs; /* else expected outputs */
};

/* Constant weights would hide a wrong index into them, which may show on new shapes only. Some of
 * those keep them, so that a baseline which ignores its weights still has shapes that count. */
static bool varies_weights(const struct sample *sample)
{
    bool is_new_shape = sample->kind == SAMPLE_SHAPE || sample->kind == SAMPLE_CONSTANT ||
                        sample->kind == SAMPLE_MIXED;

    return sample->fill != FILL_RANDOM || (is_new_shape && sample->seed % 4 != 0);
}

static bool add_task(const struct deal *deal, struct exchange *exchange, size_t index, GError **err)
{
    const struct sample *sample = AT(deal->set->samples, struct sample, index);
    struct task *task = exchange_add(exchange, deal->session, &sample->spec, err);

    if (!task)
        return false;
    task->fill = sample->fill;
    task->varies_weights = varies_weights(sample);
    task->seed = (int64_t)(sample->seed >> 1);
    task->prefix =
        internf("%s/%s-%zu", deal->set->folder, deal->wants_inputs ? "input" : "expected", index);
    EACH (const struct value, argument, sample->call.arguments)
        record_copy(&value_type, APPEND(&task->arguments, argument), argument);
    return true;
}

/* What make_inputs() returned goes through the same binding as the inputs of a case. */
static bool take_arguments(const struct session *session, struct sample *sample,
                           const GArray *values, GError **err)
{
    const struct schema *schema = &session->op.schema;
    g_autoptr(GArray) inputs = NULL;
    GArray *bound = NULL;

    EACH (const struct value, value, values) {
        struct case_input input = {.value = *value};

        APPEND(&inputs, &input);
    }
    struct case_spec made = {.at = {session->op.reference_file, 0}, .inputs = inputs};
    bool fits = case_bind(&made, schema, &bound, err);

    for (guint i = 0; fits && i < LENGTH(bound); i++)
        sample_add_argument(sample, schema, &AT(bound, struct case_input, i)->value);
    record_list_free(&case_input_type, &bound);
    return fits;
}

static bool take_answer(const struct deal *deal, struct sample *sample, const struct answer *answer,
                        GError **err)
{
    if (answer->error && sample->kind == SAMPLE_PERF)
        return fail_at(err, STATUS_BAD_INPUT, deal->session->op.reference_file, answer->line,
                       "%s, on the case at %s:%d", answer->error, sample->spec.at.file,
                       sample->spec.at.line);
    *(deal->wants_inputs ? &sample->problem : &sample->rejection) = answer->error;
    if (answer->error)
        return true;
    EACH (const char *, name, answer->to_draw)
        strings_add(&sample->to_draw, *name);
    if (deal->wants_inputs)
        return take_arguments(deal->session, sample, answer->values, err);
    g_autoptr(GArray) outputs = values_tensors(answer->values);

    EACH (const struct tensor, output, outputs)
        record_copy(&tensor_type, APPEND(&sample->expected, output), output);
    sample->reference_count = outputs->len;
    return true;
}

static bool run_share(void *context, size_t share, GError **err)
{
    const struct deal *deal = context;
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    g_auto(Exchange) exchange = {.action = deal->wants_inputs ? "make_inputs" : "reference"};

    for (size_t i = deal->first; i < LENGTH(deal->set->samples); i++) {
        struct sample *sample = AT(deal->set->samples, struct sample, i);

        if (sample->problem || sample->original || deal->shares[i] != share)
            continue;
        if (!add_task(deal, &exchange, i, err))
            return false;
        g_ptr_array_add(asked, sample);
    }
    if (asked->len > 0 &&
        !exchange_run(&exchange, deal->session, &deal->session->reference->runners[share], err))
        return false;
    g_assert(LENGTH(exchange.answers) == asked->len);
    for (guint i = 0; i < asked->len; i++)
        if (!take_answer(deal, asked->pdata[i], AT(exchange.answers, struct answer, i), err))
            return false;
    return true;
}

static int largest_first(const void *a, const void *b)
{
    int64_t first = sample_elements(*(struct sample *const *)a);
    int64_t second = sample_elements(*(struct sample *const *)b);

    return (first < second) - (first > second);
}

/* A few large cases take most of the time, so each goes to the process that has the least yet. */
static void deal_out(const struct deal *deal)
{
    const struct sample *samples = array_begin(deal->set->samples);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    int64_t loads[MOST_RUNNERS] = {0};

    for (size_t i = deal->first; i < LENGTH(deal->set->samples); i++)
        if (!samples[i].problem && !samples[i].original)
            g_ptr_array_add(order, (void *)&samples[i]);
    g_ptr_array_sort(order, largest_first);
    for (guint i = 0; i < order->len; i++) {
        const struct sample *sample = order->pdata[i];
        size_t least = 0;

        for (size_t share = 1; share < deal->share_count; share++)
            least = loads[share] < loads[least] ? share : least;
        deal->shares[sample - samples] = least;
        loads[least] += 1 + sample_elements(sample);
    }
}

static bool run_shares(const struct session *session, struct sample_set *set, size_t first,
                       bool wants_inputs, GError **err)
{
    int count = session->reference->runner_count;
    g_autofree size_t *shares = g_new0(size_t, LENGTH(set->samples) + 1);
    struct deal deal = {session, set, first, count, shares, wants_inputs};

    if (digest_file(session, NULL) != session->reference->digest)
        return fail_at(err, STATUS_BAD_INPUT, session->op.reference_file, 0,
                       "the reference changed while optim was using it. Start again");
    deal_out(&deal);
    return parallel_for(count, count, run_share, &deal, err);
}

bool reference_make_inputs(const struct session *session, struct sample_set *set, size_t first,
                           GError **err)
{
    return run_shares(session, set, first, true, err);
}

bool reference_expect(const struct session *session, struct sample_set *set, size_t first,
                      GError **err)
{
    return run_shares(session, set, first, false, err);
}
