#include "orchestrator/calibrate/report.h"

#include "orchestrator/gate/estimate.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/measured.h"
#include "orchestrator/report/phrases.h"

#include <math.h>

#define POOR_MEDIAN 0.15
#define PAIR_LEAST_RATIO 1.05 /* a smaller difference is within a card's noise */

/* The simulated times that a row has. */
static const struct stage {
    const char *name;
    size_t offset;
} stages[] = {
    {"before", offsetof(struct table_row, before_us)},
    {"after", offsetof(struct table_row, after_us)},
    {"left_out", offsetof(struct table_row, left_out_us)},
};

struct score {
    int count; /* of firm rows */
    double median, worst;
    int pairs;
    GArray *wrong_pairs; /* strings: the ids of their later rows */
};

static size_t count_stages(const struct calibration *calibration)
{
    return G_N_ELEMENTS(stages) - !calibration->cross_checks;
}

static double stage_us(const struct table_row *row, const struct stage *stage)
{
    return G_STRUCT_MEMBER(double, row, stage->offset);
}

const char *say_error(double simulated_us, double card_us)
{
    double error = simulated_us / card_us - 1;

    return isnan(error) ? "-" : internf("%+.1f%%", 100 * error);
}

static void score_pair(struct score *score, const struct table_row *before,
                       const struct table_row *row, const struct stage *stage)
{
    double measured = log(row->card_us / before->card_us);

    if (before->problem || fabs(measured) < log(PAIR_LEAST_RATIO))
        return;
    score->pairs++;
    if (!(measured * (stage_us(row, stage) - stage_us(before, stage)) > 0))
        strings_add(&score->wrong_pairs, row->id);
}

static struct score score_stage(const GArray *rows, const struct stage *stage)
{
    struct score score = {.median = NAN, .worst = NAN};
    g_autoptr(GArray) errors = NULL;

    EACH (const struct table_row, row, rows) {
        double error = fabs(stage_us(row, stage) / row->card_us - 1);

        if (!row->problem && grade_is_firm(row->grade))
            APPEND(&errors, &error);
        if (!row->problem && row->before)
            score_pair(&score, time_table_find(rows, row->before), row, stage);
    }
    if (!errors)
        return score;
    score.count = (int)errors->len;
    score.median = quantile(errors, 0.5);
    score.worst = quantile(errors, 1);
    return score;
}

/* ---- For people ---- */

static void add_scores(struct document *document, const struct calibration *calibration)
{
    for (size_t i = 0; i < count_stages(calibration); i++) {
        struct score score = score_stage(calibration->rows, &stages[i]);
        g_autoptr(GArray) wrong = score.wrong_pairs;
        struct text line =
            SAY("calibrate.score", WITH_TEXT("stage", say_named("calibrate.stage", stages[i].name)),
                WITH("count", "%d", score.count), WITH("median", "%.1f%%", 100 * score.median),
                WITH("worst", "%.1f%%", 100 * score.worst));

        if (score.pairs > 0)
            line = say_then(line, SAY(wrong ? "calibrate.wrong_pairs" : "calibrate.pairs",
                                      WITH("count", "%d", score.pairs),
                                      WITH("rows", "%s", strings_join(wrong, ", "))));
        if (score.count > 0)
            add_bullet(document, line);
        if (stages[i].offset == offsetof(struct table_row, after_us) && score.median > POOR_MEDIAN)
            add_bullet(document, text_lookup("calibrate.poor"));
    }
}

static void add_rows(struct document *document, const struct calibration *calibration)
{
    add_heading(document, 2, text_lookup("calibrate.rows"));
    add_table(document);
    add_text_column(document, "calibrate.column.row");
    add_text_column(document, "calibrate.column.grade");
    add_number_column(document, "calibrate.column.card");
    add_number_column(document, "calibrate.column.simulated");
    for (size_t i = 0; i < count_stages(calibration); i++)
        add_number_column(document, internf("calibrate.error.%s", stages[i].name));
    EACH (const struct table_row, row, calibration->rows) {
        add_cellf(document, "%s", row->id);
        add_cellf(document, "%s", row->grade);
        add_cellf(document, "%s", say_time(row->card_us));
        add_cellf(document, "%s", say_time(row->after_us));
        for (size_t i = 0; i < count_stages(calibration); i++)
            add_cellf(document, "%s", say_error(stage_us(row, &stages[i]), row->card_us));
    }
    EACH (const struct table_row, row, calibration->rows)
        if (row->problem)
            add_bullet(document, SAY("calibrate.problem", WITH("row", "%s", row->id),
                                     WITH("why", "%s", row->problem)));
}

static const char *sole_row(const struct calibration *calibration, int constant)
{
    const struct fitted_constant *fitted = &calibration->fit.constants[constant];

    return fitted->standing == STANDING_ONE_ROW
               ? AT(calibration->rows, struct table_row, fitted->sole_row)->id
               : NULL;
}

static void add_constants(struct document *document, const struct calibration *calibration)
{
    add_heading(document, 2, text_lookup("calibrate.constants"));
    add_table(document);
    add_text_column(document, "calibrate.column.constant");
    add_number_column(document, "calibrate.column.prior");
    add_number_column(document, "calibrate.column.value");
    add_text_column(document, "calibrate.column.calibrated");
    add_text_column(document, "calibrate.column.standing");
    for (int i = 0; i < MODEL_COUNT; i++) {
        const struct fitted_constant *fitted = &calibration->fit.constants[i];
        const char *row = sole_row(calibration, i);

        if (fitted->standing == STANDING_FIXED)
            continue;
        add_cellf(document, "%s", calibration->priors[i].key);
        add_cellf(document, "%g", calibration->priors[i].value);
        add_cellf(document, "%g", fitted->value);
        add_cell(document, text_lookup(fitted->calibrated ? "calibrate.yes" : "calibrate.no"));
        add_cell(document, SAY(internf("calibrate.standing.%s", standing_names[fitted->standing]),
                               WITH("count", "%d", fitted->rows), WITH("row", "%s", row ? row : ""),
                               WITH("doubt", "%.0f%%", ceil(100 * fitted->doubt))));
    }
}

void report_calibration(struct document *document, const struct calibration *calibration)
{
    add_heading(document, 1,
                calibration->chip
                    ? SAY("calibrate.title", WITH("soc", "%s", calibration->chip->name))
                    : text_lookup("calibrate.layer_title"));
    add_scores(document, calibration);
    add_rows(document, calibration);
    add_constants(document, calibration);
    if (!calibration->card.name)
        return;
    add_heading(document, 2, text_lookup("heading.conditions"));
    add_method(document, &calibration->card, &calibration->settings->config.timing);
    add_environment(document, &calibration->card);
}

/* ---- JSON ---- */

static void json_add_rows(cJSON *list, const GArray *rows)
{
    EACH (const struct table_row, row, rows) {
        cJSON *entry = json_append(list);

        json_add_string(entry, "id", row->id);
        json_add_string(entry, "family", row->family);
        json_add_string(entry, "grade", row->grade);
        json_add_string(entry, "soc", row->soc);
        json_add_string(entry, "op", row->op);
        cJSON_AddNumberToObject(entry, "case", row->case_index);
        cJSON_AddNumberToObject(entry, "less_case",
                                row->less_case == NO_CASE ? NAN : (double)row->less_case);
        json_add_string(entry, "before", row->before);
        cJSON_AddBoolToObject(entry, "fit", row->fits);
        cJSON_AddNumberToObject(entry, "card_us", row->card_us);
        for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
            cJSON_AddNumberToObject(entry, internf("%s_us", stages[i].name),
                                    stage_us(row, &stages[i]));
        cJSON_AddNumberToObject(entry, "roofline_us", row->roofline_us);
        json_add_string(entry, "problem", row->problem);
    }
}

static void json_add_constants(cJSON *list, const struct calibration *calibration)
{
    for (int i = 0; i < MODEL_COUNT; i++) {
        const struct fitted_constant *fitted = &calibration->fit.constants[i];
        struct chip_constant constant = calibration_constant(calibration, i);
        cJSON *entry = json_append(list);

        json_add_string(entry, "key", constant.key);
        cJSON_AddNumberToObject(entry, "before", calibration->priors[i].value);
        json_add_string(entry, "before_basis", calibration->priors[i].basis);
        cJSON_AddBoolToObject(entry, "before_calibrated", calibration->priors[i].calibrated);
        cJSON_AddNumberToObject(entry, "value", constant.value);
        json_add_string(entry, "basis", constant.basis);
        cJSON_AddBoolToObject(entry, "calibrated", constant.calibrated);
        json_add_string(entry, "standing", standing_names[fitted->standing]);
        cJSON_AddNumberToObject(entry, "standard_error", fitted->doubt);
        json_add_count(entry, "rows", fitted->rows);
        json_add_string(entry, "sole_row", sole_row(calibration, i));
    }
}

void json_add_calibration(cJSON *object, const struct calibration *calibration)
{
    const struct chip *chip = calibration->chip;

    json_add_string(object, "soc", chip ? chip->name : NULL);
    json_add_string(object, "chip_digest", chip ? chip_digest(chip) : NULL);
    if (calibration->card.name)
        json_add_method(object, &calibration->card, &calibration->settings->config.timing);
    json_add_rows(cJSON_AddArrayToObject(object, "rows"), calibration->rows);
    json_add_constants(cJSON_AddArrayToObject(object, "constants"), calibration);
}
