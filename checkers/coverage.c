#include "checkers/coverage.h"

#include "checkers/check.h"
#include "checkers/facts/ascendc.h"

/* Checks that find in a run all that there is to find. Any other still asks the source, if only
 * whether its rule applies. */
#define FIND_ALL_IN_A_RUN                                                                          \
    "bank_conflict contested_lines element_access element_loop host_work l2_blocking "             \
    "read_once small_copies unaligned_copies"
/* Checks that rely on an absence, and that see it for themselves in a run. */
#define SEE_ABSENCE_IN_A_RUN "invariant_load pure_move"

enum { GAPS_NAMED = 3 };

bool coverage_is_foreign(const struct subject *subject)
{
    return !subject->evidence_count && source_other_chip(subject->source).at.file;
}

bool coverage_has_gap(const struct subject *subject, const struct rule *rule)
{
    bool reads_host = rule->pattern ? rule->target == TARGET_HOST : rule->reads_host;
    bool reads_kernel = !rule->pattern || rule->target == TARGET_KERNEL;

    if (subject->evidence_count && name_is_in(rule->check->name, FIND_ALL_IN_A_RUN))
        return false;
    EACH (const struct source_gap, gap, source_gaps(subject->source))
        if (gap->is_kernel ? reads_kernel : reads_host)
            return true;
    return false;
}

bool coverage_voids_findings(const struct subject *subject, const struct rule *rule)
{
    return rule->relies_on_absence && coverage_has_gap(subject, rule) &&
           !(subject->evidence_count && name_is_in(rule->check->name, SEE_ABSENCE_IN_A_RUN));
}

static void add_note(GArray **notes, const char *key, struct source_gap gap)
{
    struct text note =
        SAY(key, WITH("place", "%s:%d", gap.at.file, gap.at.line), WITH_TEXT("why", gap.why));

    APPEND(notes, &note);
}

void coverage_add_notes(const struct subject *subject, GArray **notes)
{
    const GArray *gaps = source_gaps(subject->source);

    if (coverage_is_foreign(subject)) {
        add_note(notes, "coverage.foreign", source_other_chip(subject->source));
        return;
    }
    for (guint i = 0; i < MIN(LENGTH(gaps), GAPS_NAMED); i++)
        add_note(notes, "coverage.gap", *AT(gaps, struct source_gap, i));
    if (LENGTH(gaps) > GAPS_NAMED) {
        struct text note = SAY("coverage.more", WITH("count", "%u", gaps->len - GAPS_NAMED));

        APPEND(notes, &note);
    }
}
