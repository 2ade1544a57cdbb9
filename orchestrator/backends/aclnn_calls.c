#include "orchestrator/backends/aclnn_calls.h"

#include "base/files.h"
#include "simulator/driver/driver.h"

/* Takes a failure of the simulator, and yields its words; NULL if it has been passed on. */
static const char *bear(GError *error, GError **err)
{
    const char *words = intern(error->message);

    if (error_status(error) == STATUS_INTERRUPTED) {
        g_propagate_error(err, error);
        return NULL;
    }
    g_error_free(error);
    return words;
}

bool aclnn_host_open(struct aclnn_host *host, struct backend_client client, const struct chip *chip,
                     const struct build_request *request, GError **err)
{
    const struct config *config = &client.project->config;
    GError *error = NULL;
    g_autoptr(Toolchain) toolchain = toolchain_open(config->compiler, &error);

    *host = (struct aclnn_host){&client.op->schema, chip, config->timeout_s,
                                toolchain ? program_build_host(toolchain, request, &error) : NULL,
                                NULL};
    host->obstacle = error ? bear(error, err) : NULL;
    return host->program || host->obstacle;
}

void aclnn_host_close(struct aclnn_host *host)
{
    program_free(host->program);
}

static bool is_in_place(const struct schema *schema, const struct parameter *output)
{
    EACH (const struct parameter, parameter, schema->parameters)
        if (parameter->name == output->name)
            return true;
    return false;
}

/* Whether the tensors may be the port's in the OpDef's combination `k`. A list of one dtype stands
 * for all. */
static bool tensors_fit(const GArray *tensors, const struct parameter *port, guint k)
{
    EACH (const struct tensor, tensor, LENGTH(port->dtypes) ? tensors : NULL)
        if (tensor->dtype != *AT(port->dtypes, enum optim_dtype, MIN(k, port->dtypes->len - 1)))
            return false;
    return true;
}

static bool call_fits(const struct call *call, const struct schema *schema, guint k)
{
    for (guint i = 0; i < MIN(LENGTH(call->arguments), LENGTH(schema->parameters)); i++)
        if (!tensors_fit(AT(call->arguments, struct value, i)->tensors,
                         AT(schema->parameters, struct parameter, i), k))
            return false;
    for (guint i = 0; i < LENGTH(schema->outputs); i++) {
        const struct output_form *form = AT(call->outputs, struct output_form, i);

        if (form->has_dtype &&
            !tensors_fit(form->tensors, AT(schema->outputs, struct parameter, i), k))
            return false;
    }
    return true;
}

/* The one dtype that the OpDef's source leaves for an output, else OPTIM_DTYPE_COUNT. For a call
 * that fits no combination it is the first, and the card says what is wrong. */
static enum optim_dtype declared_dtype(const struct call *call, const struct schema *schema,
                                       const struct parameter *output)
{
    const enum optim_dtype *dtypes = array_begin(output->dtypes);
    const enum optim_dtype *found = NULL;

    for (guint k = 0; k < LENGTH(output->dtypes); k++) {
        if (dtypes[k] == OPTIM_DTYPE_COUNT || !call_fits(call, schema, k))
            continue;
        if (found && *found != dtypes[k])
            return OPTIM_DTYPE_COUNT;
        found = &dtypes[k];
    }
    return found ? *found : LENGTH(output->dtypes) ? dtypes[0] : OPTIM_DTYPE_COUNT;
}

static void complete_from_source(struct call *call, const struct schema *schema)
{
    while (LENGTH(call->outputs) < LENGTH(schema->outputs))
        APPEND(&call->outputs, &(struct output_form){0});
    for (guint i = 0; i < LENGTH(schema->outputs); i++) {
        struct output_form *form = AT(call->outputs, struct output_form, i);
        enum optim_dtype dtype =
            declared_dtype(call, schema, AT(schema->outputs, struct parameter, i));

        if (!form->has_dtype && dtype != OPTIM_DTYPE_COUNT) {
            EACH (struct tensor, tensor, form->tensors)
                tensor->dtype = dtype;
            form->has_dtype = true;
        }
        form->has_dtype = form->has_dtype && LENGTH(form->tensors);
    }
}

/* What the call still lacks, as "the shape of the output 'y'"; or NULL. */
static const char *find_gap(const struct call *call, const struct schema *schema)
{
    for (guint i = 0; i < MIN(LENGTH(call->outputs), LENGTH(schema->outputs)); i++) {
        const struct output_form *form = AT(call->outputs, struct output_form, i);
        const struct parameter *output = AT(schema->outputs, struct parameter, i);

        if (!form->has_dtype && !is_in_place(schema, output))
            return internf("the %s of the output '%s'", LENGTH(form->tensors) ? "dtype" : "shape",
                           output->name);
    }
    return NULL;
}

/* `obstacle` is why the host code did not run at all, or NULL. */
static void settle(struct aclnn_calls *calls, size_t index, const char *obstacle)
{
    const struct schema *schema = calls->host->schema;
    struct call *call = &calls->calls[index];
    struct outcome *finding = &calls->findings[index];
    bool is_refused = !obstacle && finding->status == CALL_REFUSED;

    if (obstacle || finding->status != CALL_FINISHED) {
        obstacle = obstacle ? obstacle : finding->message ? finding->message : "it crashed";
        record_clear(&call_type, call);
        record_copy(&call_type, call, &calls->given[index]);
        complete_from_source(call, schema);
    }
    const char *gap = find_gap(call, schema);

    finding->status = gap ? CALL_REFUSED : CALL_FINISHED;
    if (!gap || is_refused)
        return;
    finding->at = schema->at;
    finding->message = internf(
        "on a card optim has to allocate the outputs, and nothing tells %s: %s. State it under "
        "\"outputs\" in the cases",
        gap,
        obstacle ? internf("the operator's host code does not run on the simulator (%s)", obstacle)
                 : "there is no reference, and no InferShape that gives it");
}

bool aclnn_calls_complete(struct aclnn_calls *calls, const struct aclnn_host *host,
                          const struct call *given, size_t count, GError **err)
{
    const struct run_request request = {
        .chip = host->chip, .timeout_s = host->timeout_s, .folder = folder_temporary(err)};
    const char *obstacle = host->obstacle;
    GError *error = NULL;

    *calls = (struct aclnn_calls){host, given, count, g_new0(struct call, count),
                                  g_new0(struct outcome, count)};
    if (!request.folder)
        return false;
    bool has_failed = host->program && !program_complete(host->program, &request, given, count,
                                                         calls->findings, calls->calls, &error);

    path_remove(request.folder);
    if (has_failed) {
        obstacle = bear(error, err);
        if (!obstacle)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        settle(calls, i, obstacle);
    return true;
}

void aclnn_calls_clear(struct aclnn_calls *calls)
{
    for (size_t i = 0; i < calls->count; i++) {
        record_clear(&call_type, &calls->calls[i]);
        record_clear(&outcome_type, &calls->findings[i]);
    }
    g_free(calls->calls);
    g_free(calls->findings);
}

static bool drop_if_unwritten(struct value *result, uint8_t poison, GError **err)
{
    g_autoptr(GBytes) content = tensor_map(AT(result->tensors, struct tensor, 0), err);
    size_t size = 0, same = 0;
    const uint8_t *bytes = content ? g_bytes_get_data(content, &size) : NULL;

    if (!content)
        return false;
    while (same < size && bytes[same] == poison)
        same++;
    if (same == size) {
        record_list_free(&tensor_type, &result->tensors);
        result->kind = VALUE_NONE;
    }
    return true;
}

static bool drop_unused(const struct aclnn_calls *calls, size_t index, uint8_t poison,
                        GArray *results, GError **err)
{
    const struct schema *schema = calls->host->schema;
    const GArray *given = calls->given[index].outputs;
    const GArray *forms = calls->calls[index].outputs;
    guint position = 0;

    for (guint i = 0; i < MIN(LENGTH(forms), LENGTH(schema->outputs)); i++) {
        const struct parameter *output = AT(schema->outputs, struct parameter, i);
        bool is_expected = i < LENGTH(given) && LENGTH(AT(given, struct output_form, i)->tensors);
        struct value *result =
            position < LENGTH(results) ? AT(results, struct value, position) : NULL;

        if (output->optional && !is_expected && !is_in_place(schema, output) && result &&
            result->kind == VALUE_TENSOR && !drop_if_unwritten(result, poison, err))
            return false;
        position += LENGTH(AT(forms, struct output_form, i)->tensors);
    }
    return true;
}

bool aclnn_calls_conclude(const struct aclnn_calls *calls, uint8_t poison, struct outcome *outcomes,
                          GError **err)
{
    for (size_t i = 0; i < calls->count; i++) {
        if (calls->findings[i].status == CALL_REFUSED && outcomes[i].status == CALL_REFUSED) {
            outcomes[i].message = calls->findings[i].message;
            outcomes[i].at = calls->findings[i].at;
        }
        if (!drop_unused(calls, i, poison, outcomes[i].results, err))
            return false;
    }
    return true;
}
