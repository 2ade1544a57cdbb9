#include "orchestrator/report/measured.h"

#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

#include <math.h>

static struct blank with_regime(const struct timing_settings *timing)
{
    return WITH_TEXT("regime", text_lookup(timing->graph ? "method.graph" : "method.eager"));
}

struct text say_regime(const struct run *run)
{
    return run->backend.card.soc ? SAY("opening.regime", with_regime(&run->conditions.timing))
                                 : (struct text){0};
}

void add_method(struct document *document, const struct backend_facts *backend,
                const struct timing_settings *timing)
{
    add_bullet(document,
               SAY(backend->card.soc ? "method.profiler" : "method.command",
                   WITH("warmup", "%d", timing->warmup), WITH("samples", "%d", timing->samples),
                   WITH("sweeps", "%d", timing->sweeps), with_regime(timing)));
}

void add_environment(struct document *document, const struct backend_facts *backend)
{
    const struct card_facts *card = &backend->card;

    if (card->soc) {
        add_bullet(document, SAY("conditions.card", WITH("soc", "%s", card->soc),
                                 WITH("device", "%d", card->device),
                                 WITH_TEXT("place", card_facts_title(card))));
        add_bullet(document,
                   SAY("conditions.card_versions", WITH_TEXT("cann", say_known(card->cann_version)),
                       WITH_TEXT("driver", say_known(card->driver_version)),
                       WITH_TEXT("torch", say_known(card->torch_version)),
                       WITH_TEXT("torch_npu", say_known(card->torch_npu_version)),
                       WITH_TEXT("python", say_known(card->python_version))));
    }
    if (card->variables)
        add_bullet(document, SAY("conditions.variables",
                                 WITH("list", "%s", strings_join(card->variables, " "))));
    if (backend->flags)
        add_bullet(document, SAY("conditions.commands", WITH("commands", "%s", backend->flags)));
}

static const char *say_percent(double fraction)
{
    return isnan(fraction) ? "-" : internf("%.1f%%", 100 * fraction);
}

static void add_missing_times(struct document *document, const GArray *series, const char *key)
{
    g_autoptr(GArray) said = NULL;

    for (guint i = 0; i < LENGTH(series); i++) {
        const struct case_time *time = AT(series, struct case_time, i);

        if (time->status == CASE_PASS || !time->message || strings_contain(said, time->message))
            continue;
        strings_add(&said, time->message);
        add_bullet(document, SAY(key, WITH("case", "%s", case_time_name(time, i)),
                                 WITH("why", "%s", time->message)));
    }
}

void add_measured_times(struct document *document, const GArray *rows,
                        const struct measurement *measurement)
{
    static const char *const keys[] = {"column.median", "column.interval", "column.spread",
                                       "column.count"};
    static const char *const card_keys[] = {"column.kernel_sum", "column.host", "column.reference"};
    const GArray *series = measurement_result(measurement);
    bool on_card = rows_have_shapes(rows);

    start_row_table(document, rows);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        add_number_column(document, keys[i]);
    for (size_t i = 0; on_card && i < G_N_ELEMENTS(card_keys); i++)
        add_number_column(document, card_keys[i]);
    for (guint i = 0; i < LENGTH(rows); i++) {
        const struct time_row *row = AT(rows, struct time_row, i);
        struct time_summary time = time_summarise(AT(series, struct case_time, i));

        start_row(document, row);
        add_cell(document, row->status == CASE_PASS
                               ? text_plain(say_time(time.median_us))
                               : say_named("word", case_status_names[row->status]));
        add_cellf(document, "%s",
                  isnan(time.low_us) ? "-" : internf("%.2f-%.2f", time.low_us, time.high_us));
        add_cellf(document, "%s", say_percent(time.spread));
        add_cellf(document, "%d", time.count);
        if (!on_card)
            continue;
        add_cellf(document, "%s", say_time(time.sum_us));
        add_cellf(document, "%s", say_time(time.host_us));
        add_cell(document, say_tested_time(row->reference_us));
    }
    add_missing_times(document, series, "bench.problem");
    add_missing_times(document, measurement->reference, "times.no_reference");
}

static double share_of(const struct case_time *time, int pipe)
{
    return time->status == CASE_PASS && pipe < (int)LENGTH(time->pipe_shares)
               ? *AT(time->pipe_shares, double, pipe)
               : NAN;
}

/* PIPE_COUNT if no share is known. */
static int busiest_pipe(const struct case_time *time)
{
    int busiest = PIPE_COUNT;

    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        if (share_of(time, pipe) > (busiest < PIPE_COUNT ? share_of(time, busiest) : 0))
            busiest = pipe;
    return busiest;
}

struct text say_measured_bottleneck(const GArray *series)
{
    int cases[PIPE_COUNT + 1] = {0}, leader = 0;
    double shares[PIPE_COUNT + 1] = {0};

    EACH (const struct case_time, time, series) {
        cases[busiest_pipe(time)]++;
        shares[busiest_pipe(time)] += share_of(time, busiest_pipe(time));
    }
    for (int pipe = 1; pipe < PIPE_COUNT; pipe++)
        leader = cases[pipe] > cases[leader] ? pipe : leader;
    if (cases[leader] == 0)
        return (struct text){0};
    return SAY("insight.measured_pipe", WITH_TEXT("pipe", say_pipe(leader)),
               WITH("cases", "%d", cases[leader]), WITH("count", "%u", series->len),
               WITH("share", "%.0f", 100 * shares[leader] / cases[leader]));
}

void add_measured_pipes(struct document *document, const GArray *rows, const GArray *series)
{
    static const char *const keys[] = {"column.launches", "column.blocks", "column.scalar",
                                       "column.vector",   "column.mte2",   "column.mte3"};
    struct text bottleneck = say_measured_bottleneck(series);

    if (!bottleneck.in[0])
        return;
    add_paragraph(document, say_then(bottleneck, text_lookup("times.measured_pipes")));
    start_row_table(document, rows);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        add_number_column(document, keys[i]);
    for (guint i = 0; i < LENGTH(rows); i++) {
        const struct case_time *time = AT(series, struct case_time, i);

        start_row(document, AT(rows, struct time_row, i));
        add_cellf(document, "%s", time->launches ? internf("%d", time->launches) : "-");
        add_cellf(document, "%s", time->block_dim ? internf("%d", time->block_dim) : "-");
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
            add_cellf(document, "%s", say_percent(share_of(time, pipe)));
    }
}

struct text say_interval(const struct measurement *measurement)
{
    if (!measurement || !measurement->after)
        return (struct text){0};
    struct gain gain = series_gain(measurement->before, measurement->after);

    return SAY(gain.low > 1 ? "totals.interval" : "totals.doubtful", WITH("low", "%.3f", gain.low),
               WITH("high", "%.3f", gain.high));
}

struct text say_noise(const GArray *series)
{
    double widest = NAN;
    guint at = 0;

    for (guint i = 0; i < LENGTH(series); i++) {
        double spread = time_summarise(AT(series, struct case_time, i)).spread;

        if (spread > widest || isnan(widest)) {
            widest = spread;
            at = i;
        }
    }
    if (isnan(widest))
        return (struct text){0};
    return SAY("insight.noise", WITH("spread", "%s", say_percent(widest)),
               WITH("case", "%s", case_time_name(AT(series, struct case_time, at), at)));
}

struct text say_versus_reference(const GArray *rows)
{
    double before = rows_versus_reference(rows, false), after = rows_versus_reference(rows, true);

    if (isnan(after))
        return text_lookup("totals.no_reference");
    return SAY("totals.reference", WITH("before", "%s", say_ratio(before)),
               WITH("after", "%s", say_ratio(after)));
}
