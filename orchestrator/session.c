#include "orchestrator/session.h"

#include "base/cache.h"
#include "base/files.h"
#include "base/memo.h"
#include "checkers/guards/guards.h"
#include "orchestrator/gate/reference.h"
#include "orchestrator/progress.h"

#include <stdatomic.h>

#define CACHE_LIMIT_BYTES ((gint64)1 << 30)

bool session_is_simulated(const struct session *session)
{
    return session->choice.ops == &sim_backend;
}

static struct backend_client as_client(const struct session *session)
{
    return (struct backend_client){&session->project, &session->op, session->language,
                                   session->scratch.path};
}

bool session_open_backend(struct session *session, GError **err)
{
    const struct backend_facts *facts = &session->backend.facts;

    if (!scratch_open(&session->scratch, err) ||
        !backend_open(&session->backend, session->choice, as_client(session), err))
        return false;
    progress_note(SAY(facts->simulated ? "progress.backend" : "progress.measuring_backend",
                      WITH("backend", "%s", facts->name), WITH("soc", "%s", facts->soc),
                      WITH_TEXT("why", facts->why)));
    return true;
}

bool session_start_backend(struct session *session, GError **err)
{
    bool calls = session->choice.ops->run &&
                 (session_is_simulated(session) || session->op.recipe.layout != LAYOUT_PROGRAM);

    return (!calls || op_check_callable(&session->op, err)) && session_open_backend(session, err);
}

bool session_open_screen(struct session *session, GError **err)
{
    const char *file = session->backend.chips[0]->file;
    const char *soc = file ? file : session->backend.facts.card.soc;

    if (soc && !chip_find(soc, NULL))
        return fail(err, STATUS_UNSUPPORTED, "it has no model of the %s", soc);
    if (soc)
        session->project.config.soc = soc;
    return op_check_callable(&session->op, err) &&
           backend_open(&session->screen, (struct backend_choice){&sim_backend, "backend.asked"},
                        as_client(session), err);
}

void session_clear(struct session *session)
{
    struct memo_tally tally = memo_tally();

    if (tally.found + tally.missed > 0)
        progress_detail(SAY("cache.tally", WITH("found", "%d", tally.found),
                            WITH("missed", "%d", tally.missed)));
    cache_trim(CACHE_LIMIT_BYTES);
    reference_close(session->reference);
    backend_close(&session->screen);
    backend_close(&session->backend);
    scratch_close(&session->scratch);
    if (session->rules)
        rule_base_free(session->rules);
    op_clear(&session->op);
    project_clear(&session->project);
}

const char *session_folder(const struct session *session, GError **err)
{
    static atomic_int count;
    const char *folder = path_join(session->scratch.path, internf("%d", count++));

    return folder_create(folder, err) ? folder : NULL;
}

bool session_call(const struct session *session, const struct build *build,
                  const struct run_request *request, const struct call *calls, size_t count,
                  struct outcome *outcomes, GError **err)
{
    if (!build->backend->ops->run(build->program, request, calls, count, outcomes, err))
        return false;
    for (size_t i = 0; i < count; i++)
        guards_name_faults(session->rules, outcomes[i].faults);
    return true;
}

/* In the simulator, a call without arguments gets as far as finding the operator in the build. */
static bool check_loads(const struct session *session, const struct build *build, GError **err)
{
    const char *key = MEMO_KEY("loads", build_identity(build));

    if (memo_is_marked(key))
        return true;
    struct run_request request = {.chip = build->backend->chips[0],
                                  .timeout_s = session->project.config.timeout_s,
                                  .folder = session_folder(session, err)};
    struct outcome outcome = {0};
    bool loads = request.folder &&
                 session_call(session, build, &request, &(struct call){0}, 1, &outcome, err);

    if (loads && outcome.status != CALL_ABORTED)
        memo_mark(key);
    record_clear(&outcome_type, &outcome);
    return loads;
}

struct build *session_build(const struct session *session, const struct backend *backend,
                            const char *tree, const char *fallback_root, int jobs, GError **err)
{
    struct recipe recipe = {0};
    struct build_request request = {
        .recipe = &recipe, .root = tree, .fallback_root = fallback_root, .jobs = jobs};
    struct build *build = NULL;

    if (op_recipe_in(&session->project, &session->op, tree, &recipe, err))
        build = backend_build(backend, &request, err);
    record_clear(&recipe_type, &recipe);
    if (build && backend->facts.simulated && !check_loads(session, build, err))
        g_clear_pointer(&build, build_free);
    return build;
}

struct source_model *session_read_source(const struct session *session, const char *tree,
                                         GError **err)
{
    struct recipe recipe = {0};
    struct source_model *source = NULL;

    if (op_recipe_in(&session->project, &session->op, tree, &recipe, err))
        source = source_model_load(tree, &recipe, err);
    record_clear(&recipe_type, &recipe);
    return source;
}

struct subject session_subject(const struct session *session, const struct source_model *source,
                               const GArray *evidence)
{
    const char *soc = session->project.config.soc;

    return (struct subject){
        .source = source,
        .design = &session->op.design,
        .chip = chip_find(soc ? soc : CHIP_DEFAULT, NULL),
        .evidence = array_begin(evidence),
        .evidence_count = LENGTH(evidence),
    };
}

struct finding session_guard(const struct session *session, struct subject before,
                             struct subject after, const GArray *changed_paths, bool awaits_build)
{
    g_autoptr(GArray) breaches = guards_judge(
        session->rules, &(struct guard_input){&before, &after, changed_paths,
                                              session->op.recipe.folder, awaits_build});

    return LENGTH(breaches) ? *AT(breaches, struct finding, 0) : (struct finding){0};
}
