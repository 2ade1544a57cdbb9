/* Times the rows of a calibration on the user's card, as `optim bench` would. */
#include "base/files.h"
#include "orchestrator/calibrate/calibration.h"
#include "orchestrator/calibrate/operators.h"
#include "orchestrator/connect.h"
#include "orchestrator/gate/measure.h"
#include "orchestrator/gate/statistics.h"
#include "orchestrator/progress.h"
#include "workspace/tree.h"

static const struct chip *chip_of_card(const struct config *config, const char *soc, GError **err)
{
    const struct chip *chip = config->soc ? chip_find(config->soc, err) : chip_find(soc, NULL);

    if (!chip && !config->soc)
        (void)fail(err, STATUS_UNSUPPORTED,
                   "the card is an %s, of which the simulator has no model. If its core is that "
                   "of an Atlas A2, describe it in a chip file and name that with --soc",
                   soc);
    return chip;
}

/* The user agrees to a card once, and every operator then goes to that same one. */
static bool choose_card(struct calibration *calibration, struct config *config, GError **err)
{
    struct card *card = card_connect(calibration->settings, calibration->language, err);

    if (!card)
        return false;
    config->npu.conda = card->facts.conda;
    config->npu.cann = card->facts.cann_folder;
    config->npu.device = card->facts.device;
    config->yes = true;
    calibration->chip = chip_of_card(config, card->facts.soc, err);
    card_close(card);
    return calibration->chip != NULL;
}

/* Why the case has no time, or NULL. Adds `sign` times its time. */
static const char *add_case(const struct built_operator *built, const GArray *series, int place,
                            double sign, double *sum_us)
{
    if (place < 0)
        return NULL;
    const struct case_time *time = AT(series, struct case_time, place);
    const struct sample *sample = AT(built->baseline.perf.samples, struct sample, place);
    const struct fault *fault = faults_first_error(sample->baseline[0].outcome.faults);

    if (time->status != CASE_PASS)
        return time->message ? time->message : case_status_names[time->status];
    *sum_us += sign * time_summarise(time).median_us;
    return fault ? fault->message : NULL;
}

static void take_times(const struct built_operator *built, const struct row_group *group,
                       const GArray *series)
{
    for (guint i = 0; i < group->rows->len; i++) {
        struct table_row *row = group->rows->pdata[i];
        double us = 0;

        row->problem = add_case(built, series, row_group_place(group, row->case_index), 1, &us);
        if (!row->problem)
            row->problem = add_case(built, series, row_group_place(group, row->less_case), -1, &us);
        if (!row->problem && !(us > 0))
            row->problem = "it took no longer than the case that is subtracted from it";
        if (!row->problem)
            row->card_us = us;
    }
}

static bool measure_group(struct calibration *calibration, const struct row_group *group,
                          struct operator_setup setup, GError **err)
{
    g_auto(BuiltOperator) built = {0};
    struct measurement measurement = {0};

    if (!built_operator_open(&built, group, setup, err) || !built_operator_build(&built, err) ||
        !baseline_measure(&built.baseline, &built.session, err))
        return false;
    progress_step(text_lookup("progress.time"));
    bool measured = measure(&built.session, &built.baseline,
                            (struct contest){.before = built.baseline.build}, &measurement, err);

    if (measured)
        take_times(&built, group, measurement.before);
    if (!calibration->card.name)
        record_copy(&backend_facts_type, &calibration->card, &built.session.backend.facts);
    record_clear(&measurement_type, &measurement);
    return measured;
}

/* A session leaves its answers in its project, and optim's own folder is not for writing. */
static bool measure_groups(struct calibration *calibration, const struct config *config,
                           const char *scratch, GError **err)
{
    g_autoptr(GArray) groups = row_groups_of(calibration->rows);
    const char *copy = path_join(scratch, "calibration");

    EACH (const struct row_group, group, groups) {
        const struct table_row *row = group->rows->pdata[0];
        struct operator_setup setup = {&npu_backend, config, calibration->language,
                                       row->project == own_project() ? copy : NULL};

        if (setup.project && !path_is_folder(copy) && !tree_copy_shipped(row->project, copy, err))
            return false;
        if (!measure_group(calibration, group, setup, err))
            return false;
    }
    return true;
}

bool calibration_measure(struct calibration *calibration, GError **err)
{
    struct config config = calibration->settings->config;
    struct scratch scratch = {0};

    if (!choose_card(calibration, &config, err))
        return false;
    EACH (struct table_row, row, calibration->rows)
        row->soc = chip_address(calibration->chip);
    bool measured =
        scratch_open(&scratch, err) && measure_groups(calibration, &config, scratch.path, err);

    scratch_close(&scratch);
    return measured;
}
