#include "orchestrator/backends/backend.h"

#include "base/files.h"

#include <string.h>

static const struct field facts_fields[] = {
    FIELD(struct backend_facts, name, STRING, NULL),
    FIELD(struct backend_facts, soc, STRING, NULL),
    FIELD(struct backend_facts, simulated, BOOL, NULL),
    FIELD(struct backend_facts, why, TEXT, NULL),
    FIELD(struct backend_facts, compiler, STRING, NULL),
    FIELD(struct backend_facts, flags, STRING, NULL),
    FIELD_LIST(struct backend_facts, checks_not_run, STRING, NULL),
    FIELD(struct backend_facts, card, RECORD, &card_facts_type),
};
const struct record_type backend_facts_type = RECORD_TYPE(struct backend_facts, facts_fields);

static const struct backend_ops *const backends[] = {&sim_backend};

/* The Ascend driver makes this device wherever there is a card. */
static bool card_is_present(void)
{
    return g_file_test("/dev/davinci_manager", G_FILE_TEST_EXISTS);
}

bool backend_open(struct backend *backend, struct backend_client client, GError **err)
{
    const char *name = client.project->config.backend;

    *backend = (struct backend){.facts.why = text_lookup("backend.asked")};
    if (strcmp(name, "auto") == 0) {
        name = sim_backend.name;
        backend->facts.why =
            text_lookup(card_is_present() ? "backend.card_unused" : "backend.no_card");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(backends); i++)
        if (strcmp(backends[i]->name, name) == 0) {
            backend->ops = backends[i];
            backend->facts.name = backends[i]->name;
            return backends[i]->open(backend, client, err);
        }
    return fail(err, STATUS_ENVIRONMENT,
                "this version of optim has no '%s' back end and cannot measure on a card. "
                "Use --backend sim for simulated times",
                name);
}

void backend_close(struct backend *backend)
{
    if (backend->ops)
        backend->ops->close(backend);
    record_clear(&backend_facts_type, &backend->facts);
    *backend = (struct backend){0};
}

struct build *backend_build(const struct backend *backend, const struct build_request *request,
                            GError **err)
{
    struct build build = {backend, backend->ops->build(backend, request, err)};

    return build.program ? g_memdup2(&build, sizeof build) : NULL;
}

void build_free(struct build *build)
{
    if (build)
        build->backend->ops->discard(build->program);
    g_free(build);
}

bool build_error_is_verdict(const GError *error)
{
    return error_status(error) == STATUS_BAD_INPUT || error_status(error) == STATUS_UNSUPPORTED;
}
