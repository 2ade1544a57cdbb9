#include "orchestrator/gate/identity.h"

#include "base/files.h"
#include "base/memo.h"
#include "base/paths.h"
#include "orchestrator/gate/reference.h"

static const char *revocation(const char *identity)
{
    return MEMO_KEY("revoked", identity);
}

static const char *unless_revoked(const char *identity)
{
    return memo_is_marked(revocation(identity)) ? NULL : identity;
}

void identity_revoke(const char *identity)
{
    memo_mark(revocation(identity));
}

const char *identity_of_values(const struct session *session)
{
    g_autoptr(GArray) binding = NULL;

    EACH (const struct bound_parameter, bound, session->op.binding)
        strings_add(&binding, internf("%s=%s", bound->parameter, bound->expression));
    return unless_revoked(MEMO_KEY(record_digest(&schema_type, &session->op.schema, NULL),
                                   reference_identity(session->reference),
                                   strings_join(binding, "\n"),
                                   internf("%a", session->project.config.timeout_s)));
}

/* Each fault carries the name of the guard that it breaks. */
static void *stamp_guards(void *unused)
{
    const char *folder = paths_data("rules/guards");
    g_autoptr(GArray) names = folder_list(folder);
    g_autoptr(GArray) stamps = NULL;

    (void)unused;
    EACH (const char *, name, names) {
        const char *stamp = file_stamp(path_join(folder, *name));

        strings_add(&stamps, stamp ? stamp : *name);
    }
    return (void *)strings_join(stamps, "\n");
}

const char *identity_of_calls(const struct session *session, const struct build *build)
{
    static GOnce guards = G_ONCE_INIT;
    const struct config *config = &session->project.config;
    const char *program = build_identity(build);

    if (!program)
        return NULL;
    return unless_revoked(MEMO_KEY(program, g_once(&guards, stamp_guards, NULL),
                                   chip_digest(build->backend->chips[0]),
                                   chip_digest(build->backend->chips[1]),
                                   digest_bytes(config->tolerance, sizeof config->tolerance),
                                   internf("%a", config->timeout_s)));
}
