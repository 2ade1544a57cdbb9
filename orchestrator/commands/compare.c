/* optim compare */
#include "orchestrator/commands/commands.h"
#include "orchestrator/gate/statistics.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "workspace/latency_file.h"

#include <math.h>

enum side_of_table { BASELINE, CANDIDATE, SIDES };

/* One case, from either file or both. */
struct line {
    const char *name;
    const struct case_time *in[SIDES]; /* NULL where it is missing */
    struct time_summary time[SIDES];
    double speedup; /* NaN unless both pass */
    bool regresses;
};

struct comparison {
    const char *files[SIDES]; /* as the user named them */
    struct gate_limits limits;
    GArray *series[SIDES];
    GArray *lines;    /* struct line: the baseline's cases, then those that it lacks */
    struct gain gain; /* of the cases that pass in both */
    int compared, lost, failed, regressed; /* `lost` pass in the baseline only */
};

static void comparison_clear(struct comparison *comparison)
{
    for (int side = 0; side < SIDES; side++)
        record_list_free(&case_time_type, &comparison->series[side]);
    g_clear_pointer(&comparison->lines, g_array_unref);
}
typedef struct comparison Comparison; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

/* ---- Comparing ---- */

static bool has_status(const struct case_time *time, enum case_status status)
{
    return time && time->status == status;
}

static const char *status_name(const struct case_time *time)
{
    return time ? case_status_names[time->status] : "missing";
}

/* "pass" only if there is a speedup. */
static const char *line_status(const struct line *line)
{
    if (has_status(line->in[CANDIDATE], CASE_PASS) && !has_status(line->in[BASELINE], CASE_PASS))
        return "no_baseline";
    return status_name(line->in[CANDIDATE]);
}

static void match_cases(struct comparison *comparison)
{
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL); /* from 1, by name */

    for (int side = 0; side < SIDES; side++)
        EACH (const struct case_time, time, comparison->series[side]) {
            guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, time->name));

            if (!position) {
                APPEND(&comparison->lines, &(struct line){.name = time->name});
                position = comparison->lines->len;
                g_hash_table_insert(positions, (char *)time->name, GUINT_TO_POINTER(position));
            }
            AT(comparison->lines, struct line, position - 1)->in[side] = time;
        }
}

static void judge_line(struct line *line, const struct gate_limits *limits)
{
    static const struct case_time absent = {.status = CASE_SKIP};

    for (int side = 0; side < SIDES; side++)
        line->time[side] = time_summarise(line->in[side] ? line->in[side] : &absent);
    struct time_change change = {line->time[BASELINE].median_us, line->time[CANDIDATE].median_us,
                                 false};
    bool has_both = !isnan(change.before_us) && !isnan(change.after_us);

    line->speedup = has_both ? speed_ratio(change.before_us, change.after_us) : NAN;
    line->regresses = has_both && speed_regresses(&change, limits);
}

static void compare(struct comparison *comparison)
{
    /* Their cases are borrowed. */
    g_autoptr(GArray) before = NULL;
    g_autoptr(GArray) after = NULL;

    match_cases(comparison);
    EACH (struct line, line, comparison->lines) {
        judge_line(line, &comparison->limits);
        if (!isnan(line->speedup)) {
            APPEND(&before, line->in[BASELINE]);
            APPEND(&after, line->in[CANDIDATE]);
        }
        comparison->lost += isnan(line->speedup) && has_status(line->in[BASELINE], CASE_PASS);
        comparison->failed +=
            has_status(line->in[BASELINE], CASE_FAIL) || has_status(line->in[CANDIDATE], CASE_FAIL);
        comparison->regressed += line->regresses;
    }
    comparison->compared = (int)LENGTH(before);
    comparison->gain = series_gain_unpaired(before, after);
}

/* NULL for none. It goes into JSON, and ends a key of the catalogue. */
static const char *objection_to(const struct comparison *comparison)
{
    if (comparison->lost)
        return "lost_case";
    if (!comparison->compared)
        return "nothing";
    if (comparison->regressed)
        return "regression";
    return comparison->failed ? "failure" : NULL;
}

/* ---- JSON ---- */

static void add_side(cJSON *entry, const char *side, const struct case_time *time,
                     struct time_summary summary)
{
    json_add_string(entry, internf("%s_status", side), status_name(time));
    json_add_string(entry, internf("%s_message", side), time ? time->message : NULL);
    cJSON_AddNumberToObject(entry, internf("%s_us", side), summary.median_us);
    cJSON_AddNumberToObject(entry, internf("%s_spread", side), summary.spread);
    cJSON_AddNumberToObject(entry, internf("%s_samples", side), summary.count);
}

static void add_json(cJSON *json, const struct comparison *comparison)
{
    struct gain gain = comparison->lost ? (struct gain){NAN, NAN, NAN} : comparison->gain;

    cJSON_AddNumberToObject(json, "speedup", gain.speedup);
    cJSON_AddNumberToObject(json, "speedup_low", gain.low);
    cJSON_AddNumberToObject(json, "speedup_high", gain.high);
    cJSON_AddNumberToObject(json, "speedup_of_passing_cases", comparison->gain.speedup);
    cJSON_AddBoolToObject(json, "passed", !objection_to(comparison));
    json_add_string(json, "reason", objection_to(comparison));
    cJSON_AddNumberToObject(json, "cases_compared", comparison->compared);
    cJSON_AddFalseToObject(json, "interleaved");
    cJSON_AddNullToObject(json, "simulated");
    cJSON *cases = cJSON_AddArrayToObject(json, "cases");

    EACH (const struct line, line, comparison->lines) {
        cJSON *entry = json_append(cases);

        json_add_string(entry, "case", line->name);
        json_add_string(entry, "status", line_status(line));
        cJSON_AddNumberToObject(entry, "speedup", line->speedup);
        cJSON_AddBoolToObject(entry, "regression", line->regresses);
        add_side(entry, "baseline", line->in[BASELINE], line->time[BASELINE]);
        add_side(entry, "candidate", line->in[CANDIDATE], line->time[CANDIDATE]);
    }
}

/* ---- For people ---- */

static const char *say_spread(double spread)
{
    return isnan(spread) ? "-" : internf("%.1f%%", 100 * spread);
}

static void add_lines(struct document *document, const GArray *lines)
{
    add_table(document);
    add_text_column(document, "column.case");
    add_text_column(document, "column.status");
    add_number_column(document, "comparison.baseline");
    add_number_column(document, "comparison.candidate");
    add_number_column(document, "column.speedup");
    add_number_column(document, "comparison.samples");
    add_number_column(document, "comparison.spread");
    EACH (const struct line, line, lines) {
        const struct time_summary *old = &line->time[BASELINE], *new = &line->time[CANDIDATE];

        add_cellf(document, "%s", line->name);
        add_cell(document, say_named("comparison.status",
                                     line->regresses ? "regression" : line_status(line)));
        add_cellf(document, "%s", say_time(old->median_us));
        add_cellf(document, "%s", say_time(new->median_us));
        add_cellf(document, "%s", say_ratio(line->speedup));
        add_cellf(document, "%d / %d", old->count, new->count);
        add_cellf(document, "%s / %s", say_spread(old->spread), say_spread(new->spread));
    }
}

static void add_problems(struct document *document, const struct comparison *comparison,
                         const struct line *line)
{
    struct blank name = WITH("case", "%s", line->name);

    for (int side = 0; side < SIDES; side++) {
        struct blank file = WITH("file", "%s", comparison->files[side]);

        if (!line->in[side])
            add_bullet(document, SAY("comparison.missing", name, file));
        else if (line->in[side]->status != CASE_PASS)
            add_bullet(document, SAY("comparison.no_pass", name, file,
                                     WITH("why", "%s", line->in[side]->message)));
    }
    if (line->regresses)
        add_bullet(document,
                   SAY("comparison.slower", name, WITH("loss", "%.1f", 100 / line->speedup - 100),
                       WITH("percent", "%g", comparison->limits.regression_percent),
                       WITH("time", "%g", comparison->limits.regression_us)));
}

static struct text say_mean(const struct comparison *comparison)
{
    const struct gain *gain = &comparison->gain;
    struct text mean =
        SAY("comparison.mean", WITH("speedup", "%s", say_ratio(gain->speedup)),
            WITH("count", "%d", comparison->compared), WITH("total", "%u", comparison->lines->len));

    if (comparison->lost)
        return say_then(mean, text_lookup("comparison.no_gain"));
    if (isnan(gain->low))
        return say_then(mean, SAY("comparison.too_few", WITH("count", "%d", UNPAIRED_SAMPLES)));
    struct text interval = SAY("comparison.interval", WITH("low", "%.3f", gain->low),
                               WITH("high", "%.3f", gain->high));

    if (gain->low <= 1 && gain->high >= 1)
        interval = say_then(interval, text_lookup("comparison.within_noise"));
    return say_then(mean, interval);
}

static void report(struct document *document, const struct comparison *comparison)
{
    const char *objection = objection_to(comparison);
    struct text result =
        objection
            ? say_named("comparison.objection", objection)
            : SAY("comparison.ratio", WITH("speedup", "%s", say_ratio(comparison->gain.speedup)));

    add_heading(document, 1,
                SAY("comparison.title", WITH("baseline", "%s", comparison->files[BASELINE]),
                    WITH("candidate", "%s", comparison->files[CANDIDATE]),
                    WITH_TEXT("result", result)));
    add_lines(document, comparison->lines);
    EACH (const struct line, line, comparison->lines)
        add_problems(document, comparison, line);
    if (comparison->compared)
        add_paragraph(document, say_mean(comparison));
    add_paragraph(document, text_lookup("comparison.caveat"));
}

/* An error names the file as the user did. */
static bool read_side(struct comparison *comparison, int side, const struct options *options,
                      GError **err)
{
    g_autoptr(GError) cause = NULL;

    return latency_file_read(command_path(options, comparison->files[side]),
                             &comparison->series[side], &cause) ||
           fail_at(err, error_status(cause), intern(comparison->files[side]),
                   error_location(cause).line, "%s", cause->message);
}

bool command_compare(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Project) project = {0};
    g_auto(Document) document = {0};
    g_auto(Comparison) comparison = {.files = {options->operand, options->second_operand}};
    enum language language = LANGUAGE_EN;

    if (!command_open_settings(&project, &language, options, err) ||
        !read_side(&comparison, BASELINE, options, err) ||
        !read_side(&comparison, CANDIDATE, options, err))
        return false;
    comparison.limits = project.config.gate;
    compare(&comparison);
    if (objection_to(&comparison))
        *status = STATUS_REJECTED;
    if (options->json) {
        add_json(json, &comparison);
    } else {
        report(&document, &comparison);
        command_print(&document, language);
    }
    return true;
}
