/* The conditions of a run's baseline. */
#include "orchestrator/report/measured.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/reports.h"

static struct text say_tolerances(const struct conditions *conditions)
{
    struct text list = {0};

    for (int dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++)
        if (dtype_is_float(dtype))
            list = say_and(list, text_plain(internf("%s %.3g", dtype_names[dtype],
                                                    *AT(conditions->tolerances, double, dtype))));
    return list;
}

static void add_backend(struct document *document, const struct run *run)
{
    const struct conditions *c = &run->conditions;
    const struct backend_facts *backend = &run->backend;
    struct blank name = WITH("backend", "%s", backend->name), why = WITH_TEXT("why", backend->why);
    struct blank version = WITH("version", "%s", c->version);

    if (!backend->simulated) {
        add_bullet(document, SAY("conditions.measuring", name, why, version));
        add_environment(document, backend);
        add_method(document, backend, &c->timing);
        return;
    }
    add_bullet(document, SAY("conditions.chip", WITH_TEXT("soc", say_chip(backend)),
                             WITH("cores", "%d", c->vector_cores),
                             WITH("ub", "%s", text_bytes((double)c->ub_bytes)), name, why));
    add_bullet(document,
               SAY("conditions.versions", version, WITH("compiler", "%s", backend->compiler)));
    add_bullet(document, SAY("conditions.flags", WITH("flags", "%s", backend->flags)));
}

static void add_standard(struct document *document, const struct run *run)
{
    const struct conditions *c = &run->conditions;

    add_bullet(document,
               SAY("conditions.cases", WITH("count", "%u", LENGTH(run->cases)),
                   WITH("file", "%s", c->cases_file), WITH("digest", "%.12s", c->cases_digest),
                   WITH("seed", "%" G_GINT64_FORMAT, c->seed)));
    add_bullet(document, c->reference_file
                             ? SAY("conditions.reference", WITH("file", "%s", c->reference_file),
                                   WITH("python", "%s", c->python))
                             : text_lookup("conditions.no_reference"));
    add_bullet(document, SAY("conditions.tolerances", WITH_TEXT("list", say_tolerances(c))));
}

void add_conditions(struct document *document, const struct run *run)
{
    add_backend(document, run);
    if (run->backend.chip_file)
        add_bullet(document, SAY("chip.file", WITH("file", "%s", run->backend.chip_file),
                                 WITH("digest", "%.12s", run->backend.chip_digest)));
    add_bullet(document,
               SAY(run->has_edits && !run->git_folder ? "conditions.edited" : "conditions.sources",
                   WITH("branch", "%s", run_branch(run, "baseline")),
                   WITH("commit", "%.12s", run->baseline_commit)));
    if (run->cases)
        add_standard(document, run);
    add_bullet(document, SAY("conditions.command", WITH("command", "%s", run->conditions.command)));
}
