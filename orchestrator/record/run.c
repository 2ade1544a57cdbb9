#include "orchestrator/record/run.h"

#include "base/files.h"

const char *const state_names[] = {"review", "baseline", "next_round",   "change",      "commit",
                                   "guards", "build",    "precision",    "performance", "repair",
                                   "keep",   "revert",   "review_again", "final",       "report",
                                   "done",   NULL};
const char *const decision_names[] = {"open", "kept", "reverted", NULL};
const char *const reason_names[] = {"faster",          "no_gain",    "regression", "guard",
                                    "build",           "fault",      "precision",  "unsupported",
                                    "proposer_failed", "needs_card", NULL};

static const struct field attempt_fields[] = {
    FIELD(struct attempt, title, TEXT, NULL),
    FIELD(struct attempt, reason, ENUM, reason_names),
    FIELD(struct attempt, detail, TEXT, NULL),
    FIELD_LOCATION(struct attempt, at),
};
static const struct record_type attempt_type = RECORD_TYPE(struct attempt, attempt_fields);

static const struct field round_fields[] = {
    FIELD(struct round, number, INT, NULL),
    FIELD(struct round, proposer, STRING, NULL),
    FIELD(struct round, proposal, RECORD, &proposal_type),
    FIELD_LIST(struct round, failed_variants, STRING, NULL),
    FIELD_LIST(struct round, failed_attempts, RECORD, &attempt_type),
    FIELD_LIST(struct round, files, STRING, NULL),
    FIELD(struct round, branch, STRING, NULL),
    FIELD(struct round, commit, STRING, NULL),
    FIELD(struct round, patch, STRING, NULL),
    FIELD(struct round, decision, ENUM, decision_names),
    FIELD(struct round, reason, ENUM, reason_names),
    FIELD(struct round, guard, STRING, NULL),
    FIELD(struct round, detail, TEXT, NULL),
    FIELD_LOCATION(struct round, at),
    FIELD(struct round, precision, RECORD, &precision_type),
    FIELD_LIST(struct round, evidence, RECORD, &evidence_type),
    FIELD(struct round, measured, RECORD, &measurement_type),
    FIELD(struct round, speedup, DOUBLE, NULL),
};
const struct record_type round_type = RECORD_TYPE(struct round, round_fields);

static const struct field patch_fields[] = {
    FIELD(struct offered_patch, rule, STRING, NULL),
    FIELD_AS("title", struct offered_patch, plan.title, TEXT, NULL),
    FIELD_AS("hypothesis", struct offered_patch, plan.hypothesis, TEXT, NULL),
    FIELD_AS("change", struct offered_patch, plan.change, TEXT, NULL),
    FIELD_AS("risk", struct offered_patch, plan.risk, TEXT, NULL),
    FIELD_AS("patch", struct offered_patch, file, STRING, NULL),
    FIELD(struct offered_patch, cases_passed, INT, NULL),
    FIELD(struct offered_patch, detail, TEXT, NULL),
    FIELD_LOCATION(struct offered_patch, at),
};
const struct record_type offered_patch_type = RECORD_TYPE(struct offered_patch, patch_fields);

static const struct field case_fields[] = {
    FIELD(struct run_case, shapes, STRING, NULL),
    FIELD(struct run_case, dtypes, STRING, NULL),
    FIELD(struct run_case, strides, STRING, NULL),
    FIELD(struct run_case, json, STRING, NULL),
};
static const struct record_type case_type = RECORD_TYPE(struct run_case, case_fields);

static const struct field conditions_fields[] = {
    FIELD(struct conditions, version, STRING, NULL),
    FIELD(struct conditions, command, STRING, NULL),
    FIELD(struct conditions, source_tree, STRING, NULL),
    FIELD(struct conditions, cases_file, STRING, NULL),
    FIELD(struct conditions, cases_digest, STRING, NULL),
    FIELD(struct conditions, shrunk_from, STRING, NULL),
    FIELD(struct conditions, reference_file, STRING, NULL),
    FIELD(struct conditions, reference_digest, STRING, NULL),
    FIELD(struct conditions, python, STRING, NULL),
    FIELD(struct conditions, seed, INT64, NULL),
    FIELD_AS("min_gain_percent", struct conditions, limits.min_gain_percent, DOUBLE, NULL),
    FIELD_AS("tie_percent", struct conditions, limits.tie_percent, DOUBLE, NULL),
    FIELD_AS("regression_percent", struct conditions, limits.regression_percent, DOUBLE, NULL),
    FIELD_AS("regression_us", struct conditions, limits.regression_us, DOUBLE, NULL),
    FIELD_LIST(struct conditions, tolerances, DOUBLE, NULL),
    FIELD(struct conditions, vector_cores, INT, NULL),
    FIELD(struct conditions, other_vector_cores, INT, NULL),
    FIELD(struct conditions, ub_bytes, INT64, NULL),
    FIELD(struct conditions, timing, RECORD, &timing_settings_type),
    FIELD(struct conditions, names_device, BOOL, NULL),
};
static const struct record_type conditions_type = RECORD_TYPE(struct conditions, conditions_fields);

static const struct field picture_fields[] = {
    FIELD(struct run_picture, commit, STRING, NULL),
    FIELD(struct run_picture, chip, TEXT, NULL),
    FIELD_AS("case", struct run_picture, case_index, INT, NULL),
    FIELD(struct run_picture, before, RECORD, &timeline_type),
    FIELD(struct run_picture, after, RECORD, &timeline_type),
};
const struct record_type run_picture_type = RECORD_TYPE(struct run_picture, picture_fields);

static const struct field run_fields[] = {
    FIELD(struct run, format_version, INT, NULL),
    FIELD(struct run, op, STRING, NULL),
    FIELD(struct run, number, INT, NULL),
    FIELD(struct run, is_try, BOOL, NULL),
    FIELD(struct run, confirms, INT, NULL),
    FIELD(struct run, confirmed_by, INT, NULL),
    FIELD(struct run, state, ENUM, state_names),
    FIELD(struct run, backend, RECORD, &backend_facts_type),
    FIELD(struct run, conditions, RECORD, &conditions_type),
    FIELD(struct run, round_limit, INT, NULL),
    FIELD(struct run, until_gain, BOOL, NULL),
    FIELD(struct run, budget, INT, NULL),
    FIELD_LIST(struct run, only, STRING, NULL),
    FIELD_LIST(struct run, skip, STRING, NULL),
    FIELD(struct run, baseline_commit, STRING, NULL),
    FIELD(struct run, has_edits, BOOL, NULL),
    FIELD(struct run, git_folder, STRING, NULL),
    FIELD_LIST(struct run, cases, RECORD, &case_type),
    FIELD_LIST(struct run, evidence, RECORD, &evidence_type),
    FIELD(struct run, measured, RECORD, &measurement_type),
    FIELD(struct run, precision, RECORD, &precision_type),
    FIELD(struct run, first_review, RECORD, &review_type),
    FIELD(struct run, review, RECORD, &review_type),
    FIELD_LIST(struct run, rounds, RECORD, &round_type),
    FIELD(struct run, exhausted, BOOL, NULL),
    FIELD(struct run, last_search, RECORD, &proposal_type),
    FIELD_LIST(struct run, barred_ideas, STRING, NULL),
    FIELD_LIST(struct run, patches, RECORD, &offered_patch_type),
    FIELD(struct run, final, RECORD, &measurement_type),
    FIELD(struct run, final_commit, STRING, NULL),
    FIELD(struct run, picture, RECORD, &run_picture_type),
    FIELD(struct run, test_folder, STRING, NULL),
};
const struct record_type run_type = RECORD_TYPE(struct run, run_fields);

void run_clear(struct run *run)
{
    record_clear(&run_type, run);
}

int run_format(const struct run *run)
{
    EACH (const struct round, round, run->rounds)
        if (round->reason == REASON_NEEDS_CARD)
            return RUN_FORMAT_NEEDS_CARD;
    return run->backend.simulated ? RUN_FORMAT_SIMULATED : RUN_FORMAT_MEASURED;
}

const char *run_branch(const struct run *run, const char *name)
{
    return internf("optim/%s/%d/%s", run->op, run->number, name);
}

const char *run_file(const struct run *run, const char *suffix)
{
    return path_join(run->test_folder, internf("%s%s", run->op, suffix));
}

struct round *run_last_round(const struct run *run)
{
    return LENGTH(run->rounds) ? AT(run->rounds, struct round, run->rounds->len - 1) : NULL;
}

int run_kept_count(const struct run *run)
{
    int count = 0;

    EACH (const struct round, round, run->rounds)
        count += round->decision == DECISION_KEPT;
    return count;
}

bool round_is_offered(const struct round *round)
{
    return round->decision == DECISION_REVERTED && round->reason == REASON_NEEDS_CARD;
}

int run_offered_count(const struct run *run)
{
    int count = 0;

    EACH (const struct round, round, run->rounds)
        count += round_is_offered(round);
    return count;
}

const struct round *run_kept_before(const struct run *run, int number)
{
    const struct round *kept = NULL;

    EACH (const struct round, round, run->rounds)
        if (round->decision == DECISION_KEPT && round->number < number)
            kept = round;
    return kept;
}

const char *run_result_commit(const struct run *run)
{
    const struct round *kept = run_kept_before(run, G_MAXINT);

    return kept ? kept->commit : run->baseline_commit;
}

const GArray *run_result_evidence(const struct run *run)
{
    const struct round *kept = run_kept_before(run, G_MAXINT);

    return kept ? kept->evidence : run->evidence;
}

const struct precision *run_result_precision(const struct run *run)
{
    const struct round *kept = run_kept_before(run, G_MAXINT);

    return kept ? &kept->precision : &run->precision;
}

GArray *run_checks_not_run(const struct run *run)
{
    GArray *ids = run->backend.checks_not_run ? g_array_copy(run->backend.checks_not_run) : NULL;

    if (run->backend.simulated)
        return ids;
    precision_list_unchecked(run_result_precision(run), &ids);
    if (!series_has_pass(run->measured.reference))
        strings_add_once(&ids, "reference_time");
    return ids;
}
