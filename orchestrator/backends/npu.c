/* A card as a back end. */
#include "card/caller.h"
#include "orchestrator/backends/backend.h"
#include "orchestrator/connect.h"

struct npu {
    struct backend_client client;
    struct card *card;
};

struct npu_program {
    const struct npu *npu;
    struct installation *installation;
    struct caller *caller;
};

/* A build for another chip than the card's would be measured as if it were right. */
static bool check_soc(const char *asked, const char *found, GError **err)
{
    const struct chip *chip = asked ? chip_find(asked, NULL) : NULL;

    return !asked || g_ascii_strcasecmp(chip ? chip->name : asked, found) == 0 ||
           fail(err, STATUS_ENVIRONMENT,
                "the card is an %s, and --soc or optim.yaml asks for %s. Leave the chip out, or "
                "simulate it with --backend sim",
                found, asked);
}

static bool npu_open(struct backend *backend, struct backend_client client, GError **err)
{
    struct npu *npu = backend->state = g_new0(struct npu, 1);

    npu->client = client;
    npu->card = card_connect(client.project, client.language, err);
    if (!npu->card || !check_soc(client.project->config.soc, npu->card->facts.soc, err))
        return false;
    const struct card_facts *card = &npu->card->facts;
    const struct chip *chip = chip_find(card->soc, NULL);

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
    program->installation = installation_make(npu->card, npu->client.op, request, err);
    program->caller = program->installation ? caller_open(program->installation, err) : NULL;
    if (!program->caller)
        g_clear_pointer(&program, npu_discard);
    return program;
}

static bool npu_run(const void *data, const struct run_request *request, const struct call *calls,
                    size_t count, struct outcome *outcomes, GError **err)
{
    const struct npu_program *program = data;

    return caller_run(program->caller, request, calls, count, outcomes, err);
}

static bool npu_time(const void *data, const struct sweep_request *request, GArray **series,
                     GError **err)
{
    const struct npu_program *program = data;

    return caller_time(program->caller, request, series, err);
}

static bool npu_test(const void *data, struct own_tests *tests, GError **err)
{
    const struct npu_program *program = data;

    return installation_test(program->installation, program->npu->client.op, tests, err);
}

const struct backend_ops npu_backend = {.name = "npu",
                                        .open = npu_open,
                                        .close = npu_close,
                                        .build = npu_build,
                                        .discard = npu_discard,
                                        .run = npu_run,
                                        .time = npu_time,
                                        .test = npu_test};
