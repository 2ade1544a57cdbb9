/* A card as a back end. */
#include "card/caller.h"
#include "orchestrator/backends/aclnn_calls.h"
#include "orchestrator/connect.h"

struct npu {
    struct backend_client client;
    struct card *card;
};

struct npu_program {
    const struct npu *npu;
    struct installation *installation;
    struct caller *caller;
    struct aclnn_host host; /* empty unless it is a msopgen operator */
};

/* A build for another chip than the card's would be measured as if it were right. */
static bool check_soc(const char *asked, const char *found, GError **err)
{
    const struct chip *chip = asked ? chip_find(asked, NULL) : NULL;

    if (asked && !chip && chip_names_file(asked))
        return chip_find(asked, err) != NULL;
    return !asked || g_ascii_strcasecmp(chip ? chip->name : asked, found) == 0 ||
           fail(err, STATUS_ENVIRONMENT,
                "the card is an %s, and --soc or optim.yaml asks for %s. Leave the chip out, or "
                "simulate it with --backend sim",
                found, chip && chip->file ? internf("%s, an %s", asked, chip->name) : asked);
}

static bool npu_open(struct backend *backend, struct backend_client client, GError **err)
{
    struct npu *npu = backend->state = g_new0(struct npu, 1);

    npu->client = client;
    if (client.op->recipe.layout == LAYOUT_PROGRAM)
        return fail(
            err, STATUS_BAD_INPUT,
            "%s is a stand-alone program, which optim does not run on a card. Use --backend "
            "sim, or time it with your own commands and --backend command",
            client.op->name);
    npu->card = card_connect(client.project, client.language, err);
    if (!npu->card || !check_soc(client.project->config.soc, npu->card->facts.soc, err))
        return false;
    const struct card_facts *card = &npu->card->facts;
    const char *asked = client.project->config.soc;
    const struct chip *chip = chip_find(asked ? asked : card->soc, NULL);

    backend->chips[0] = backend->chips[1] = chip ? chip : chip_find(CHIP_DEFAULT, err);
    backend->facts.soc = card->soc;
    backend->facts.compiler =
        internf("CANN %s", card->cann_version ? card->cann_version : "unknown");
    backend->facts.flags = client.project->config.npu.build;
    record_copy(&card_facts_type, &backend->facts.card, card);
    return backend->chips[0] != NULL;
}

static void npu_close(struct backend *backend)
{
    struct npu *npu = backend->state;

    card_close(npu->card);
    g_free(npu);
}

static void npu_discard(void *data)
{
    struct npu_program *program = data;

    aclnn_host_close(&program->host);
    caller_close(program->caller);
    installation_free(program->installation);
    g_free(program);
}

static void *npu_build(const struct backend *backend, const struct build_request *request,
                       GError **err)
{
    const struct npu *npu = backend->state;
    struct npu_program *program = g_new0(struct npu_program, 1);

    program->npu = npu;
    if (card_check_order(npu->card, err))
        program->installation = installation_make(npu->card, npu->client.op, request, err);
    program->caller = program->installation ? caller_open(program->installation, err) : NULL;
    if (!program->caller ||
        (request->recipe->layout == LAYOUT_OPDEF &&
         !aclnn_host_open(&program->host, npu->client, backend->chips[0], request, err)))
        g_clear_pointer(&program, npu_discard);
    return program;
}

static bool npu_run(const void *data, const struct run_request *request, const struct call *calls,
                    size_t count, struct outcome *outcomes, GError **err)
{
    const struct npu_program *program = data;
    g_auto(AclnnCalls) completed = {0};

    if (!program->host.schema)
        return caller_run(program->caller, request, calls, count, outcomes, err);
    if (!aclnn_calls_complete(&completed, &program->host, calls, count, err) ||
        !caller_run(program->caller, request, completed.calls, count, outcomes, err))
        return false;
    if (aclnn_calls_conclude(&completed, request->poison, outcomes, err))
        return true;
    for (size_t i = 0; i < count; i++)
        record_clear(&outcome_type, &outcomes[i]);
    return false;
}

static const char *binding_json(const struct op *op)
{
    g_autoptr(cJSON) binding = cJSON_CreateObject();

    EACH (const struct bound_parameter, bound, op->binding)
        cJSON_AddStringToObject(binding, bound->parameter, bound->expression);
    g_autofree char *text = cJSON_PrintUnformatted(binding);

    return intern(text);
}

static bool npu_time(const void *data, const struct sweep_request *request, GArray **series,
                     GError **err)
{
    const struct npu_program *program = data;
    g_auto(AclnnCalls) completed = {0};
    struct sweep_request sweep = *request;

    sweep.binding = binding_json(program->npu->client.op);
    if (program->host.schema && !request->reference_file) {
        if (!aclnn_calls_complete(&completed, &program->host, request->calls, request->count, err))
            return false;
        sweep.calls = completed.calls;
    }
    return caller_time(program->caller, &sweep, series, err);
}

static bool npu_test(const void *data, struct own_tests *tests, GError **err)
{
    const struct npu_program *program = data;

    return card_check_order(program->npu->card, err) &&
           installation_test(program->installation, program->npu->client.op, tests, err);
}

const struct backend_ops npu_backend = {.name = "npu",
                                        .open = npu_open,
                                        .close = npu_close,
                                        .build = npu_build,
                                        .discard = npu_discard,
                                        .run = npu_run,
                                        .time = npu_time,
                                        .test = npu_test};
