#include "orchestrator/calibrate/calibration.h"

#include "orchestrator/calibrate/traces.h"
#include "orchestrator/progress.h"

#include <math.h>

/* The problem, and what it borrows. */
struct study {
    struct fit_problem problem;
    GPtrArray *rows;  /* struct table_row: one for each of the problem's rows */
    GPtrArray *chips; /* struct chip */
};

static void study_clear(struct study *study)
{
    EACH (const struct fit_call, call, study->problem.calls)
        if (call->subject)
            trace_free((struct trace *)call->subject);
    g_clear_pointer(&study->problem.calls, g_array_unref);
    g_clear_pointer(&study->problem.rows, g_array_unref);
    g_ptr_array_unref(study->rows);
    g_ptr_array_unref(study->chips);
}
typedef struct study Study; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Study, study_clear)

static double replay_us(const void *trace, const struct chip *chip)
{
    return trace_time_us(trace, chip);
}

/* ---- Setting the problem ---- */

/* The chip from which the fit of a row on `soc` starts. Its constants are the priors, unless they
 * are its own and the fit is for all chips. */
static const struct chip *starting_chip(const struct calibration *calibration, struct study *study,
                                        const char *soc, GError **err)
{
    const struct chip *found = chip_find(soc, err);
    struct chip *chip = g_new(struct chip, 1);

    g_ptr_array_add(study->chips, chip);
    if (calibration->chip)
        *chip = *calibration->chip;
    else if (!found || !chip_load_priors(chip, found, err))
        return NULL;
    for (int i = 0; i < MODEL_COUNT; i++) {
        struct chip_constant *constant = &chip->model[i], *prior = &study->problem.priors[i];

        constant->is_own &= !calibration->chip;
        if (prior->key && !prior->is_own)
            continue;
        *prior = *constant;
        prior->fits &= !prior->is_own &&
                       (!calibration->only || strings_contain(calibration->only, prior->key));
    }
    return chip;
}

static void add_row(struct study *study, struct table_row *row, const struct traced_call *calls,
                    int first_call, const struct row_group *group)
{
    int place = row_group_place(group, row->case_index);
    int less = row_group_place(group, row->less_case);
    struct fit_row fit_row = {first_call + place, less < 0 ? NO_CALL : first_call + less,
                              row->card_us, grade_doubt(row->grade), row->fits};

    row->problem = calls[place].problem || less < 0 ? calls[place].problem : calls[less].problem;
    if (row->problem)
        return;
    row->roofline_us = calls[place].roofline_us - (less < 0 ? 0 : calls[less].roofline_us);
    APPEND(&study->problem.rows, &fit_row);
    g_ptr_array_add(study->rows, row);
}

static bool add_group(const struct calibration *calibration, struct study *study,
                      const struct row_group *group, GError **err)
{
    const struct table_row *first = group->rows->pdata[0];
    const struct chip *chip = starting_chip(calibration, study, first->soc, err);
    g_autofree struct traced_call *calls = g_new0(struct traced_call, group->cases->len);
    int first_call = (int)LENGTH(study->problem.calls);
    bool traced = chip && traces_make(group, &calibration->settings->config, calibration->language,
                                      calls, err);

    for (guint i = 0; i < group->cases->len; i++)
        APPEND(&study->problem.calls, (&(struct fit_call){chip, calls[i].trace}));
    for (guint i = 0; traced && i < group->rows->len; i++)
        add_row(study, group->rows->pdata[i], calls, first_call, group);
    return traced;
}

static bool set_problem(const struct calibration *calibration, struct study *study, GError **err)
{
    g_autoptr(GArray) groups = row_groups_of(calibration->rows);
    const struct table_row *first = array_begin(calibration->rows);

    EACH (const struct row_group, group, groups)
        if (!add_group(calibration, study, group, err))
            return false;
    return study->rows->len > 0 ||
           fail_at(err, STATUS_REJECTED, first->at.file, first->at.line,
                   "no row is left to fit to. The first, %s, was left out: %s", first->id,
                   first->problem);
}

/* ---- Solving it ---- */

/* Sets the member at `offset` of each row, or of each of one family. */
static bool predict(const struct study *study, const struct fitter *fitter, const struct fit *fit,
                    const char *family, size_t offset, GError **err)
{
    g_autofree double *rows_us = g_new(double, study->rows->len);

    if (!fitter_predict(fitter, fit, rows_us, err))
        return false;
    for (guint i = 0; i < study->rows->len; i++) {
        struct table_row *row = study->rows->pdata[i];

        if (!family || row->family == family)
            G_STRUCT_MEMBER(double, row, offset) = rows_us[i];
    }
    return true;
}

static bool leave_out(struct study *study, const struct fitter *fitter, const char *family,
                      GError **err)
{
    struct fit fit;

    progress_step(SAY("calibrate.leaving_out", WITH("family", "%s", family)));
    for (guint i = 0; i < study->rows->len; i++) {
        const struct table_row *row = study->rows->pdata[i];

        AT(study->problem.rows, struct fit_row, i)->counts = row->fits && row->family != family;
    }
    return fitter_solve(fitter, &fit, err) &&
           predict(study, fitter, &fit, family, offsetof(struct table_row, left_out_us), err);
}

static bool cross_check(struct study *study, const struct fitter *fitter, GError **err)
{
    g_autoptr(GArray) families = NULL;

    for (guint i = 0; i < study->rows->len; i++)
        strings_add_once(&families, ((const struct table_row *)study->rows->pdata[i])->family);
    EACH (const char *, family, families)
        if (!leave_out(study, fitter, *family, err))
            return false;
    return true;
}

static void keep_findings(struct calibration *calibration, const struct study *study)
{
    const struct table_row *first = array_begin(calibration->rows);

    for (int i = 0; i < MODEL_COUNT; i++) {
        struct fitted_constant *constant = &calibration->fit.constants[i];
        const struct table_row *sole_row = study->rows->pdata[constant->sole_row];

        calibration->priors[i] = study->problem.priors[i];
        constant->sole_row = (int)(sole_row - first);
    }
}

bool calibration_fit(struct calibration *calibration, GError **err)
{
    g_auto(Study)
        study = {.problem = {.time_us = replay_us, .jobs = calibration->settings->config.jobs},
                 .rows = g_ptr_array_new(),
                 .chips = g_ptr_array_new_with_free_func(g_free)};
    struct fit *fit = &calibration->fit;

    if (!set_problem(calibration, &study, err))
        return false;
    progress_step(SAY("calibrate.fitting", WITH("count", "%u", study.rows->len)));
    g_autoptr(Fitter) fitter = fitter_open(&study.problem, err);

    if (!fitter || !fitter_solve(fitter, fit, err))
        return false;
    keep_findings(calibration, &study);
    return predict(&study, fitter, NULL, NULL, offsetof(struct table_row, before_us), err) &&
           predict(&study, fitter, fit, NULL, offsetof(struct table_row, after_us), err) &&
           (!calibration->cross_checks || cross_check(&study, fitter, err));
}

struct chip_constant calibration_constant(const struct calibration *calibration, int constant)
{
    const struct fitted_constant *fitted = &calibration->fit.constants[constant];
    struct chip_constant result = calibration->priors[constant];
    const char *origin = calibration->origin;

    if (fitted->standing < STANDING_BOUNDED)
        return result;
    result.value = fitted->value;
    result.calibrated = fitted->calibrated;
    if (fitted->standing == STANDING_BOUNDED)
        result.basis = internf("only bounded by %s", origin);
    else if (fitted->standing == STANDING_ONE_ROW)
        result.basis =
            internf("fitted to %s, %s the one row %s", origin,
                    fitted->calibrated ? "and resting on" : "but moved far from its prior by",
                    AT(calibration->rows, struct table_row, fitted->sole_row)->id);
    else
        result.basis = internf("fitted to %s, where %d rows depend on it; standard error %.0f%%",
                               origin, fitted->rows, ceil(100 * fitted->doubt));
    return result;
}

void calibration_clear(struct calibration *calibration)
{
    g_clear_pointer(&calibration->rows, g_array_unref);
    record_clear(&backend_facts_type, &calibration->card);
}
