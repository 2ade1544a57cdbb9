/* optim apply */
#include "orchestrator/commands/commands.h"
#include "orchestrator/record/journal.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "workspace/repository.h"

static bool write_result(const struct session *session, const struct run *run, GArray **written,
                         bool *has_changed, GError **err)
{
    struct repository *repository = repository_open(&session->project, err);

    if (!repository)
        return false;
    struct snapshot now = {0};
    bool applied =
        repository_snapshot(repository, &session->op, &now, err) &&
        repository_apply(repository, run->baseline_commit, run_result_commit(run), written, err);

    *has_changed = now.tree != run->conditions.source_tree;
    repository_free(repository);
    return applied;
}

bool command_apply_run(const struct session *session, const struct run *run, cJSON *json,
                       struct document *document, GError **err)
{
    g_autoptr(GArray) written = NULL;
    const char *key = "apply.nothing";
    bool has_changed = false;

    if (run_kept_count(run) > 0) {
        if (!write_result(session, run, &written, &has_changed, err))
            return false;
        key = LENGTH(written) ? "apply.done" : "apply.already";
    }
    json_add_strings(json, "applied", written);
    add_paragraph(document, SAY(key, WITH("run", "%d", run->number),
                                WITH("speedup", "%s", say_ratio(run_speedup(run))),
                                WITH_TEXT("clock", say_clock(&run->backend))));
    if (LENGTH(written) && has_changed)
        add_paragraph(document, SAY("apply.changed", WITH("op", "%s", say_argument(run->op))));
    if (LENGTH(written))
        add_code(document, "", strings_join(written, "\n"));
    return true;
}

bool command_apply(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Session) session = {0};
    g_auto(Run) run = {0};
    g_auto(Document) document = {0};

    (void)status;
    if (!command_open(&session, options, err) ||
        !journal_load(&session, (int)MAX(options->run, 0), &run, err))
        return false;
    int confirmation = run.confirmed_by;

    if (confirmation) {
        add_paragraph(&document, SAY("apply.confirmed", WITH("run", "%d", run.number)));
        run_clear(&run);
        if (!journal_load(&session, confirmation, &run, err))
            return false;
    }
    json_add_string(json, "op", run.op);
    cJSON_AddNumberToObject(json, "run", run.number);
    if (!command_apply_run(&session, &run, json, &document, err))
        return false;
    if (!options->json)
        command_print(&document, session.language);
    return true;
}
