/* A review for people: the bottleneck, the findings, and what became of the other rules. */
#include "orchestrator/report/review.h"

#include "base/files.h"
#include "base/paths.h"
#include "orchestrator/profile/inference.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

#include <inttypes.h>
#include <math.h>

bool review_is_near_limit(const struct review_report *report)
{
    return mean_above_floor(report->evidence, true) <= NEAR_LIMIT;
}

struct text say_review_bottleneck(const struct review_report *report)
{
    if (!report->evidence)
        return (struct text){0};
    return say_then(SAY("insight.limit", WITH_TEXT("limit", say_bottleneck(report->evidence))),
                    say_floor(report->evidence));
}

struct text say_hidden(guint negligible, guint suppressed)
{
    if (negligible + suppressed == 0)
        return (struct text){0};
    return SAY("review.hidden", WITH("negligible", "%u", negligible),
               WITH("suppressed", "%u", suppressed));
}

static struct text say_title(const struct review_report *report)
{
    struct blank op = WITH("op", "%s", report->op);

    if (report->measured)
        return SAY("title.profiled_review", op);
    if (!report->evidence)
        return SAY("title.static_review", op);
    return SAY("title.review", op, WITH_TEXT("clock", say_clock(report->backend)),
               WITH_TEXT("soc", say_chip(report->backend)));
}

static void add_measured(struct document *document, const struct profile_report *measured)
{
    const struct kernel_summary *kernel = array_begin(measured->profile->kernels);
    const struct clue *first = array_begin(measured->clues);
    guint warnings = LENGTH(measured->profile->warnings);

    add_heading(document, 2,
                SAY("heading.measured_bottleneck",
                    WITH_TEXT("kind", say_named("profiler.kind", clue_types[first->kind].name))));
    add_paragraph(
        document,
        SAY("review.measured", WITH("path", "%s", measured->path),
            WITH_TEXT("kernel", say_known(kernel->name)),
            WITH("launches", "%" PRId64, kernel->launches),
            WITH_TEXT("median",
                      say_known(isnan(kernel->median_us) ? NULL : say_time(kernel->median_us))),
            WITH_TEXT("blocks",
                      say_known(kernel->block_dim ? internf("%d", kernel->block_dim) : NULL))));
    add_profile_clues(document, measured);
    if (warnings > 0)
        add_paragraph(document, SAY("review.profile_warnings", WITH("count", "%u", warnings),
                                    WITH("path", "%s", say_argument(measured->path))));
}

static void add_simulated(struct document *document, const struct review_report *report,
                          bool is_brief)
{
    if (report->measured)
        add_heading(
            document, 2,
            SAY("heading.simulated_bottleneck", WITH_TEXT("soc", say_chip(report->backend))));
    if (report->failure.in[0])
        add_paragraph(document, SAY("review.failing", WITH_TEXT("why", report->failure)));
    add_paragraph(document, say_review_bottleneck(report));
    add_shrunk_note(document, report->shrunk_from);
    if (report->cases && !is_brief)
        add_pipes_table(document, report->cases, report->case_numbers, report->evidence);
}

static enum fix_standing standing_of(const struct review_report *report, const GArray *findings)
{
    if (report->why_static.in[0] || report->failure.in[0])
        return FIXES_BLOCKED;
    return report->evidence && findings == report->review->findings ? FIXES_TRIED : FIXES_UNTRIED;
}

static void add_list(struct document *document, const struct review_report *report,
                     const GArray *findings)
{
    add_finding_list(document, findings, report->operand, standing_of(report, findings));
}

static void add_shown(struct document *document, const struct review_report *report, bool is_brief)
{
    const struct review *review = report->review;
    bool has_hidden = LENGTH(review->negligible) + LENGTH(review->suppressed) > 0;

    add_heading(document, 2,
                text_lookup(report->evidence ? "heading.problems" : "heading.unranked"));
    if (!LENGTH(review->findings))
        add_paragraph(document, text_lookup(has_hidden ? "review.nothing_shown" : "findings.none"));
    else if (!report->evidence && !is_brief)
        add_paragraph(document, text_lookup("review.static"));
    add_list(document, report, review->findings);
    if (!report->shows_all)
        add_paragraph(document, say_hidden(LENGTH(review->negligible), LENGTH(review->suppressed)));
}

static void add_hidden(struct document *document, const struct review_report *report)
{
    const struct review *review = report->review;

    if (LENGTH(review->negligible))
        add_heading(document, 2, text_lookup("heading.negligible"));
    add_list(document, report, review->negligible);
    if (LENGTH(review->suppressed))
        add_heading(document, 2, text_lookup("heading.suppressed"));
    add_list(document, report, review->suppressed);
}

void add_pages_note(struct document *document)
{
    add_paragraph(document,
                  SAY("review.pages", WITH("folder", "%s", path_parent(paths_data("docs")))));
}

void report_review(struct document *document, const struct review_report *report, bool is_brief)
{
    const struct review *review = report->review;

    add_heading(document, 1, say_title(report));
    if (report->why_static.in[0])
        add_paragraph(document, SAY("review.fallback", WITH_TEXT("why", report->why_static)));
    if (report->measured)
        add_measured(document, report->measured);
    else if (report->profile_path)
        add_paragraph(document,
                      SAY("review.not_profiled", WITH("path", "%s", report->profile_path)));
    if (report->evidence)
        add_simulated(document, report, is_brief);
    add_shown(document, report, is_brief);
    if (report->shows_all)
        add_hidden(document, report);
    add_review_notes(document, review, 2);
    if (is_brief)
        return;
    if (LENGTH(review->clean) + LENGTH(review->not_applicable) + LENGTH(review->unknown) > 0)
        add_heading(document, 2, text_lookup("heading.rule_states"));
    add_rule_states(document, report->shows_all ? report->rules : NULL, review);
    if (LENGTH(review->findings))
        add_pages_note(document);
}
