#include "orchestrator/backends/backend.h"

#include "base/files.h"
#include "card/card.h"

#include <string.h>

static const struct field facts_fields[] = {
    FIELD(struct backend_facts, name, STRING, NULL),
    FIELD(struct backend_facts, soc, STRING, NULL),
    FIELD(struct backend_facts, chip_file, STRING, NULL),
    FIELD(struct backend_facts, chip_digest, STRING, NULL),
    FIELD(struct backend_facts, is_calibrated, BOOL, NULL),
    FIELD(struct backend_facts, simulated, BOOL, NULL),
    FIELD(struct backend_facts, why, TEXT, NULL),
    FIELD(struct backend_facts, compiler, STRING, NULL),
    FIELD(struct backend_facts, flags, STRING, NULL),
    FIELD_LIST(struct backend_facts, checks_not_run, STRING, NULL),
    FIELD(struct backend_facts, card, RECORD, &card_facts_type),
};
const struct record_type backend_facts_type = RECORD_TYPE(struct backend_facts, facts_fields);

struct backend_choice backend_choose(const struct config *config, enum layout layout)
{
    static const struct backend_ops *const backends[] = {&sim_backend, &npu_backend,
                                                         &command_backend};

    for (size_t i = 0; i < G_N_ELEMENTS(backends); i++)
        if (strcmp(backends[i]->name, config->backend) == 0)
            return (struct backend_choice){backends[i], "backend.asked"};
    if (!card_is_offered(&config->npu))
        return (struct backend_choice){&sim_backend, "backend.no_card"};
    if (layout == LAYOUT_PROGRAM)
        return (struct backend_choice){&sim_backend, "backend.program"};
    return (struct backend_choice){&npu_backend, config->npu.is_configured ? "backend.configured"
                                                                           : "backend.card"};
}

static void note_chip(struct backend_facts *facts, const struct chip *chip, const char *root)
{
    const char *inside = chip->file && root ? path_below(root, chip->file) : NULL;

    if (inside && !chip_names_file(inside))
        inside = internf("./%s", inside);
    facts->chip_file = inside ? inside : chip->file;
    facts->chip_digest = facts->simulated || chip->file ? chip_digest(chip) : NULL;
    facts->is_calibrated = chip->calibration != NULL;
}

bool backend_open(struct backend *backend, struct backend_choice choice,
                  struct backend_client client, GError **err)
{
    *backend = (struct backend){
        .ops = choice.ops, .facts.name = choice.ops->name, .facts.why = text_lookup(choice.why)};
    if (!choice.ops->open(backend, client, err))
        return false;
    note_chip(&backend->facts, backend->chips[0], client.project->root);
    return true;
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

const char *build_identity(const struct build *build)
{
    const struct backend_ops *ops = build->backend->ops;

    return ops->identify ? ops->identify(build->program) : NULL;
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
