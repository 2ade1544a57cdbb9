/* The bottleneck, a row for each case in three tables, and the details. A table holds figures of
 * one kind, counted or simulated, so that its heading can say which. */
#include "orchestrator/report/profile.h"

#include "orchestrator/profile/inference.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/picture.h"
#include "orchestrator/report/sections.h"

#include <math.h>

/* The geometric mean over the cases that it limits; NaN if that is not known. */
static double speedup_without(const struct profile *profile, struct bottleneck found)
{
    double logs = 0;

    if (found.limit >= PIPE_COUNT)
        return NAN;
    EACH (const struct profile_case, each, profile->cases)
        if (each->limit == found.limit)
            logs += log(each->speedup_if_free[found.limit]);
    return exp(logs / found.cases);
}

struct text say_profile_bottleneck(const struct profile_report *report)
{
    const struct profile *profile = report->profile;
    struct bottleneck found = profile_bottleneck(profile);
    int chip_cores = report->session->backend.chips[0]->vector_cores;
    double speedup = speedup_without(profile, found);
    struct text cost =
        SAY(profile->cases->len > 1 ? "profile.cost_of_cases" : "profile.cost",
            WITH_TEXT("limit", say_named("limit", limit_names[found.limit])),
            WITH("share", "%s", say_share(found.share)), WITH("cases", "%d", found.cases),
            WITH("count", "%u", profile->cases->len));

    if (found.share == 0)
        return text_lookup("profile.no_work");
    if (found.limit < PIPE_COUNT && cores_are_few(found.most_cores, chip_cores))
        cost = SAY("profile.on_few_cores", WITH_TEXT("cost", cost),
                   WITH("cores", "%d", found.most_cores), WITH("count", "%d", chip_cores));
    return SAY(isnan(speedup) ? "profile.bottleneck" : "profile.bottleneck_if_free",
               WITH_TEXT("cost", cost), WITH("speedup", "%s", say_ratio(speedup)));
}

static struct text say_case(const struct profile_report *report, const struct profile_case *each)
{
    bool has_shapes = report->session->op.recipe.layout != LAYOUT_PROGRAM;

    return SAY(has_shapes ? "profile.case" : "profile.program", WITH("case", "%u", each->index),
               WITH("shapes", "%s", each->shapes), WITH("dtypes", "%s", each->dtypes));
}

struct text say_profile_focus(const struct profile_report *report)
{
    return SAY("profile.focus", WITH("op", "%s", report->session->op.name),
               WITH_TEXT("case", say_case(report, profile_focus(report->profile))),
               WITH_TEXT("soc", say_chip(&report->session->backend.facts)));
}

static void add_number_columns(struct document *document, const char *const *keys)
{
    for (; *keys; keys++)
        add_number_column(document, *keys);
}

static void begin_table(struct document *document, const char *heading)
{
    add_heading(document, 2, text_lookup(heading));
    add_table(document);
    add_number_column(document, "column.case");
}

static void add_problems(struct document *document, const struct profile *profile)
{
    bool is_first = true;

    EACH (const struct profile_case, each, profile->cases) {
        if (!each->problem.in[0])
            continue;
        if (is_first)
            add_paragraph(document, text_lookup("profile.problems"));
        is_first = false;
        add_bullet(document, SAY("bench.problem", WITH("case", "%u", each->index),
                                 WITH_TEXT("why", each->problem)));
    }
}

static void add_facts(struct document *document, const struct profile *profile)
{
    begin_table(document, "profile.facts");
    add_text_column(document, "column.shape");
    add_text_column(document, "column.dtype");
    add_number_columns(document,
                       (const char *const[]){"column.cores", "column.ub", "column.per_load",
                                             "column.per_store", NULL});
    EACH (const struct profile_case, each, profile->cases) {
        add_cellf(document, "%u", each->index);
        add_cellf(document, "%s", each->shapes);
        add_cellf(document, "%s", each->dtypes);
        add_cellf(document, "%d", each->evidence.cores_busy);
        add_cellf(document, "%s", say_bytes((double)each->evidence.ub_peak_bytes));
        add_cellf(document, "%s", say_bytes(bytes_per_copy(&each->evidence, COPIES_IN)));
        add_cellf(document, "%s", say_bytes(bytes_per_copy(&each->evidence, COPIES_OUT)));
    }
}

static void add_times(struct document *document, const struct profile *profile)
{
    begin_table(document, "profile.times");
    add_number_columns(document,
                       (const char *const[]){"column.time", "column.floor", "column.above_floor",
                                             "column.launch", "column.scalar", "column.vector",
                                             "column.mte2", "column.mte3", "column.balance", NULL});
    EACH (const struct profile_case, each, profile->cases) {
        const struct evidence *evidence = &each->evidence;

        add_cellf(document, "%u", each->index);
        add_cellf(document, "%s", say_time(evidence->time_us));
        add_cellf(document, "%s", say_time(evidence->floor_us));
        add_cellf(document, "%s", say_ratio(above_floor(evidence)));
        add_cellf(document, "%s",
                  say_share((evidence->launch_us + evidence->host_us) / evidence->time_us));
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
            add_cellf(document, "%s", say_share(evidence->pipe_us[pipe] / evidence->time_us));
        add_cellf(document, "%s", say_share(core_balance(evidence)));
    }
    add_paragraph(document, text_lookup("profile.times_note"));
}

static struct text say_short_limit(const struct profile_case *each)
{
    if (each->evidence.time_us == 0)
        return text_plain("-");
    return each->limit < PIPE_COUNT ? text_plain(pipe_names[each->limit])
                                    : say_named("short_limit", limit_names[each->limit]);
}

static void add_what_ifs(struct document *document, const struct profile *profile)
{
    begin_table(document, "profile.what_ifs");
    add_number_columns(document, (const char *const[]){"column.scalar", "column.vector",
                                                       "column.mte2", "column.mte3", NULL});
    add_text_column(document, "column.best_line");
    add_text_column(document, "column.limit");
    EACH (const struct profile_case, each, profile->cases) {
        const struct hot_line *best = array_begin(each->lines);

        add_cellf(document, "%u", each->index);
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
            add_cellf(document, "%s", say_ratio(each->speedup_if_free[pipe]));
        add_cellf(document, "%s",
                  best && !isnan(best->speedup_if_free)
                      ? internf("%s %s", say_ratio(best->speedup_if_free), best->place)
                      : "-");
        add_cell(document, say_short_limit(each));
    }
}

static void add_details(struct document *document, const struct profile_report *report)
{
    const struct profile *profile = report->profile;

    EACH (const struct profile_case, each, profile->cases)
        if (report->details_all || each == profile_focus(profile)) {
            add_heading(document, 2,
                        SAY("profile.details", WITH_TEXT("case", say_case(report, each))));
            add_profile_case(document, report, each);
        }
}

static void add_files(struct document *document, const struct profile_report *report)
{
    const struct profile *profile = report->profile;
    struct blank focus = WITH("case", "%u", profile_focus(profile)->index);

    add_heading(document, 2, text_lookup("profile.more"));
    if (report->svg)
        add_bullet(document, SAY("profile.svg", focus, WITH("file", "%s", report->svg)));
    if (report->trace) {
        add_bullet(document, SAY("profile.trace", WITH("file", "%s", report->trace)));
        add_bullet(document, say_omissions(&profile->timeline, profile->timeline.cores));
    }
    if (profile->cases->len > 1)
        add_bullet(document, SAY("profile.other_cases", focus));
    add_checks_not_run(document, report->session->backend.facts.checks_not_run);
}

void report_profile(struct document *document, const struct profile_report *report)
{
    const struct profile *profile = report->profile;
    const struct backend_facts *backend = &report->session->backend.facts;

    add_heading(document, 1,
                SAY("title.profile", WITH("op", "%s", report->session->op.name),
                    WITH_TEXT("clock", say_clock(backend)), WITH_TEXT("soc", say_chip(backend))));
    add_paragraph(document, say_profile_bottleneck(report));
    add_shrunk_note(document, profile->shrunk_from);
    if (profile->is_unchecked)
        add_paragraph(document, text_lookup("profile.unchecked"));
    add_problems(document, profile);
    add_facts(document, profile);
    add_times(document, profile);
    add_what_ifs(document, profile);
    add_details(document, report);
    add_files(document, report);
}
