#include "orchestrator/record/journal.h"

#include "base/files.h"
#include "base/redact.h"
#include "workspace/state.h"

static const char *runs_folder(const struct session *session)
{
    return state_path(&session->project, path_join("runs", session->op.name));
}

const char *journal_file(const struct session *session, int number, const char *name)
{
    return internf("%s/%d/%s", runs_folder(session), number, name);
}

static const char *record_path(const struct session *session, int number)
{
    return journal_file(session, number, "run.json");
}

int journal_last(const struct session *session)
{
    g_autoptr(GArray) names = folder_list(runs_folder(session));
    gint64 last = 0;

    EACH (const char *, name, names) {
        gint64 number = 0;

        if (g_ascii_string_to_signed(*name, 10, 1, G_MAXINT - 1, &number, NULL) &&
            path_is_file(record_path(session, (int)number)))
            last = MAX(last, number);
    }
    return (int)last;
}

/* Read before the rest, which a newer optim may have written in words that this one lacks. */
struct stamp {
    int format_version;
};
static const struct field stamp_fields[] = {FIELD(struct stamp, format_version, INT, NULL)};
static const struct record_type stamp_type = RECORD_TYPE(struct stamp, stamp_fields);

static bool is_even(const struct measurement *measurement)
{
    return (!measurement->after || measurement->after->len == LENGTH(measurement->before)) &&
           (!measurement->reference || measurement->reference->len == LENGTH(measurement->before));
}

/* A measured run may lack the simulator's evidence, as it may lack cases of optim's. */
static bool fits_cases(const struct run *run, const GArray *evidence, bool is_needed)
{
    return LENGTH(evidence) == LENGTH(run->cases) ||
           (!evidence && !(is_needed && run->backend.simulated));
}

/* What reports and the loop rely on. */
static bool is_whole(const struct run *run)
{
    bool whole = run->op && run->test_folder && run->baseline_commit && run->backend.name &&
                 run->backend.soc && LENGTH(run->conditions.tolerances) >= OPTIM_DTYPE_COUNT &&
                 fits_cases(run, run->evidence, true) && is_even(&run->measured) &&
                 is_even(&run->final) &&
                 (run->state <= STATE_BASELINE ||
                  (run->backend.simulated ? run->cases : run->measured.before)) &&
                 (run->state <= STATE_CHANGE || run->state > STATE_REVERT || run->rounds);
    int number = 0;

    EACH (const struct round, round, run->rounds)
        whole &= round->number == ++number && (round->decision == DECISION_OPEN || round->commit) &&
                 fits_cases(run, round->evidence, round->decision == DECISION_KEPT) &&
                 is_even(&round->measured);
    return whole;
}

bool journal_load(const struct session *session, int number, struct run *run, GError **err)
{
    int last = journal_last(session);
    const char *path = record_path(session, number ? number : last);
    const char *shown_as = path_below(session->project.root, path);
    struct stamp stamp = {0};

    if (last == 0)
        return fail(err, STATUS_BAD_INPUT, "%s has no run yet. Start one with `optim run %s`",
                    session->op.name, session->op.name);
    if (!path_is_file(path))
        return fail(err, STATUS_BAD_INPUT, "%s has no run %d. Its last run is %d", session->op.name,
                    number, last);
    if (record_load(&stamp_type, &stamp, path, NULL) && stamp.format_version > RUN_FORMAT_NEWEST)
        return fail_at(err, STATUS_BAD_INPUT, shown_as, 0,
                       "a newer optim wrote this run (format %d; this one reads up to %d). "
                       "Upgrade optim",
                       stamp.format_version, RUN_FORMAT_NEWEST);
    if (record_load(&run_type, run, path, NULL) && is_whole(run)) {
        redact_add_destination(run->backend.card.ssh);
        run->is_superseded = run->number != last;
        return true;
    }
    run_clear(run);
    return fail_at(err, STATUS_BAD_INPUT, shown_as, 0,
                   "this run's record is damaged. Its branches are still in git; start a new run "
                   "with `optim run %s`",
                   session->op.name);
}

bool journal_save(const struct session *session, const struct run *run, GError **err)
{
    struct run stamped = *run;

    stamped.format_version = run_format(run);
    return record_save(&run_type, &stamped, record_path(session, run->number), err);
}
