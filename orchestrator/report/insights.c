/* Conclusions, each drawn from the run's own figures. */
#include "orchestrator/profile/inference.h"
#include "orchestrator/report/measured.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

#include <math.h>

struct text say_pipe(enum pipe pipe)
{
    return say_named("limit", limit_names[pipe]);
}

struct text say_bottleneck(const GArray *evidence)
{
    struct bottleneck found = {0};

    EACH (const struct evidence, each, evidence)
        bottleneck_add(&found, each, limit_of(each));
    const char *cores = found.fewest_cores == found.most_cores
                            ? internf("%d", found.most_cores)
                            : internf("%d-%d", found.fewest_cores, found.most_cores);

    if (found.cases == 0)
        return (struct text){0};
    return SAY("insight.bottleneck",
               WITH_TEXT("limit", say_named("limit", limit_names[found.limit])),
               WITH("cases", "%d", found.cases), WITH("count", "%u", evidence->len),
               WITH("share", "%.0f", 100 * found.share), WITH("cores", "%s", cores));
}

double mean_above_floor(const GArray *evidence, bool with_launch)
{
    double logs = 0, count = 0;

    EACH (const struct evidence, each, evidence)
        if (each->floor_us > 0) {
            logs += log(each->time_us / (each->floor_us + (with_launch ? each->launch_us : 0)));
            count++;
        }
    return count > 0 ? exp(logs / count) : NAN;
}

struct text say_floor(const GArray *evidence)
{
    double alone = mean_above_floor(evidence, false), both = mean_above_floor(evidence, true);
    const char *key = both <= NEAR_LIMIT ? "insight.near_launch" : "insight.floor";

    if (isnan(alone))
        return text_lookup("insight.no_floor");
    return SAY(alone <= NEAR_LIMIT ? "insight.near_limit" : key,
               WITH("floor", "%s", say_ratio(alone)), WITH("both", "%s", say_ratio(both)));
}

/* The busiest line, unless there is little to gain; else no text. */
static struct text say_hot_line(const GArray *evidence)
{
    g_autoptr(GArray) lines = list_hot_lines(evidence);

    if (!lines || !(mean_above_floor(evidence, true) > NEAR_LIMIT))
        return (struct text){0};
    const struct site_stats *line = array_begin(lines);

    return SAY("insight.hot_line", WITH("api", "%s", line->api),
               WITH("where", "%s", say_location(line->at)),
               WITH("share", "%.0f", 100 * line->busy_us));
}

/* The gain that makes a finding the thing to do next. Far from the limit, one within the model's
 * error explains nothing, and the busiest line says more. */
static double least_gain(const struct run *run)
{
    double least = 1 + run->conditions.limits.min_gain_percent / 100;

    return say_hot_line(run_result_evidence(run)).in[0] ? MAX(least, SPEED_CERTAIN_FROM) : least;
}

static const struct finding *largest_loss(const struct run *run)
{
    const GArray *findings = run->review.findings;
    const struct finding *first = LENGTH(findings) ? array_begin(findings) : NULL;

    return first && first->expected_speedup >= least_gain(run) ? first : NULL;
}

static struct text say_largest_loss(const struct run *run)
{
    const struct finding *finding = largest_loss(run);

    if (!finding)
        return say_then(SAY("insight.no_loss", WITH("least", "%.3g", 100 * (least_gain(run) - 1))),
                        say_hot_line(run_result_evidence(run)));
    return SAY("insight.loss", WITH_TEXT("title", finding->title),
               WITH("rule", "%s", finding->rule), WITH("where", "%s", say_location(finding->at)),
               WITH("gain", "%s", say_ratio(finding->expected_speedup)));
}

struct text say_outlook(const struct run *run)
{
    const GArray *result = run_result_evidence(run);

    return result ? say_simulated(run, say_then(say_floor(result), say_largest_loss(run)))
                  : (struct text){0};
}

static struct text say_gains(const struct run *run)
{
    g_autoptr(GArray) rows = run_rows(run);
    const struct round *largest = NULL;
    const struct time_row *best = NULL, *worst = NULL;

    EACH (const struct round, round, run->rounds)
        if (round->decision == DECISION_KEPT && (!largest || round->speedup > largest->speedup))
            largest = round;
    EACH (const struct time_row, row, rows) {
        if (isnan(row_speedup(row)))
            continue;
        best = !best || row_speedup(row) > row_speedup(best) ? row : best;
        worst = !worst || row_speedup(row) < row_speedup(worst) ? row : worst;
    }
    if (!largest || !best)
        return (struct text){0};
    return SAY(
        run_kept_count(run) > 1 ? "insight.gains" : "insight.one_gain",
        WITH("speedup", "%s", say_ratio(run_speedup(run))), WITH("round", "%d", largest->number),
        WITH("gain", "%s", say_ratio(largest->speedup)),
        WITH("best", "%s", say_ratio(row_speedup(best))), WITH("best_case", "%s", best->name),
        WITH("worst", "%s", say_ratio(row_speedup(worst))), WITH("worst_case", "%s", worst->name));
}

static struct text say_accuracy(const struct precision *precision)
{
    double worst = 0;

    EACH (const struct precision_row, row, precision->rows)
        if (row->counted)
            worst = MAX(worst, deviation_miss(&row->deviation, NULL));
    if (!precision->rows)
        return say_precision(precision, NULL);
    if (precision_count(precision).imprecise > 0)
        return SAY("insight.imprecise", WITH("count", "%d", precision_count(precision).run),
                   WITH("share", "%.3g", 100 * worst),
                   WITH("imprecise", "%d", precision_count(precision).imprecise));
    if (worst == 0)
        return SAY("insight.exact", WITH("count", "%d", precision_count(precision).run));
    return SAY("insight.accuracy", WITH("count", "%d", precision_count(precision).run),
               WITH("share", "%.3g", 100 * worst));
}

static struct text say_simulated_cost(const struct run *run)
{
    struct text now = say_bottleneck(run_result_evidence(run));

    return run_kept_count(run) > 0
               ? SAY("insight.moved", WITH_TEXT("before", say_bottleneck(run->evidence)),
                     WITH_TEXT("after", now))
               : SAY("insight.limit", WITH_TEXT("limit", now));
}

static void add_measured_conclusions(struct document *document, const struct run *run)
{
    const struct measurement *measurement = run_measurement(run);
    const GArray *series = measurement ? measurement_result(measurement) : NULL;
    g_autoptr(GArray) rows = run_rows(run);

    add_numbered(document, say_prediction(run));
    add_numbered(document, say_versus_reference(rows));
    add_numbered(document, say_measured_bottleneck(series));
    add_numbered(document, say_noise(series));
}

void add_conclusions(struct document *document, const struct run *run)
{
    add_numbered(document, say_gains(run));
    if (run->backend.simulated)
        add_numbered(document, say_simulated_cost(run));
    else
        add_measured_conclusions(document, run);
    add_numbered(document, say_outlook(run));
    add_numbered(document, say_accuracy(run_result_precision(run)));
}

/* One experiment: more rounds while they pay, else the largest loss by hand, else the card. With
 * nothing to confirm there and far from the limit, the busiest line. */
void add_next_experiment(struct document *document, const struct run *run)
{
    const struct round *last = run_last_round(run);
    double least = run->conditions.limits.min_gain_percent;
    const struct finding *loss = largest_loss(run);
    struct blank op = WITH("op", "%s", say_argument(run->op)), limit = WITH("least", "%g", least);
    struct text hot_line = say_hot_line(run_result_evidence(run));
    bool kept = run_kept_count(run) > 0;

    if (loss && !run->is_try && !run->confirms && !run->exhausted && last &&
        last->decision == DECISION_KEPT)
        add_paragraph(document, SAY("next.rounds", op, limit));
    else if (loss)
        add_paragraph(document, SAY(kept && !run->is_try ? "next.apply_and_try" : "next.try", op,
                                    limit, WITH_TEXT("advice", loss->advice),
                                    WITH("where", "%s", say_location(loss->at))));
    else if (kept)
        add_paragraph(document, SAY(run->backend.simulated ? "next.confirm" : "next.take", op,
                                    WITH("baseline", "%s", run_branch(run, "baseline"))));
    else if (run_offered_count(run) > 0 && !run->confirmed_by)
        add_paragraph(document, SAY("next.confirm", op));
    else if (hot_line.in[0])
        add_paragraph(document,
                      say_then(say_simulated(run, hot_line), SAY("next.restructure", op, limit)));
    else
        add_paragraph(document, SAY(run->backend.simulated ? "next.measure" : "next.patch", op,
                                    WITH("file", "%s", run->conditions.cases_file)));
}
