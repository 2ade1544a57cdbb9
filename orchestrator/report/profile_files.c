/* A card's profile for people: the totals, the bottleneck, the tables behind it, and the files. */
#include "orchestrator/report/profile_files.h"

#include "base/files.h"
#include "orchestrator/report/phrases.h"

#include <inttypes.h>
#include <math.h>

enum { SHOWN_ROWS = 10, SHOWN_FILES = 12 };

struct location profile_report_place(const char *root, struct location at)
{
    const char *below = at.file ? path_below(root, at.file) : NULL;

    return (struct location){below ? below : at.file, at.line};
}

GArray *profile_report_rules(const struct profile_report *report, const struct clue *clue)
{
    GArray *ids = NULL;

    for (const char *const *id = clue_types[clue->kind].rules; *id; id++)
        if (rule_title(report->rules, *id).in[0])
            strings_add(&ids, *id);
    return ids;
}

/* ---- Figures ---- */

/* The profiler's own precision. */
static struct text figure(double time_us)
{
    return isnan(time_us) ? text_lookup("profiler.unknown") : text_plain(internf("%.3f", time_us));
}

static struct text percent(double share)
{
    return isnan(share) ? text_lookup("profiler.unknown")
                        : text_plain(internf("%.1f%%", 100 * share));
}

static struct text word(const char *name)
{
    return name ? text_plain(name) : text_lookup("profiler.unknown");
}

static struct text shown_path(const struct profile_report *report, const char *path)
{
    return text_plain(profile_report_place(report->root, (struct location){path, 0}).file);
}

static void add_rest(struct document *document, int64_t count, guint shown)
{
    if (count > shown)
        add_paragraph(document, SAY("profiler.rest", WITH("count", "%" PRId64, count - shown)));
}

/* ---- Sections ---- */

static void add_totals(struct document *document, const struct card_profile *profile)
{
    if (profile->focus)
        add_paragraph(document, SAY("profiler.focus", WITH("focus", "%s", profile->focus)));
    if (profile->family != FAMILY_LAUNCHES)
        add_paragraph(document, say_named("profiler.family", table_family_names[profile->family]));
    add_table(document);
    add_number_column(document, "profiler.column.launches");
    add_number_column(document, "profiler.column.sum");
    add_number_column(document, "profiler.column.union");
    add_number_column(document, "profiler.column.span");
    add_number_column(document, "profiler.column.median");
    add_number_column(document, "profiler.column.longest");
    add_cellf(document, "%" PRId64, profile->launches);
    add_cell(document, figure(profile->coverage.sum_us));
    add_cell(document, figure(profile->coverage.union_us));
    add_cell(document, figure(profile->coverage.span_us));
    add_cell(document, figure(profile->median_us));
    add_cell(document, figure(profile->longest_us));
}

static struct text say_clue(const struct profile_report *report, const struct clue *clue)
{
    g_autoptr(GArray) ids = profile_report_rules(report, clue);
    struct text rules = {0};
    struct text text =
        SAY(clue->kind == CLUE_UNKNOWN ? "profiler.clue.unknown" : "profiler.clue.known",
            WITH_TEXT("measured", clue->measured), WITH_TEXT("inferred", clue->inferred));

    EACH (const char *, id, ids)
        rules = say_and(rules, SAY("profiler.rule", WITH("id", "%s", *id),
                                   WITH_TEXT("title", rule_title(report->rules, *id))));
    return ids ? say_then(text, SAY("profiler.rules", WITH_TEXT("rules", rules))) : text;
}

static struct text say_subject(const struct card_profile *profile,
                               const struct kernel_summary *kernel)
{
    if (!kernel)
        return text_lookup("profiler.subject.all");
    return SAY("profiler.subject.kernel", WITH_TEXT("name", word(kernel->name)),
               WITH_TEXT("share", percent(kernel->total_us / profile->coverage.sum_us)));
}

void add_profile_clues(struct document *document, const struct profile_report *report)
{
    EACH (const struct clue, clue, report->clues) {
        if (clue == array_begin(report->clues) || clue->kernel != clue[-1].kernel)
            add_paragraph(document, say_subject(report->profile, clue->kernel));
        add_bullet(document, say_clue(report, clue));
    }
}

static void add_clues(struct document *document, const struct profile_report *report)
{
    add_heading(
        document, 2,
        SAY("profiler.heading.bottleneck",
            WITH_TEXT("kind",
                      say_named("profiler.kind",
                                clue_types[AT(report->clues, struct clue, 0)->kind].name))));
    add_profile_clues(document, report);
}

static void add_kernels(struct document *document, const struct card_profile *profile)
{
    guint shown = MIN(profile->kernels->len, SHOWN_ROWS);

    add_heading(document, 2, text_lookup("profiler.heading.kernels"));
    add_table(document);
    add_text_column(document, "column.kernel");
    add_text_column(document, "profiler.column.core");
    add_number_column(document, "profiler.column.launches");
    add_number_column(document, "profiler.column.sum");
    add_number_column(document, "column.busy");
    add_number_column(document, "profiler.column.median");
    add_number_column(document, "column.blocks");
    add_text_column(document, "profiler.column.pipe");
    for (guint i = 0; i < shown; i++) {
        const struct kernel_summary *kernel = AT(profile->kernels, struct kernel_summary, i);
        enum counter busiest = counters_busiest(kernel->ratios);

        add_cell(document, word(kernel->name));
        add_cell(document, word(kernel->core));
        add_cellf(document, "%" PRId64, kernel->launches);
        add_cell(document, figure(kernel->total_us));
        add_cell(document, percent(kernel->total_us / profile->coverage.sum_us));
        add_cell(document, figure(kernel->median_us));
        add_cell(document, word(kernel->block_dim ? internf("%d", kernel->block_dim) : NULL));
        add_cell(document, busiest == COUNTER_COUNT
                               ? word(NULL)
                               : say_counter(busiest, kernel->ratios[busiest]));
    }
    add_rest(document, profile->kernel_count, shown);
}

static void add_replays(struct document *document, const struct card_profile *profile)
{
    add_heading(document, 2, text_lookup("profiler.heading.replays"));
    add_table(document);
    add_text_column(document, "column.kernel");
    add_number_column(document, "column.cores");
    add_number_column(document, "profiler.column.fastest");
    add_number_column(document, "profiler.column.slowest");
    add_number_column(document, "profiler.column.conflicts");
    add_number_column(document, "profiler.column.clock");
    for (guint i = 0; i < MIN(profile->kernels->len, SHOWN_ROWS); i++) {
        const struct kernel_summary *kernel = AT(profile->kernels, struct kernel_summary, i);
        const struct replay_facts *replay = &kernel->replay;
        bool has_clock = !isnan(replay->clock_mhz + replay->rated_mhz);

        add_cell(document, word(kernel->name));
        add_cell(document, word(replay->cores ? internf("%d", replay->cores) : NULL));
        add_cell(document, figure(replay->fastest_us));
        add_cell(document, figure(replay->slowest_us));
        add_cell(document, percent(replay->conflicts));
        add_cell(document,
                 word(has_clock ? internf("%g / %g", replay->clock_mhz, replay->rated_mhz) : NULL));
    }
}

static void add_cores(struct document *document, const struct card_profile *profile)
{
    add_heading(document, 2, text_lookup("profiler.heading.cores"));
    add_table(document);
    add_text_column(document, "profiler.column.core");
    add_number_column(document, "profiler.column.launches");
    add_number_column(document, "profiler.column.sum");
    add_number_column(document, "column.busy");
    EACH (const struct core_summary, core, profile->cores) {
        add_cell(document, word(core->name));
        add_cellf(document, "%" PRId64, core->launches);
        add_cell(document, figure(core->total_us));
        add_cell(document, percent(core->total_us / profile->coverage.sum_us));
    }
}

static void add_steps(struct document *document, const GArray *steps)
{
    guint shown = MIN(steps->len, SHOWN_ROWS);

    add_heading(document, 2, text_lookup("profiler.heading.steps"));
    add_table(document);
    add_number_column(document, "profiler.column.step");
    add_number_column(document, "profiler.column.launches");
    add_number_column(document, "profiler.column.sum");
    add_number_column(document, "profiler.column.union");
    for (guint i = 0; i < shown; i++) {
        const struct step_summary *step = AT(steps, struct step_summary, i);

        add_cellf(document, "%d", step->step);
        add_cellf(document, "%" PRId64, step->launches);
        add_cell(document, figure(step->coverage.sum_us));
        add_cell(document, figure(step->coverage.union_us));
    }
    add_rest(document, steps->len, shown);
}

static void add_files(struct document *document, const struct profile_report *report)
{
    const struct card_profile *profile = report->profile;
    guint shown = MIN(profile->files->len, SHOWN_FILES);

    add_heading(document, 2, text_lookup("profiler.heading.files"));
    EACH (const struct capture_info, info, profile->infos)
        add_bullet(document, SAY("profiler.info", WITH_TEXT("path", shown_path(report, info->path)),
                                 WITH_TEXT("level", word(info->level)),
                                 WITH_TEXT("cann", word(info->cann_version)),
                                 WITH_TEXT("torch_npu", word(info->torch_npu_version))));
    for (guint i = 0; i < shown; i++) {
        const struct profile_file *file = AT(profile->files, struct profile_file, i);

        add_bullet(document,
                   SAY("profiler.file", WITH_TEXT("path", shown_path(report, file->path)),
                       WITH_TEXT("use", say_named("profiler.use", file_use_names[file->use]))));
    }
    add_rest(document, profile->files->len, shown);
}

static void add_warnings(struct document *document, const struct profile_report *report)
{
    const GArray *warnings = report->profile->warnings;
    guint shown = MIN(warnings->len, SHOWN_ROWS);

    add_heading(document, 2, text_lookup("profiler.heading.warnings"));
    for (guint i = 0; i < shown; i++) {
        const struct profile_warning *warning = AT(warnings, struct profile_warning, i);

        add_bullet(document,
                   say_at(profile_report_place(report->root, warning->at), warning->text));
    }
    add_rest(document, warnings->len, shown);
}

void report_profile_files(struct document *document, const struct profile_report *report)
{
    const struct card_profile *profile = report->profile;

    add_heading(document, 1, SAY("profiler.title", WITH("path", "%s", report->path)));
    add_totals(document, profile);
    if (LENGTH(profile->warnings))
        add_warnings(document, report);
    add_clues(document, report);
    add_kernels(document, profile);
    if (profile->family == FAMILY_REPLAY)
        add_replays(document, profile);
    if (LENGTH(profile->cores) > 1)
        add_cores(document, profile);
    if (LENGTH(profile->steps) > 1)
        add_steps(document, profile->steps);
    add_files(document, report);
}
